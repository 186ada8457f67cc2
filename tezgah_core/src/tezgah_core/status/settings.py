"""What the user chose for the line: the `status` key of config.json."""

from __future__ import annotations

from functools import lru_cache

from attrs import field, frozen

from tezgah_core.settings.config import Config, slips

ELEMENTS = {
    "activity": "a spinner with the running tool and its seconds, where the host animates",
    "evidence": "whether the work is proven: passed, stale, failing or unchecked",
    "repository": "the repository's name",
    "branch": "the branch, or the commit when HEAD is detached",
    "model": "the model",
    "context": "how much of the context window is used",
    "five_hour": "use of the five-hour limit",
    "seven_day": "use of the seven-day limit",
    "task": "the active task and its phase",
    "plans": "open plans, and how many are blocked",
    "version": "tezgah's version",
    "update": "a newer release, if the update check is on",
    "pony": "the minimal-code rule",
    "exec": "the reply-language rule",
    "adhd": "the output-shape rule",
    "consult": "second opinions from other models",
    "research": "research lines",
    "graph": "the code graph",
    "orch": "subagents",
    "judge": "the judge behind route, triage and docs",
    "idx": "the code-graph index: ✓ current, ↻ behind HEAD, ✗ missing, ? unknown, – not in use",
}
"""All that can be switched off, in the line's order. The badge and the faults cannot."""

_FIXED = frozenset(("badge", "gate", "drift", "crash"))

DEFAULT_COLOURS = ("#f2c14e", "#303030")
LEAST_CONTRAST = 4.5


@frozen
class Badge:
    """Any CSS colours."""

    foreground: str = DEFAULT_COLOURS[0]
    background: str = DEFAULT_COLOURS[1]


@frozen
class LineSettings:
    enabled: bool = True
    hide: list[str] | str = field(factory=list)
    badge: Badge = field(factory=Badge)


@frozen
class StatusKey:
    status: LineSettings = field(factory=LineSettings)


@frozen
class Choices:
    """`problem` is the one message for a setting that was refused."""

    enabled: bool
    hidden: frozenset[str]
    colours: tuple[str, str]
    problem: str = ""


def load_choices(config: Config) -> Choices:
    line = config.read(StatusKey).status
    colours, problem = _colours(line.badge)
    hidden = frozenset([line.hide] if isinstance(line.hide, str) else line.hide)
    if problem:
        problem = f"{config.path}: status.badge {problem}"
    elif fixed := hidden & _FIXED:
        problem = f"{config.path}: status.hide cannot take {', '.join(sorted(fixed))}, which always shows."
    elif slip := next(slips(sorted(hidden), ELEMENTS), None):
        problem = f"{config.path}: in status.hide, {slip}"
    return Choices(line.enabled, hidden - _FIXED, colours, problem)


@lru_cache(maxsize=8)
def _colours(badge: Badge) -> tuple[tuple[str, str], str]:
    if badge == Badge():
        return DEFAULT_COLOURS, ""
    from coloraide import Color

    try:
        foreground, background = (
            Color(name).convert("srgb").fit().set("alpha", 1) for name in (badge.foreground, badge.background)
        )
    except ValueError as error:
        return DEFAULT_COLOURS, f"is refused: {error}. The default colours are drawn."
    ratio = foreground.contrast(background)
    if ratio < LEAST_CONTRAST:
        # Rounding up could print the very bar that it missed.
        shown = min(round(ratio, 2), LEAST_CONTRAST - 0.01)
        problem = f"is refused: its contrast is {shown:.2f}:1, under {LEAST_CONTRAST}:1."
        return DEFAULT_COLOURS, f"{problem} The default colours are drawn."
    return (foreground.to_string(hex=True), background.to_string(hex=True)), ""
