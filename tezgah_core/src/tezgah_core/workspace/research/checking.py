"""All that `tezgah research check` looks at. It uses no network."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from tezgah_core.settings.git import GitError
from tezgah_core.workspace.research import writeups
from tezgah_core.workspace.research.claims import claims_problems
from tezgah_core.workspace.research.experiments import experiment_problems
from tezgah_core.workspace.research.line import SLUG, Line, UnreadableError
from tezgah_core.workspace.research.model import Level, Problem, State, error, unknown_choices, warning
from tezgah_core.workspace.research.ordering import History


def check_line(line: Line, history: History, *, state: State | None = None) -> list[Problem]:
    """`state` stands in for the stored one. A line that was closed as unfinished has only warnings."""
    problems: list[Problem] = []
    try:
        state = state or line.state()
    except UnreadableError as fault:
        problems.append(fault.problem)
    parts = [
        _own_problems(line, state, history),
        writeups.findings_problems(line),
        claims_problems(line),
        *(experiment_problems(line, experiment, history) for experiment in line.experiments()),
        writeups.literature_problems(line),
        writeups.review_problems(line),
    ]
    for part in parts:
        try:
            problems.extend(part)
        except UnreadableError as fault:
            problems.append(fault.problem)
    if state and state.closed:
        problems = [evolve(problem, level=Level.WARNING) for problem in problems]
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.level is Level.WARNING)


def errors_in(problems: list[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.level is Level.ERROR]


def _own_problems(line: Line, state: State | None, history: History) -> Iterator[Problem]:
    if not SLUG.fullmatch(line.slug):
        yield error(".", "a line's name takes lowercase letters, digits and hyphens")
    if not line.has("log.md"):
        yield error("log.md", "the file is missing")
    # An unreadable history is reported with each experiment that needs it.
    with suppress(GitError):
        for name in history.ignored(line) if line.experiments() else ():
            yield warning(name, "git ignores it")
    if state:
        yield from _state_problems(state)
        if state.phase == "concluded" and not state.closed:
            yield from writeups.conclusion_problems(line)


def _state_problems(state: State) -> Iterator[Problem]:
    place = "state.json"
    if not state.question.strip():
        yield error(place, "`question` is empty")
    yield from unknown_choices(place, phase=state.phase, direction=state.direction)
    for criterion in state.success:
        yield from unknown_choices(place, verdict=criterion.verdict)
    lacking = [key for key in ("metric", "baseline", "locked_at") if state.evaluation.get(key) in (None, "")]
    if lacking and state.phase != "bootstrap" and not state.closed:
        yield error(place, f"after bootstrap, `evaluation` needs {', '.join(lacking)}")
