"""Each path that a call changes, by whatever route."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from tezgah_core.gate.paths import operand_paths, targets
from tezgah_core.sdk.effects import Reading, Remove, Run, Write

if TYPE_CHECKING:
    from tezgah_core.shell.options import Options


@frozen
class Change:
    """`path` has its wildcards and linked folders resolved. `write` is None where the content is unknown."""

    path: Path
    write: Write | None = None
    removes: bool = False
    moves: bool = False


def changed_paths(reading: Reading, git_runs: Sequence[tuple[Run, Options]]) -> Iterator[Change]:
    for effect in reading.effects:
        if isinstance(effect, Write):
            yield from (Change(path, effect) for path in targets(effect))
        elif isinstance(effect, Remove):
            yield from (Change(path, removes=True, moves=bool(effect.moved_to)) for path in targets(effect))
    for run, options in git_runs:
        yield from map(Change, operand_paths(run, _taken_from_another_commit(options)))


def _taken_from_another_commit(options: Options) -> Sequence[str]:
    """Putting a file back as it is committed is no change of the agent's."""
    if options.subcommand == "restore" and options.value("--source") not in (None, "HEAD"):
        return options.operands
    if options.subcommand == "checkout" and options.operands[1:] and options.after_dashes != options.operands:
        return () if options.operands[0] == "HEAD" or options.has("-b", "-B") else options.operands[1:]
    return ()
