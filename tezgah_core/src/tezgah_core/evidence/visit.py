"""One hook's view of tezgah: the scope, the session, its ledger and the plugins."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol

from attrs import define, field, frozen

from tezgah_core.evidence.ledger import Ledger, Origin, Record
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.scope import Scope


class Extensions(Protocol):
    """The installed plugins, as the layers below the runtime see them."""

    def collect(self, spec: str, **arguments: object) -> list[Any]:
        """Every plugin's results for a collecting spec, in one list. A spec with no arguments runs once."""

    def descriptions(self) -> Sequence[HostInfo]:
        """Every installed host. This imports them all."""


@frozen
class Notice:
    KIND: ClassVar[str] = "notice"
    summary: str


@frozen
class Fault:
    """tezgah itself failed, and the host's call went on without it."""

    KIND: ClassVar[str] = "crash"
    summary: str


@define
class Visit:
    """It is the SDK's `Place`, so built-in plugins get the whole of it.

    `origin.turn` is the id of the entry that began the turn: `after=origin.turn` finds the turn's entries.
    `request` names this hook and stays the same when a client retries it. `host` is None on the command line.
    With `dry`, nothing may be stored. `durable` is False when the ledger is only a stand-in in memory.
    """

    scope: Scope
    ledger: Ledger
    origin: Origin
    extensions: Extensions
    host: HostInfo | None = None
    request: str = ""
    dry: bool = False
    durable: bool = True
    notices: list[str] = field(factory=list)

    @property
    def cwd(self) -> Path:
        return self.scope.cwd

    @property
    def root(self) -> Path:
        return self.scope.root

    @property
    def env(self) -> Environment:
        return self.scope.env

    def add(self, record: Record, *, tag: str | None = None, key: str | None = None) -> int:
        """As `Ledger.add`, with a `key` that need only be unique for this session and kind of record."""
        if self.dry:
            return 0
        return self.ledger.add(self.origin, record, tag=tag, key=key and self.key(type(record), key))

    def key(self, kind: type[Record], key: str) -> str:
        """The ledger's form of a key given to `add`."""
        return digest(self.origin.session, kind.KIND, key)

    def remember(self, key: str, value: str | None) -> None:
        if not self.dry:
            self.ledger.remember(self.origin.session, key, value)

    def recall(self, key: str) -> str | None:
        return self.ledger.recall(self.origin.session, key)

    def tell(self, text: str) -> None:
        """Shows the user a line, once in this session."""
        if self.dry or self.add(Notice(text), key=text):
            self.notices.append(text)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:24]
