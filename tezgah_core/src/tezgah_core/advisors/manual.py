"""Finds the page of the installed manual that answers a question, in English or Turkish."""

from __future__ import annotations

import json
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from tezgah_core.advisors.judge import Judge, Question
from tezgah_core.sdk.codec import structure
from tezgah_core.settings.bundled import bundled
from tezgah_core.settings.files import read_text
from tezgah_core.settings.ranking import scores, words
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off

_RANKED = 3
_TITLE_WEIGHT = 0.5
_NO_PAGE = "none"
# Turkish adds suffixes without end, and the first letters of a word stand in well for its stem.
_STEM_LETTERS = 5


@frozen
class Page:
    """`path` is under docs/. `answers` are the topics that it covers, and `sources` the code behind it."""

    path: str
    title: str
    audience: str
    answers: tuple[str, ...]
    sources: tuple[str, ...]
    title_tr: str
    answers_tr: tuple[str, ...]

    @property
    def file(self) -> Path:
        return bundled("docs") / self.path


@frozen
class Index:
    """A question's `common_words` say nothing of its topic."""

    pages: tuple[Page, ...]
    common_words: str


def load_index() -> Index:
    return structure(json.loads((bundled("docs") / "index.json").read_bytes()), Index)


def find_pages(scope: Scope, question: str) -> list[Page]:
    """Pages whose entry has every word; else the judge's choice; with no judge, the closest by BM25."""
    index = load_index()
    common = set(_plain_words(index.common_words))
    asked = [word for word in _plain_words(question) if word not in common] or _plain_words(question)
    ranked = _ranked(index.pages, asked)
    if exact := [page for page in ranked if set(asked) <= set(_plain_words(_entry(page)))]:
        return exact
    if asked and not is_off(scope, "docs-judge"):
        options = {page.path: f"{page.title}: {'; '.join(page.answers)}" for page in index.pages}
        choice = Question("Which page answers the question?", {**options, _NO_PAGE: "no page does"})
        if chosen := Judge(scope, "docs").ask({"question": question}, {"page": choice}).choices.get("page"):
            return [page for page in index.pages if page.path == chosen]
    return ranked[:_RANKED]


def _entry(page: Page) -> str:
    return " ".join((page.path, page.title, page.title_tr, *page.answers, *page.answers_tr, *page.sources))


def _ranked(pages: Sequence[Page], asked: Sequence[str]) -> list[Page]:
    """A page scores for its title, its entry, the best line of that, and its text.

    Each is ranked apart: BM25 gives no weight to a word that most documents have, as whole pages do.
    """
    question = f"{' '.join(asked)} {_stems(' '.join(asked))}"
    topics = [[*page.answers, *map(_stems, page.answers_tr)] for page in pages]
    titles = [f"{page.path} {page.title} {_stems(page.title_tr)}" for page in pages]
    views = (
        (_TITLE_WEIGHT, list(enumerate(titles))),
        (1, [(at, " ".join((titles[at], *lines))) for at, lines in enumerate(topics)]),
        (1, [(at, line) for at, lines in enumerate(topics) for line in lines]),
        (1, [(at, read_text(page.file)) for at, page in enumerate(pages)]),
    )
    total: dict[int, float] = defaultdict(float)
    for weight, texts in views:
        found = scores(question, [[text] for _, text in texts])
        for at, best in {texts[row][0]: score for row, score in reversed(found.items())}.items():
            total[at] += weight * best
    return [pages[at] for at in sorted(total, key=lambda at: -total[at])]


def _stems(text: str) -> str:
    # The frame keeps them apart from English words, and from the English stemmer.
    return " ".join(f"0{word[:_STEM_LETTERS]}0" for word in _plain_words(text))


def _plain_words(text: str) -> list[str]:
    """As typed on a keyboard with no Turkish letters."""
    return [
        unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word for word in words(text)
    ]
