"""Replays the transcripts that the hosts keep, on several cores where there is much to read."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from attrs import define, field

from tezgah_core.reports.replay import NOT_REPLAYED, Finding, Replayed, Replayer
from tezgah_core.runtime.plugins import Plugins, explain
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.transcripts import Transcript

CANNOT_KNOW = (
    "A transcript does not show the tree. "
    "Only edits that a call names make a check stale: those of a script, "
    "of you or of another session are not seen.",
    "Calls are judged with today's files, settings and git state, and read-only calls are not judged.",
    "Checks that you or CI ran are not in it, "
    "and commits and pushes are known only from the agent's own calls.",
    f"These rules need the live session and are not replayed: {', '.join(NOT_REPLAYED)}.",
)
_WORTH_A_PROCESS = 8 * 2**20
_PROCESSES = 8
_inherited: list[tuple[Replayer, str, Transcript]] = []

Kept = tuple[str, Transcript]
"""A host's name, and one of its sessions."""


@define
class Audit:
    """`sessions` counts by host. `torn_lines` were skipped, and `unreadable` names what could not be read."""

    sessions: dict[str, int] = field(factory=dict)
    calls: int = 0
    turns: int = 0
    claims: int = 0
    unsupported_claims: list[Finding] = field(factory=list)
    unproven_turns: list[Finding] = field(factory=list)
    refused_calls: list[Finding] = field(factory=list)
    torn_lines: int = 0
    unreadable: list[str] = field(factory=list)
    cannot_know: tuple[str, ...] = CANNOT_KNOW

    def add(self, host: str, found: Replayed) -> None:
        self.sessions[host] = self.sessions.get(host, 0) + bool(found.calls or found.turns)
        self.calls += found.calls
        self.turns += found.turns
        self.claims += found.claims
        self.torn_lines += found.torn
        self.unsupported_claims += found.unsupported
        self.unproven_turns += found.unproven
        self.refused_calls += found.refused


def find_transcripts(plugins: Plugins, env: Environment, since: float, audit: Audit) -> list[Kept]:
    """The largest first, so that no core is left with one at the end."""
    kept: list[Kept] = []
    for host in plugins.hosts():
        try:
            kept += (
                (host.name, one) for one in host.hook.transcripts(env=env) or () if one.modified >= since
            )
        except Exception as error:
            audit.unreadable.append(f"{host.name}: {explain(error)}")
    return sorted(kept, key=lambda pair: -pair[1].size)


def replay_all(
    kept: Sequence[Kept], replayer: Replayer, audit: Audit, advance: Callable[[int], None]
) -> None:
    """`advance` is told the bytes of each transcript that is done."""
    for (host, transcript), found in zip(kept, _results(kept, replayer), strict=True):
        if isinstance(found, str):
            audit.unreadable.append(f"{transcript.path}: {found}")
        else:
            audit.add(host, found)
        advance(transcript.size)
    for findings in (audit.unsupported_claims, audit.unproven_turns, audit.refused_calls):
        findings.sort(key=attrgetter("time"))


def _results(kept: Sequence[Kept], replayer: Replayer) -> Iterator[Replayed | str]:
    shares = sum(transcript.size for _, transcript in kept) // _WORTH_A_PROCESS
    processes = min(shares, len(kept), os.cpu_count() or 1, _PROCESSES)
    if processes < 2 or not hasattr(os, "fork"):
        return (_replay(replayer, *one) for one in kept)
    return _forked(kept, replayer, processes)


def _replay(replayer: Replayer, host: str, transcript: Transcript) -> Replayed | str:
    try:
        return replayer.replay(host, transcript)
    except Exception as error:
        # One host's odd file must not cost the user the rest.
        return explain(error)


def _forked(kept: Sequence[Kept], replayer: Replayer, processes: int) -> Iterator[Replayed | str]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A forked child inherits the work, so a plugin's transcripts need not be fit to pickle.
    _inherited[:] = [(replayer, *one) for one in kept]
    gc.freeze()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_replay_inherited, range(len(kept)))
    finally:
        pool.shutdown(cancel_futures=True)


def _replay_inherited(index: int) -> Replayed | str:
    return _replay(*_inherited[index])
