"""Writes the package that `tezgah hosts new` starts a host from."""

from __future__ import annotations

import re
from pathlib import Path
from string import Template

from tezgah_core.sdk.errors import TezgahError

_NAME = re.compile(r"[a-z]([a-z0-9_-]{0,38}[a-z0-9])?")
_TEMPLATES = Path(__file__).with_name("template")
_PLACES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "__init__.py": "src/$package/__init__.py",
    "plugin.py": "src/$package/plugin.py",
    "samples.py": "src/$package/samples.py",
    "test_host.py": "tests/test_$word.py",
}


def write_package(name: str, parent: Path) -> Path:
    if not _NAME.fullmatch(name):
        raise TezgahError(f"{name!r} cannot name a host. Start with a letter, and use a-z, 0-9, - and _.")
    word = name.replace("-", "_")
    package = f"tezgah_hosts_{word}"
    folder = parent / package
    if folder.exists():
        raise TezgahError(f"{folder} exists already. Move it aside, or choose another name.")
    words = {"name": name, "word": word, "package": package, "WORD": word.upper(), "title": name.capitalize()}
    words["distribution"] = package.replace("_", "-")
    for source, place in _PLACES.items():
        target = folder / Template(place).substitute(words)
        target.parent.mkdir(parents=True, exist_ok=True)
        text = Template((_TEMPLATES / f"{source}.in").read_text(encoding="utf-8")).substitute(words)
        target.write_text(text, encoding="utf-8")
    (folder / "src" / package / "py.typed").touch()
    return folder
