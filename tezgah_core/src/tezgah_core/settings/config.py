"""`config.json`. Each part of tezgah reads its own top-level keys from it, through its own attrs class."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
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
_KEYS = (
    "version roots profile reply_language reply_lang pony attribution unattended status checkpoint_days "
    "checkpoint_quota_mb providers endpoints consult mcp update_check previous_status"
).split()


@frozen
class Config:
    """`problems` says what could not be read, and so runs on its default."""

    path: Path
    data: Mapping[str, Any] = field(factory=dict)
    problems: list[str] = field(factory=list)
    unreadable: bool = False
    _views: dict[type, Any] = field(factory=dict, init=False)

    def read(self, kind: type[T]) -> T:
        """The keys that `kind` names, each with a default. A broken key does not spoil the others."""
        if kind not in self._views:
            sound = {key: value for key, value in self.data.items() if self.fits(key, kind)}
            self._views[kind] = structure(sound, kind)
        view: T = self._views[kind]
        return view

    def fits(self, key: str, kind: type) -> bool:
        try:
            structure({key: self.data[key]}, kind)
        except ShapeError as error:
            problem = f"{self.path}: {error}. The default applies until you correct it."
            self.problems.extend({problem}.difference(self.problems))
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
        data = _parse(path)
    except TezgahError as error:
        problem = f"{error} Until then the defaults apply, and every folder is guarded."
        return Config(path, problems=[problem], unreadable=True)
    return Config(path, data, [f"{path}: {slip}" for slip in slips(data, _KEYS)])


def slips(given: Iterable[str], known: Collection[str]) -> Iterator[str]:
    """A name that is like none of the known ones may be a plugin's, and is left alone."""
    for name in (name for name in given if name not in known):
        import difflib

        for near in difflib.get_close_matches(name, known, 1, cutoff=0.8):
            yield f"`{name}` has no effect. Did you mean `{near}`?"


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
