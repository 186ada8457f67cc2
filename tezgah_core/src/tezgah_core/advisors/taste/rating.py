"""Labels mined prompts through the judge, and scores those labels against a person's."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from attrs import evolve, frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.judge import Judge, Question
from tezgah_core.advisors.taste.capture import PROMPT_LIMIT
from tezgah_core.advisors.taste.mining import Sample
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.settings.files import read_text
from tezgah_core.settings.scope import Scope

T = TypeVar("T")

BATCH = 20
LABELS = {
    "preference": "it corrects style, naming, structure or approach, even if it also reports a fault",
    "defect": "it says that the work is wrong or broken",
    "none": "it does neither: a new request, a question, or approval",
}


@frozen
class Label:
    """A person's label, for the sample with this `prompt`, or else the one in the same position."""

    label: str
    prompt: str | None = None


@frozen
class Score:
    """None where nothing was predicted, or nothing was labelled so."""

    label: str
    precision: float | None
    recall: float | None
    support: int


def read_rows(path: Path, kind: type[T]) -> list[T]:
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                rows.append(structure(json.loads(line), kind))
        except (ValueError, RecursionError) as error:
            raise MisuseError(f"{path}:{number}: {error}") from error
    return rows


def rate(scope: Scope, samples: Sequence[Sample]) -> Iterator[Sample]:
    """A batch that gets no answer stays unlabelled, unless it is the first: then there is no judge."""
    for start in range(0, len(samples), BATCH):
        batch = {f"p{number}": sample for number, sample in enumerate(samples[start : start + BATCH], start)}
        prompts = {name: excerpt(sample.prompt, PROMPT_LIMIT) for name, sample in batch.items()}
        asked = "A coding agent had just written files. What does the user's next message, {}, do?"
        judged = Judge(scope, "taste").ask(
            prompts, {name: Question(asked.format(name), LABELS) for name in batch}
        )
        if judged.why_not and not start:
            raise NoAnswerError("error", judged.why_not)
        yield from (evolve(sample, label=judged.choices.get(name)) for name, sample in batch.items())


def truths(samples: Sequence[Sample], labels: Sequence[Label], path: Path) -> list[str]:
    """The person's label for each sample."""
    by_prompt = {label.prompt: label.label for label in labels}
    if None not in by_prompt and all(sample.prompt in by_prompt for sample in samples):
        found = [by_prompt[sample.prompt] for sample in samples]
    elif len(labels) == len(samples):
        found = [label.label for label in labels]
    else:
        raise MisuseError(
            f"{path} has {len(labels)} labels for {len(samples)} samples. Give each sample one."
        )
    found = [label.strip().lower() for label in found]
    if unknown := set(found) - LABELS.keys():
        raise MisuseError(f"{path}: {min(unknown)!r} is not one of {', '.join(LABELS)}.")
    return found


def scores(rated: Sequence[Sample], truth: Sequence[str]) -> Iterator[Score]:
    for label in LABELS:
        right = sum(sample.label == actual == label for sample, actual in zip(rated, truth, strict=True))
        predicted, support = sum(sample.label == label for sample in rated), truth.count(label)
        yield Score(
            label, right / predicted if predicted else None, right / support if support else None, support
        )
