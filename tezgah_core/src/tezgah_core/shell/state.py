"""What the reader knows at one point of a call."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from attrs import define, evolve, field, frozen

from tezgah_core.sdk.effects import UNKNOWN, Effect, Run, Status, Write
from tezgah_core.sdk.native import Environment
from tezgah_core.shell.limits import Budget

if TYPE_CHECKING:
    from tree_sitter import Node

    from tezgah_core.shell.respelling import Heredoc

# Only places are taken from the session's environment, so that `$GITHUB_TOKEN` never becomes its value.
_PLACE = re.compile(r"HOME|USER|TMPDIR|TMP|TEMP|VIRTUAL_ENV|\w+_(?:HOME|DIR)")
_DEVICE = re.compile(r"/dev/(?:null|zero|stdout|stderr|tty|fd/(?:[12]|\d\d++))")


@frozen
class Stream:
    """Text on its way between commands, with the program or the file that it comes from."""

    text: str = UNKNOWN
    source: Run | None = None
    file: Path | None = None

    @property
    def known(self) -> str | None:
        return None if self.text == UNKNOWN else self.text


SILENCE = Stream("")
UNSEEN = Stream()


@frozen
class Flow:
    """A command's surroundings: what becomes of its exit status, and what it reads."""

    status: Status = Status.OWN
    stdin: Stream = UNSEEN


class Walker(Protocol):
    """The way back into shell syntax, for the words and programs that hold more of it."""

    def script(self, text: str, shell: Shell, flow: Flow) -> Stream: ...

    def block(self, nodes: Sequence[Node], shell: Shell, flow: Flow) -> Stream: ...


@define
class Findings:
    """Shared by every shell of one call. `files` holds the text that the call itself has written."""

    env: Environment
    effects: list[Effect] = field(factory=list)
    read_only: bool = True
    complete: bool = True
    budget: Budget = field(factory=Budget)
    files: dict[Path, str] = field(factory=dict)
    heredocs: list[Heredoc] = field(factory=list)

    def unreadable(self) -> None:
        self.complete = self.read_only = False

    def add(self, effect: Effect, at: int | None = None) -> None:
        if not isinstance(effect, Run):
            if isinstance(effect, Write) and _DEVICE.fullmatch(effect.path.as_posix()):
                return
            self.read_only = False
            self._remember(effect.path, effect if isinstance(effect, Write) else None)
        self.effects.insert(len(self.effects) if at is None else at, effect)

    def _remember(self, path: Path, write: Write | None) -> None:
        if write and write.mode:
            return
        before = self.files.pop(path, None)
        if write and write.text is not None and write.replaces is None:
            text = write.text if write.whole else (UNKNOWN if before is None else before) + write.text
            self.budget.spend_text(0 if write.whole else len(text))
            self.files[path] = text


@define
class Shell:
    """`status` is what the call's exit status says about this shell's own. `running` names open functions."""

    found: Findings
    walker: Walker
    cwd: Path
    variables: dict[str, str] = field(factory=dict)
    arrays: dict[str, tuple[str, ...]] = field(factory=dict)
    exported: frozenset[str] = frozenset()
    functions: dict[str, Node] = field(factory=dict)
    running: frozenset[str] = frozenset()
    positional: tuple[str, ...] = (UNKNOWN,)
    folders: tuple[Path, ...] = ()
    wrappers: tuple[str, ...] = ()
    remote: bool = False
    status: Status = Status.OWN
    errexit: bool = False
    pipefail: bool = False
    exports_all: bool = False
    may_have_left: bool = False
    tested: bool = False
    after_failure: bool = False

    @property
    def stops_at_failure(self) -> bool:
        """`set -e` does not hold anywhere within a command whose status `&&` or `||` tests."""
        return self.errexit and not self.tested

    def fork(self, status: Status) -> Shell:
        self.found.budget.spend_tokens((len(self.variables) + len(self.arrays) + len(self.functions)) // 50)
        return evolve(
            self,
            variables=dict(self.variables),
            arrays=dict(self.arrays),
            functions=dict(self.functions),
            status=status,
        )

    def value(self, name: str) -> str | None:
        """None where the variable is known to be unset."""
        if name in self.variables:
            return self.variables[name]
        if name.isdecimal() and len(name) < 4 and int(name) and UNKNOWN not in self.positional:
            return self.positional[int(name) - 1] if int(name) <= len(self.positional) else ""
        if name == "PWD":
            return str(self.cwd)
        return self.found.env.get(name) if not self.remote and _PLACE.fullmatch(name) else UNKNOWN

    def assign(self, name: str, value: str) -> None:
        self.variables[name] = value
        self.arrays.pop(name, None)
        if self.exports_all:
            self.exported |= {name}
        # These change which program a name stands for, or how words split.
        if name in ("PATH", "IFS", "BASH_ENV", "ENV") or name.startswith(("LD_", "DYLD_", "GIT_")):
            self.found.read_only = False

    def environment(self) -> dict[str, str]:
        self.found.budget.spend_tokens(len(self.exported) // 10)
        return {name: self.variables[name] for name in self.exported if name in self.variables}

    def record(self, effect: Effect, at: int | None = None) -> None:
        """Another machine's files are not effects here."""
        if isinstance(effect, Run) or not self.remote:
            self.found.budget.spend_tokens()
            self.found.add(effect, at)


def locate(cwd: Path, word: str | Path) -> Path:
    """A name longer than any that a system accepts is unknown."""
    joined = os.path.join(cwd, word)
    return Path(os.path.normpath(joined) if len(joined) <= 4096 else os.path.join(cwd.anchor, UNKNOWN))
