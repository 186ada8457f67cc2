"""Parses a draft, where a parser is at hand. Nothing in it is run."""

from __future__ import annotations

import ast
import json
import subprocess
import tempfile
import tomllib
import warnings
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from tezgah_core.sdk.native import Environment
from tezgah_core.settings.features import find_program

_PARSERS: dict[str, Callable[[str], object]] = {
    ".py": ast.parse,
    ".pyi": ast.parse,
    ".json": json.loads,
    ".toml": tomllib.loads,
    ".xml": lambda text: expat.ParserCreate().Parse(text, True),
}
_PROGRAMS = {
    ".sh": ("bash", "-n"),
    ".bash": ("bash", "-n"),
    ".js": ("node", "--check"),
    ".mjs": ("node", "--check"),
    ".cjs": ("node", "--check"),
    ".rb": ("ruby", "-c"),
    ".php": ("php", "-l"),
    ".go": ("gofmt", "-e"),
}
_INTERPRETERS = {"python": ".py", "bash": ".sh", "/sh": ".sh", "node": ".js", "ruby": ".rb"}


def syntax_error(name: str, text: str, env: Environment) -> str | None:
    """Empty if it parses, and None if nothing here can tell."""
    first = text.partition("\n")[0]
    by_shebang = (
        suffix for word, suffix in _INTERPRETERS.items() if first.startswith("#!") and word in first
    )
    suffix = Path(name).suffix.lower() or next(by_shebang, "")
    if suffix in _PARSERS:
        try:
            with warnings.catch_warnings(action="ignore"):
                _PARSERS[suffix](text)
        except (SyntaxError, ValueError, RecursionError, expat.ExpatError) as error:
            return str(error).replace("<unknown>, ", "")
        return ""
    if suffix in _PROGRAMS and (program := find_program(env, _PROGRAMS[suffix][0])):
        return _ask_program((program, *_PROGRAMS[suffix][1:]), f"draft{suffix}", text, env)
    return None


def _ask_program(command: tuple[str, ...], name: str, text: str, env: Environment) -> str:
    with tempfile.TemporaryDirectory(prefix="tezgah-") as folder:
        Path(folder, name).write_text(text, encoding="utf-8", errors="replace")
        done = subprocess.run(
            (*command, name),
            cwd=folder,
            env=env,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    return (
        " ".join((done.stderr or done.stdout or "it does not parse").split())[:300] if done.returncode else ""
    )
