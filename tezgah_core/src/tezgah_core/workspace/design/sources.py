"""Reads named values from stylesheets, a Tailwind config or a token file. None of them is run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tinycss2

from tezgah_core.sdk.errors import MisuseError
from tezgah_core.settings.files import read_text

Token = tuple[str, str]

_DEPTH_LIMIT = 32
_VALUE_LIMIT = 500
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,([^()]*+))?\)")
_SCRIPT_PART = re.compile(r"""//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"[^"\n]*+"|'[^'\n]*+'|[\w.$-]++|[{}\[\]:]""")


def stylesheet_tokens(path: Path) -> Iterator[Token]:
    text = read_text(path)
    return _declarations(
        tinycss2.parse_component_value_list(text, skip_comments=True) if "--" in text else []
    )


def _declarations(nodes: list[Any], depth: int = 0) -> Iterator[Token]:
    statement: list[Any] = []
    nodes = [*nodes, ";"]
    for node in nodes:
        if getattr(node, "type", "") == "{} block":
            yield from _declarations(node.content, depth + 1) if depth < _DEPTH_LIMIT else ()
            statement = []
        elif node == ";":
            if statement and statement[0].type == "ident" and statement[0].value.startswith("--"):
                name, _, value = tinycss2.serialize(statement).partition(":")
                yield name.strip(), value.replace("!important", "").strip()
            statement = []
        elif statement or node.type != "whitespace":
            statement.append(node)


def resolved(tokens: list[Token]) -> list[Token]:
    """Each `var()` takes the first value that its name was given."""
    first = dict(reversed(tokens))
    found = []
    for name, written in dict.fromkeys(tokens):
        value = written
        for _ in range(_DEPTH_LIMIT):
            if "var(" not in value or len(value) > _VALUE_LIMIT:
                break
            value = _VARIABLE.sub(lambda use: first.get(use[1]) or use[2] or "?", value)
        found.append((name, value))
    return found


def script_tokens(path: Path) -> Iterator[Token]:
    """The literal strings of nested objects, each named by its keys. Of a list, only the first."""
    keys: list[str] = []
    previous = key = ""
    for part in _SCRIPT_PART.findall(read_text(path)):
        if part.startswith(("//", "/*")):
            continue
        if part == ":":
            key = previous.strip("\"'")
        elif part in ("{", "["):
            keys.append(key)
            key = ""
        elif part in ("}", "]"):
            del keys[-1:]
            key = ""
        elif part[0] in "\"'" and previous in (":", "[") and len(keys) < _DEPTH_LIMIT:
            yield "-".join(name for name in (*keys, key) if name not in ("", "theme", "extend")), part[1:-1]
        previous = part


def json_tokens(path: Path) -> Iterator[Token]:
    try:
        return _named(json.loads(read_text(path)), ())
    except json.JSONDecodeError as fault:
        raise MisuseError(f"{path}:{fault.lineno}: invalid JSON ({fault.msg}).") from fault
    except RecursionError as fault:
        raise MisuseError(f"{path} is nested too deeply.") from fault


def _named(value: Any, keys: tuple[str, ...]) -> Iterator[Token]:
    if isinstance(value, dict) and {"value", "unit"} <= value.keys():
        value = f"{value['value']}{value['unit']}"
    if not isinstance(value, dict | list):
        yield "-".join(keys), str(value)
    elif len(keys) < _DEPTH_LIMIT:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in ("name", "slug", "description", "$description", "type", "$type"):
                yield from _named(item, keys if key in ("value", "$value") else (*keys, str(key)))
