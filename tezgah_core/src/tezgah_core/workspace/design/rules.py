"""Holds measurements to a design contract."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from attrs import frozen

from tezgah_core.workspace.design.contrast import contrast_ratio, is_large
from tezgah_core.workspace.design.model import STATES, Component, Contract, Measurements, leaves
from tezgah_core.workspace.design.values import channels, colour, pixels, seconds, words

_SIDE = r"(?:-(?:top|right|bottom|left|inline|block|start|end))*"
_PAINTS = re.compile(rf"color|(?:background|outline|border{_SIDE})(?:-color)?")
_SPACES = re.compile(rf"(?:padding|margin){_SIDE}|(?:row-|column-)?gap")
_MOVES = re.compile(r"all|transform|translate|rotate|scale|top|left|right|bottom|width|height|margin")
_INSTANT_SECONDS = 0.01
# Browsers round lengths to a 64th of a pixel, and colour spaces do not convert exactly.
_PIXEL_SLACK = 0.05
_COLOUR_SLACK = 2


@frozen
class Finding:
    rule: str
    component: str
    message: str
    selector: str = ""


@frozen
class Judgement:
    """`judged` counts the components to which some rule could be applied."""

    violations: list[Finding]
    unjudged: list[Finding]
    judged: int


class Unjudged(str):
    """What a rule could not read."""


FINE = ""
Rule = Callable[[Component], Iterator[str]]
"""Yields, for each value that it looks at, `FINE`, an `Unjudged`, or the words of a violation."""


def judge(contract: Contract, measured: Measurements) -> Judgement:
    violations, unjudged, judged = list(_contract_findings(contract)), [], 0
    rules = _Rules(contract, measured).by_name()
    for component in measured.components:
        answers = [(name, answer) for name, rule in rules.items() for answer in rule(component)]
        judged += any(not isinstance(answer, Unjudged) for _, answer in answers)
        for name, answer in filter(lambda pair: pair[1], answers):
            selector = "" if name in ("state-coverage", "component-inventory") else component.selector
            finding = Finding(name, component.name, str(answer), selector)
            if isinstance(answer, Unjudged):
                unjudged.append(finding)
            else:
                violations.append(finding)
    return Judgement(list(dict.fromkeys(violations)), list(dict.fromkeys(unjudged)), judged)


def _contract_findings(contract: Contract) -> Iterator[Finding]:
    if not any(str(name).strip() for name in leaves(contract.source)):
        yield Finding("contract-source", "", "`source` does not say where the tokens come from")
    if not any(colour(str(value)) for value in leaves(contract.tokens.colors)):
        yield Finding("contract-palette", "", "`tokens.colors` holds no colour")
    for kind, owed in STATES.items():
        if set(contract.states.get(kind, ())) != set(owed):
            yield Finding("state-set", "", f"`states.{kind}` must be {', '.join(owed)}")


class _Rules:
    def __init__(self, contract: Contract, measured: Measurements) -> None:
        self.tokens = tokens = contract.tokens
        self.colours = {channels(paint) for value in leaves(tokens.colors) if (paint := colour(str(value)))}
        self.sizes = {_rounded(size) for value in leaves(tokens.type_scale) if (size := pixels(value))}
        self.inventory = {listed.name: listed.kind for listed in contract.components}
        self.observed: dict[str, set[str]] = defaultdict(set)
        for component in measured.components:
            self.observed[component.name].update(map(str.lower, component.states))

    def by_name(self) -> dict[str, Rule]:
        return {
            "palette": self.palette,
            "type-scale": self.type_scale,
            "spacing-rhythm": self.spacing,
            "tap-target": self.tap_target,
            "contrast": self.contrast,
            "focus-visible": self.focus,
            "reduced-motion": self.motion,
            "state-coverage": self.states,
            "component-inventory": self.listed,
        }

    def kind(self, component: Component) -> str:
        return component.kind or self.inventory.get(component.name, "")

    def palette(self, component: Component) -> Iterator[str]:
        for name, value in (*component.styles.items(), *component.focused.items()):
            if not (self.colours and _PAINTS.fullmatch(name)):
                continue
            paints = [paint for word in words(value) if (paint := colour(word))]
            if not paints and (name.endswith("color") or "var(" in value):
                yield Unjudged(f"{name} is {value}")
            for seen in (channels(paint) for paint in paints if paint.alpha() > 0):
                near = (known for known in self.colours if math.dist(seen, known) < _COLOUR_SLACK)
                yield FINE if seen in self.colours or any(near) else f"{name} {value} is not in the palette"

    def type_scale(self, component: Component) -> Iterator[str]:
        if value := component.styles.get("font-size"):
            size = pixels(value)
            if size is None or not self.sizes:
                yield Unjudged(
                    f"font-size is {value}{'' if self.sizes else ', and the contract has no scale'}"
                )
            else:
                yield FINE if _rounded(size) in self.sizes else f"font-size {value} is not in the type scale"

    def spacing(self, component: Component) -> Iterator[str]:
        unit = pixels(self.tokens.space_unit)
        for name, value in component.styles.items():
            for word in words(value) if _SPACES.fullmatch(name) else ():
                size = 0 if word in ("auto", "normal") else pixels(word)
                if size is None or unit is None:
                    yield Unjudged(f"{name} is {value}")
                elif abs(math.remainder(size, unit)) > _PIXEL_SLACK:
                    yield f"{name} {word} is not a multiple of {unit:g}px"
                else:
                    yield FINE

    def tap_target(self, component: Component) -> Iterator[str]:
        least = pixels(self.tokens.tap_target) or 24
        for name in ("width", "height") if self.kind(component) == "interactive" else ():
            if value := component.styles.get(name):
                size = pixels(value)
                if size is None:
                    yield Unjudged(f"{name} is {value}")
                else:
                    yield f"{name} {value} is under {least:g}px" if size + _PIXEL_SLACK < least else FINE

    def contrast(self, component: Component) -> Iterator[str]:
        # WCAG asks nothing of a control that is disabled.
        if "color" not in component.styles or component.disabled:
            return
        ratio, limits = contrast_ratio(component), self.tokens.contrast
        least = limits.large if is_large(component) else limits.normal
        if ratio is None:
            yield Unjudged("the colour of the text, or of what lies behind it, is unknown")
        else:
            yield f"{math.floor(ratio * 100) / 100:.2f}:1 is under {least:g}:1" if ratio < least else FINE

    def focus(self, component: Component) -> Iterator[str]:
        styles, resting = component.focused or component.styles, component.styles
        if self.kind(component) != "interactive" or not any(name.startswith("outline") for name in styles):
            return
        shown = [part for part in ("outline", "box-shadow", "border") if _is_drawn(styles, part)]
        if component.focused:
            changed = [name for name in styles if styles[name] != resting.get(name)]
            shown = [name for name in changed if name.startswith((*shown, "background", "text-decoration"))]
        yield FINE if shown else "the outline is off, and no shadow or border shows the focus"

    def motion(self, component: Component) -> Iterator[str]:
        for part in ("transition", "animation"):
            if not _lasts(component.styles, part):
                continue
            if not component.calm:
                yield (
                    FINE if self.tokens.reduced_motion else f"it has a {part}, and no `reduced_motion` token"
                )
                continue
            harmless = part == "transition" and not _MOVES.search(
                component.calm.get("transition-property", "")
            )
            goes_on = _lasts(component.calm, part) and not (harmless and self.tokens.reduced_motion)
            yield f"its {part} still runs when reduced motion is asked for" if goes_on else FINE

    def states(self, component: Component) -> Iterator[str]:
        if not component.anonymous and (owed := STATES.get(self.kind(component))):
            missing = [state for state in owed if state not in self.observed[component.name]]
            yield f"not observed: {', '.join(missing)}" if missing else FINE

    def listed(self, component: Component) -> Iterator[str]:
        if self.inventory and not component.anonymous:
            yield FINE if component.name in self.inventory else "it is not in the contract's `components`"


def _rounded(size: float) -> int:
    return math.floor(size + 0.5)


def _is_drawn(styles: Mapping[str, str], part: str) -> bool:
    """For a border, whether any side is."""
    sides: dict[str, list[str]] = defaultdict(list)
    for name, value in styles.items():
        if re.fullmatch(rf"{part}{_SIDE}(?:-(?:style|width|color))?", name):
            sides[re.sub(r"-(?:style|width|color)$", "", name)] += words(value)
    for found in sides.values():
        lengths = [size for word in found if (size := pixels(word)) is not None]
        paints = [paint.alpha() for word in found if (paint := colour(word))]
        if not (
            {"none", "hidden"} & {*found} or (lengths and not any(lengths)) or (paints and not any(paints))
        ):
            return True
    return False


def _lasts(styles: Mapping[str, str], part: str) -> bool:
    if styles.get(f"{part}-name" if part == "animation" else f"{part}-property") == "none":
        return False
    times = words(styles.get(f"{part}-duration") or styles.get(part, ""))
    return any(word.endswith("s") and (seconds(word) or 0) > _INSTANT_SECONDS for word in times)
