"""The folders that tezgah keeps its files in."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.host import folder, home
from tezgah_core.sdk.native import Environment

VARIABLES = ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


@frozen
class Places:
    home: Path
    config: Path
    state: Path
    cache: Path

    @classmethod
    def of(cls, env: Environment) -> Places:
        return _places(*map(env.get, VARIABLES))

    def private(self, *parts: str) -> Path:
        """A folder of the state, made if it is missing, that only its owner can enter."""
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.state.stat().st_mode & 0o077:
            self.state.chmod(0o700)
        path = self.state.joinpath(*parts)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path


@lru_cache(maxsize=16)
def _places(*values: str | None) -> Places:
    env = {name: value for name, value in zip(VARIABLES, values, strict=True) if value}
    return Places(
        home=home(env),
        config=folder(env, "XDG_CONFIG_HOME", ".config") / "tezgah",
        state=folder(env, "XDG_STATE_HOME", ".local/state") / "tezgah",
        cache=folder(env, "XDG_CACHE_HOME", ".cache") / "tezgah",
    )
