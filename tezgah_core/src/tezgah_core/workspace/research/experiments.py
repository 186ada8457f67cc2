"""Checks an experiment's protocol, results and analysis."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tezgah_core.settings.git import GitError
from tezgah_core.workspace.research.line import Line
from tezgah_core.workspace.research.model import LABELS, Problem, error, unknown_choices, warning
from tezgah_core.workspace.research.ordering import History

_LABEL = re.compile(rf"(?im)^\**+({'|'.join(LABELS)})\**+:\**+(.*+(?:\n[ \t]++\S.*+)*+)")
_DESCRIPTIONS = ("input", "fixture")


def protocol_problems(line: Line, experiment: str) -> Iterator[Problem]:
    name = f"{experiment}/protocol.md"
    given = {label.lower(): " ".join(text.lower().split()) for label, text in _LABEL.findall(line.text(name))}
    for label in LABELS:
        if not given.get(label):
            yield error(name, f"`{label}:` is missing or empty; it must start its line")
    if given.get("prediction") and given["prediction"].rstrip(".") == given.get("falsifier", "").rstrip("."):
        yield error(name, "the falsifier repeats the prediction; say which result would show it wrong")


def experiment_problems(line: Line, experiment: str, history: History) -> Iterator[Problem]:
    yield from protocol_problems(line, experiment)
    name = f"{experiment}/results.jsonl"
    rows, problems = line.rows(name) if line.has(name) else ({}, [])
    yield from problems
    if not rows:
        return
    analysis = f"{experiment}/analysis.md"
    if not (line.has(analysis) and line.text(analysis).strip()):
        yield error(analysis, "the results have no analysis")
    for number, row in rows.items():
        yield from unknown_choices(f"{name}:{number}", scope=row.get("scope"))
    lacking = {
        "no `source`": [number for number, row in rows.items() if not row.get("source")],
        "no `scope`": [number for number, row in rows.items() if not row.get("scope")],
        "fixture scope and no `input` that describes the fixture": [
            number
            for number, row in rows.items()
            if row.get("scope") == "fixture" and not any(map(row.get, _DESCRIPTIONS))
        ],
    }
    for lack, numbers in lacking.items():
        if numbers:
            count = "1 row has" if len(numbers) == 1 else f"{len(numbers)} rows have"
            yield warning(f"{name}:{numbers[0]}", f"{count} {lack}")
    try:
        if fault := history.fault(line, experiment):
            advice = "Restore the protocol, or start a new experiment with a new run"
            yield error(f"{experiment}/protocol.md", f"{fault}. {advice}")
    except GitError as fault:
        yield warning(experiment, f"the order of protocol and results is unproved: {fault}")
