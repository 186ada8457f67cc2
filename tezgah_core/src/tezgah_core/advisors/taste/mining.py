"""Finds, in the hosts' own transcripts, the prompts that answer a turn that wrote files."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from tezgah_core.advisors.taste.capture import PROMPT_LIMIT
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.events import Ending, Prompt, ToolResult
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.transcripts import Moment, Transcript
from tezgah_core.settings.worktree import find_worktree
from tezgah_core.shell.reader import read_call


@frozen
class Sample:
    """`label` is preference, defect or none, once it was rated."""

    prompt: str
    host: str = ""
    session: str = ""
    cwd: str = ""
    repo: str = ""
    writes_in_turn: int = 0
    label: str | None = None


def mine(host: str, transcript: Transcript, env: Environment) -> Iterator[Sample]:
    writes = 0
    for moment in transcript.moments():
        event = moment.event if isinstance(moment, Moment) else None
        if isinstance(event, ToolResult) and event.outcome.ending is not Ending.FAILED:
            writes += any(
                write.path.is_relative_to(_repository(event.call.session.cwd))
                for write in read_call(event.call, env).writes
            )
        elif isinstance(event, Prompt) and not event.session.agent:
            if writes:
                session, text = event.session, excerpt(event.text, PROMPT_LIMIT)
                yield Sample(text, host, session.id, str(session.cwd), str(_repository(session.cwd)), writes)
            writes = 0


@lru_cache(maxsize=256)
def _repository(cwd: Path) -> Path:
    worktree = find_worktree(cwd)
    return worktree.root if worktree else cwd
