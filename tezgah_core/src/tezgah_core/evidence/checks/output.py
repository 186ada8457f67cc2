"""Reads what runners print: counts, failures, and runs in which nothing was checked."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from attrs import frozen

from tezgah_core.evidence.checks.model import Counts, Kind, Result
from tezgah_core.evidence.checks.tables import Summary
from tezgah_core.evidence.visit import digest

_TAIL = 128 * 1024
_LINE = 400
_NAMES_KEPT = 60
_ESCAPE = re.compile(r"\x1b(?:\[[\d;?]{0,40}[A-Za-z]|\(B)")
# `npm run`, turbo, pnpm and compose put the package's name before each line.
_PREFIX = re.compile(r"^(?:[\w@/.-]{1,60}[: ]test[\w:-]{0,20}: |[\w.-]{1,40} {1,8}\| )", re.MULTILINE)
_NUMBER_FIRST = re.compile(r"(?P<number>\d{1,9}) (?P<word>[a-z]+(?: to fail| failures?)?)")
_WORD_FIRST = re.compile(r"(?P<word>[A-Za-z][A-Za-z ]{1,20})[=:] {0,8}(?P<number>\d{1,9})")
_FIELDS = {
    "passed": "passed passing pass succeeded successes",
    "failed": "failed failing fail failure failures error errors errored exceptions cancelled",
    "skipped": "skipped skips skip pending ignored todo xfailed incomplete excluded expected",
    "total": "total test tests example examples runs specs doctest doctests",
}
_FIELD_OF = {word: name for name, words in _FIELDS.items() for word in words.split()}


@frozen
class Shown:
    """`result` is None where the output does not say.

    `tested` means that a test runner's summary is in it.
    """

    result: Result | None = None
    counts: Counts | None = None
    failing: tuple[str, ...] = ()
    tested: bool = False
    kinds: tuple[Kind, ...] = ()
    ecosystems: frozenset[str] = frozenset()


def plain(output: str) -> str:
    """The end of an output, without colours, and with no line so long that a pattern would be slow on it."""
    lines = _ESCAPE.sub("", output[-_TAIL:]).splitlines()
    return _PREFIX.sub("", "\n".join(line[:_LINE].rstrip() for line in lines))


def read_output(summaries: Iterable[Summary], text: str, later: int | None = 0) -> Shown:
    """`later` is how many runs of the same runner follow in this output. None adds all of them up."""
    found: dict[str, list[re.Match[str]]] = {}
    kinds, ecosystems = [], set()
    for summary in summaries:
        if summary.hint in text and (matches := list(summary.expression.finditer(text))):
            if summary.shows == "counts" and not summary.repeats and later is not None:
                matches = matches[-1 - later :][:1] if len(matches) > later else matches
            found.setdefault(summary.shows, []).extend(matches)
            if summary.shows != "success":
                kinds.append(summary.kind)
            if summary.kind is Kind.TEST and summary.shows in ("counts", "pass", "name"):
                ecosystems.add(summary.ecosystem)
    counts = _added([_counted(match) for match in found["counts"]]) if "counts" in found else None
    names = sorted({digest(match["name"])[:8] for match in found.get("name", ())})
    result = _result(counts, set(found))
    failing = tuple(names) if result is Result.FAIL and len(names) <= _NAMES_KEPT else ()
    return Shown(
        result, counts, failing, Kind.TEST in kinds, tuple(dict.fromkeys(kinds)), frozenset(ecosystems)
    )


def _result(counts: Counts | None, signs: set[str]) -> Result | None:
    if "fail" in signs or (counts.failed if counts else "name" in signs):
        return Result.FAIL
    if (counts and counts.passed) or "pass" in signs:
        return Result.PASS
    if counts or "empty" in signs:
        return Result.EMPTY
    return Result.PASS if "success" in signs else None


def _counted(match: re.Match[str]) -> Counts:
    numbers: Counter[str] = Counter()
    for name, text in match.groupdict("").items():
        if name in ("tally", "labelled"):
            for pair in (_NUMBER_FIRST if name == "tally" else _WORD_FIRST).finditer(text):
                numbers[_FIELD_OF.get(pair["word"].lower().split()[0], "")] += int(pair["number"])
        elif text:
            numbers[_FIELD_OF.get(name, "")] += int(text[:9])
    rest = max(numbers["total"] - numbers["failed"] - numbers["skipped"], 0)
    return Counts(numbers.get("passed", rest), numbers["failed"], numbers["skipped"])


def _added(parts: list[Counts]) -> Counts:
    each = tuple(part.passed for part in parts if part.passed)
    failed, skipped = sum(part.failed for part in parts), sum(part.skipped for part in parts)
    return Counts(sum(each), failed, skipped, each[:20] if len(each) > 1 else ())
