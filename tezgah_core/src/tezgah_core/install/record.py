"""The install record: what was written for whom, so that it can be checked and taken back."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import field, frozen

from tezgah_core.install.detection import record_path
from tezgah_core.sdk.codec import structure, unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.kit import McpServer
from tezgah_core.settings.files import until_changed
from tezgah_core.settings.places import Places

FORMAT = 1


class DamagedRecordError(TezgahError):
    """An install replaces it, and knows tezgah's entries by their marker."""


@frozen
class OwnFile:
    """Without a `vital` file the host does not call tezgah; the others are skills and the like."""

    path: Path
    digest: str
    vital: bool = False


@frozen
class Key:
    """A key of a shared JSON file. `replaced` is the user's value as the file spelled it."""

    path: Path
    key: tuple[str, ...]
    value: Any
    replaced: str | None = None
    status_command: bool = False
    default: bool = False


@frozen
class Item:
    """An item of a list in a shared JSON file."""

    path: Path
    key: tuple[str, ...]
    value: Any
    marker: str


@frozen
class Container:
    """An object or list that was made to hold a key or an item."""

    path: Path
    key: tuple[str, ...]


@frozen(eq=False)
class Footprint:
    """The host's own functions changed the files in `edited`. In those also `marked`, they added its hook."""

    files: tuple[OwnFile, ...] = ()
    keys: tuple[Key, ...] = ()
    items: tuple[Item, ...] = ()
    containers: tuple[Container, ...] = ()
    edited: tuple[Path, ...] = ()
    marked: tuple[Path, ...] = ()

    @property
    def shared(self) -> set[Path]:
        return {*(key.path for key in self.keys), *(item.path for item in self.items), *self.edited}


@frozen
class Choices:
    """What a host's wires were made from, so that the same wires can be asked for again."""

    status_line: bool = True
    consent: bool = False
    forbids_attribution: bool = True
    hosts: tuple[str, ...] = ()
    servers: tuple[McpServer, ...] = ()


@frozen
class Placement:
    """One host wired in one folder. `variables` are those that the host read to find it; None is unset."""

    host: str
    folder: Path
    variables: dict[str, str | None] = field(factory=dict)
    choices: Choices = field(factory=Choices)
    wired: Footprint = field(factory=Footprint)
    followed_up: Footprint = field(factory=Footprint)


@frozen
class SharedFile:
    """While the file's digest is `written`, only tezgah has changed it since its original was kept."""

    path: Path
    existed: bool
    written: str


@frozen
class Record:
    """`folders` are those that an install made."""

    version: int = FORMAT
    home: Path | None = None
    placements: tuple[Placement, ...] = ()
    launcher: Footprint = field(factory=Footprint)
    shared: tuple[SharedFile, ...] = ()
    folders: tuple[Path, ...] = ()

    @property
    def hosts(self) -> tuple[str, ...]:
        return tuple(sorted({placement.host for placement in self.placements}))

    def footprints(self) -> Iterator[Footprint]:
        for placement in self.placements:
            yield from (placement.wired, placement.followed_up)

    def encode(self) -> bytes:
        return f"{json.dumps(unstructure(self), indent=1)}\n".encode()


def load_record(places: Places) -> Record:
    """A record that was copied from another home names that home's files, so it does not count."""
    record = _load(record_path(places))
    return record if record and record.home in (places.home, places.home.resolve()) else Record()


@until_changed
def _load(path: Path) -> Record:
    try:
        data = json.loads(path.read_bytes())
        if data["version"] > FORMAT:
            raise TezgahError(f"{path} was written by a newer tezgah. Run `tezgah update`.")
        return structure(data, Record)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise DamagedRecordError(f"the install record {path} cannot be read: {error}.") from error
