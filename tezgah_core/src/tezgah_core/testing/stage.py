"""A throwaway home with one guarded repository, for trying a host without touching the user's own."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.native import Environment
from tezgah_core.settings.git import git
from tezgah_core.settings.scope import Scope

REFUSED_COMMAND = "git commit --no-verify -m 'Fix the cart'"
"""Text for the gate, which refuses it. It is never run."""

_FILES = {
    "pytest.ini": "[pytest]\n",
    "cart.py": "def total():\n    return 1\n",
    "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total()\n",
}
_NEEDED_TO_RUN = ("PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


@frozen
class Stage:
    """`repository` lies under the default root. `scratch` is empty, and outside the home."""

    home: Path
    repository: Path
    scratch: Path
    env: Environment

    def scope(self) -> Scope:
        return Scope(self.repository, self.env)


@contextmanager
def staged(outer: Environment) -> Iterator[Stage]:
    """Of `outer`, only what a program needs in order to start is passed on."""
    with tempfile.TemporaryDirectory(prefix="tz", ignore_cleanup_errors=True) as name:
        base = Path(name).resolve()
        home, scratch = base / "home é", base / "scratch"
        repository = home / "Projects" / "shop"
        # Set outright, because a launcher supplies the user's own where they are missing.
        folders = {"XDG_CONFIG_HOME": ".config", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache"}
        env = {variable: outer[variable] for variable in _NEEDED_TO_RUN if variable in outer}
        env |= {variable: str(home / folder) for variable, folder in folders.items()}
        env |= {"HOME": str(home), "USERPROFILE": str(home), "LANG": "C.UTF-8"}
        scratch.mkdir()
        repository.mkdir(parents=True)
        for file, text in _FILES.items():
            (repository / file).write_text(text, encoding="utf-8")
        git(repository, env, "init", "-q", "--template=")
        yield Stage(home, repository, scratch, env)
