"""One question to a host's own command line, with its tools off."""

from __future__ import annotations

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import Censor, require_consent
from tezgah_core.advisors.spending import Answer
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.runtime.harness import NESTED
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.jsonl import tail
from tezgah_core.settings.features import find_program
from tezgah_core.settings.scope import Scope

PROMPT_LIMIT = 120_000
"""In bytes. Linux takes no longer argument than 128 KiB."""

_ANSWER_LIMIT = 2**20
_DETAIL_LIMIT = 240


def permitted_program(scope: Scope, host: HostInfo) -> str:
    require_consent(scope, host.name)
    allowed = scope.env.get("TEZGAH_CONSULT_CLIS")
    if allowed is not None and not {host.name, host.program} & set(allowed.replace(",", " ").split()):
        raise NoAnswerError("missing", f"TEZGAH_CONSULT_CLIS does not list {host.program}.")
    if not (program := find_program(scope.env, host.program)):
        raise NoAnswerError("missing", f"{host.program} is not on the PATH.")
    return program


async def ask_host(scope: Scope, host: HostInfo, model: str, prompt: str, seconds: float) -> Answer:
    """`prompt` is already redacted, and does not begin with a dash."""
    assert host.headless
    program, headless = permitted_program(scope, host), host.headless
    if len(os.fsencode(prompt)) > PROMPT_LIMIT:
        raise NoAnswerError("error", f"a command line takes at most {PROMPT_LIMIT:,} bytes of question")
    chosen = (headless.model_flag, model) if model else ()
    command = (program, *headless.arguments, *chosen, prompt.replace("\0", ""))
    with tempfile.TemporaryDirectory(prefix="tezgah-", ignore_cleanup_errors=True) as scratch:
        empty, output, errors = (Path(scratch, name) for name in ("empty", "output", "errors"))
        empty.mkdir()
        env = {**scope.env, **headless.env, NESTED: "1", "PWD": str(empty)}
        env.pop(headless.inside, None)
        code = await _run(command, env, empty, (output, errors), seconds)
        text, complaint = (
            click.unstyle(tail(file, _ANSWER_LIMIT).decode(errors="replace")) for file in (output, errors)
        )
    if code:
        last_words = Censor(scope)(complaint.strip() or text.strip()).rpartition("\n")[2]
        raise NoAnswerError(
            f"cli-exit-{abs(code)}", excerpt(last_words, _DETAIL_LIMIT) or "it printed nothing"
        )
    if not text.strip():
        raise NoAnswerError("empty", f"{host.program} printed no answer")
    return Answer(text, model or host.program)


async def _run(
    command: tuple[str, ...], env: dict[str, str], cwd: Path, streams: tuple[Path, Path], seconds: float
) -> int:
    # Files, because a pipe would stay open for as long as any helper that the host left behind.
    with streams[0].open("wb") as output, streams[1].open("wb") as errors:
        try:
            child = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise NoAnswerError("error", f"{command[0]} could not start: {error.strerror}") from None
    try:
        return await asyncio.wait_for(asyncio.to_thread(child.wait), seconds)
    except TimeoutError:
        raise NoAnswerError("timeout", f"{Path(command[0]).name} did not answer in {seconds:g} s") from None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGKILL)
