"""Finds a write that newly skips or focuses a test."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.paths import existing_text, former_text, is_scratch, real, shown
from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Write

_HINT = (
    r"skip|only|ignore|disabled|fail|focus|pending|fixme|explicit|incomplete|inconclusive|solo|false|"
    r"[fxp](?<!\w.)(?:it|test|desc|cont|spec|scen)"
)
_TEST_NAME = (
    r"(?:^|[/._-])(?:__)?(?:tests?|specs?|e2e|cy|conftest)(?:__)?(?:$|[/._-])|[a-z](?:Tests?|Spec|IT)[./]"
)
# Each alternative may stay unclosed, so that no character is scanned twice.
_STRINGS = (
    r'"""(?:[^"]|"(?!""))*+(?:""")?',
    r"'''(?:[^']|'(?!''))*+(?:''')?",
    r'"(?:[^"\\\n]|\\.)*+"?',
    r"'(?:[^'\\\n]|\\.)*+'?",
    r"`[^`]*+`?",
)
_BLOCK_COMMENT = r"/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_CONDITION = r"\b(?:if|unless|else|elif|except|catch|case|guard|rescue)\b"


def skipped_test(case: GateCase) -> str | None:
    for write in case.writes:
        languages = table("bypasses/skips")["languages"] if write.text else ()
        language = next((row for row in languages if write.path.suffix in row["suffixes"]), None)
        if (
            language
            and _holds_tests(case, path := real(write.path), language)
            and _adds_skip(write, language)
        ):
            return shown(path, case.scope)
    return None


def _holds_tests(case: GateCase, path: Path, language: dict[str, Any]) -> bool:
    name = (
        path.relative_to(case.root).as_posix()
        if path.is_relative_to(case.root)
        else "/".join(path.parts[-2:])
    )
    return bool(language.get("inline") or re.search(_TEST_NAME, name)) and not is_scratch(path, case.scope)


def _adds_skip(write: Write, language: dict[str, Any]) -> bool:
    after = write.text or ""
    if not re.search(_HINT, after.lower()):
        return False
    before = former_text(write)
    # In its file, an edit shows whether it lands in a string or under a condition.
    if before and not write.whole and before in (current := existing_text(write.path)):
        before, after = current, current.replace(before, after, 1)
    return count_skips(after, language) > count_skips(before, language)


def count_skips(source: str, language: dict[str, Any]) -> int:
    comments = [rf"{language['comment']}[^\n]*+", *([_BLOCK_COMMENT] if language["comment"] == "//" else [])]
    code = re.sub("|".join((*_STRINGS, *comments)), lambda found: '""' * (found[0][0] in "\"'`"), source)
    count = len(re.findall(language["marker"], code, re.MULTILINE)) if "marker" in language else 0
    if "call" in language:
        lines = [line for line in code.splitlines() if line.strip()]
        for previous, line in zip(("", *lines), lines, strict=False):
            if re.search(language["call"], line) and not re.search(_CONDITION, f"{previous} {line}"):
                count += 1
    return count
