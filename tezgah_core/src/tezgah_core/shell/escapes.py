"""Backslash escapes, as `$'...'`, `echo -e` and `printf` read them."""

from __future__ import annotations

import re
import sys

_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[0-7]{1,3}|[abeEfnrtv\\'\"?])"
)
_ECHO_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|0[0-7]{0,3}|[abeEfnrtv\\])")
_LETTERS = dict(zip("abeEfnrtv", "\a\b\x1b\x1b\f\n\r\t\v", strict=True))


def unescape(text: str, *, echo: bool = False) -> str:
    return (_ECHO_ESCAPE if echo else _ESCAPE).sub(_character, text)


def _character(found: re.Match[str]) -> str:
    code = found[1]
    if code[0] in "xuU":
        number = int(code[1:], 16)
        return chr(number) if number <= sys.maxunicode and not 0xD800 <= number <= 0xDFFF else "\ufffd"
    return chr(int(code, 8) % 256) if code.isdigit() else _LETTERS.get(code, code)
