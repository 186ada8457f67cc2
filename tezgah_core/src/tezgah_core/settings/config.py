"""`config.json`. Each part of tezgah reads its own top-level keys from it, through its own attrs class."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from attrs import field, frozen

from tezgah_core.sdk.codec import ShapeError, structure, unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import until_changed, write_atomically
from tezgah_core.settings.places import Places

T = TypeVar("T")

FORMAT = 1
NAME = "config.json"


@frozen
class Config:
    """`problems` says what could not be read, and so runs on its default."""

    path: Path
    data: Mapping[str, Any] = field(factory=dict)
    problems: list[str] = field(factory=list)
    _views: dict[type, Any] = field(factory=dict, init=False)

    def read(self, kind: type[T]) -> T:
        """The keys that `kind` names, each with a default. A broken key does not spoil the others."""
        if kind not in self._views:
            sound = {key: value for key, value in self.data.items() if self._fits(key, value, kind)}
            self._views[kind] = structure(sound, kind)
        view: T = self._views[kind]
        return view

    def _fits(self, key: str, value: object, kind: type) -> bool:
        try:
            structure({key: value}, kind)
        except ShapeError as error:
            self.problems.append(f"{self.path}: {error}. The default applies until you correct it.")
            return False
        return True


def _parse(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes() or b"{}")
    except (OSError, ValueError) as error:
        raise TezgahError(f"{path} cannot be read: {error}. Correct or remove it.") from error
    if not isinstance(data, dict):
        raise TezgahError(f"{path} must hold one JSON object. Correct or remove it.")
    return data


@until_changed
def _load(path: Path) -> Config:
    try:
        return Config(path, _parse(path))
    except TezgahError as error:
        return Config(path, problems=[f"{error} The defaults apply until then."])


def load_config(places: Places) -> Config:
    path = places.config / NAME
    return _load(path) or Config(path)


def update_config(places: Places, **changes: object) -> None:
    """Sets top-level keys, removes those given as None, and keeps all others."""
    if content := edited_config(places, **changes):
        write_atomically(places.config / NAME, content)


def edited_config(places: Places, **changes: object) -> bytes | None:
    """What `update_config` would write, or None if nothing would change."""
    path = places.config / NAME
    before = _parse(path) if path.exists() else {}
    if before.get("version", FORMAT) != FORMAT:
        raise TezgahError(f"{path} has format {before['version']}, not {FORMAT}. Run `tezgah update`.")
    merged = {"version": FORMAT, **before, **unstructure(changes)}
    after = {key: value for key, value in merged.items() if value is not None or key not in changes}
    return None if after == before else f"{json.dumps(after, indent=2, ensure_ascii=False)}\n".encode()
