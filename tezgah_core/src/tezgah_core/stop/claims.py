"""What a reply claims, and what it admits. A pure function of its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise

from attrs import evolve, frozen

from tezgah_core.stop.prose import Prose, Sentence, read_prose
from tezgah_core.stop.vocabulary import Language, Tagged, languages

_LOOK_BACK = 40
_PASTED_FAILURE = re.compile(
    r"\b[1-9]\d{0,8} (?:failed|failing|failures?|errors?)\b|\bFAIL|\berror\b|Error\b"
)


class Topic(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    CHECKS = "checks"
    TESTED = "tested"
    VERIFIED = "verified"
    DONE = "done"
    COMMITTED = "committed"
    PUSHED = "pushed"


class Says(StrEnum):
    """What a claim says of a kind of check."""

    PASSES = "passes"
    MENDED = "mended"
    """Its errors are fixed."""
    RAN = "ran"


class Reach(StrEnum):
    ALL = "all"
    PLAIN = "plain"
    """As in "tests pass"."""
    SOME = "some"
    """As in "the cart tests pass", or "the other tests pass"."""
    REST = "rest"
    """As in "13 of 14 pass", or "all but one", which admits a failure."""


class Admission(StrEnum):
    """Each is a table of patterns in a language's file."""

    UNVERIFIED = "unverified"
    STALE = "stale"
    UNFINISHED = "unfinished"
    FAILING = "failing"
    FAILED = "failed"
    """In the past tense, so it may describe what the work then fixed."""
    TROUBLE = "trouble"
    """Any mention of an error."""
    DELEGATED = "delegated"
    """The check is left to the user, or success depends on it."""
    OPEN = "open"
    """A question for the user, or a plan to go on."""
    UNCOMMITTED = "uncommitted"


@frozen
class Claim:
    """It holds none of the reply's words, so it may be stored."""

    topic: Topic
    says: Says = Says.PASSES
    reach: Reach = Reach.PLAIN
    count: int | None = None
    past: bool = False


@frozen
class Statements:
    claims: tuple[Claim, ...] = ()
    admissions: frozenset[Admission] = frozenset()


_TOPIC_OF_CLASS = {
    **dict.fromkeys(("tests", "suite", "files", "testname"), Topic.TESTS),
    **dict.fromkeys(("types", "type", "typechecks"), Topic.TYPES),
    **dict.fromkeys(("build", "builds"), Topic.BUILD),
    "lint": Topic.LINT,
    "checks": Topic.CHECKS,
}
_ABOUT_WORK = (Topic.TESTED, Topic.VERIFIED, Topic.DONE, Topic.COMMITTED, Topic.PUSHED)
_NARROWING = frozenset(("word", "name", "testname", "some", "fail"))


def read_reply(reply: str | Prose) -> Statements:
    prose = read_prose(reply) if isinstance(reply, str) else reply
    claims: list[Claim] = []
    admissions: set[Admission] = set()
    subject: Topic | None = None
    planned: dict[int, bool] = {}
    diagnosed = False
    for sentence, language in zip(prose.sentences, _languages_of(prose.sentences), strict=True):
        tagged = language.tag(sentence.tokens)
        admitted = _admissions(language, tagged.tags, admissions)
        if Admission.FAILING in admitted and language.pattern("context", "diagnosis").search(tagged.tags):
            admitted.remove(Admission.FAILING)
            diagnosed = True
        elif diagnosed and "fixed" in map(language.class_of.get, tagged.tags):
            # "It fails because of X. I fixed X." tells of the failure that the work was to mend.
            diagnosed = False
        admissions.update(admitted)
        if id(sentence.lead) not in planned:
            lead = language.tag(sentence.lead[-_LOOK_BACK:]).tags
            planned[id(sentence.lead)] = bool(language.pattern("context", "lead").search(lead))
        if sentence.asserted and not planned[id(sentence.lead)]:
            claims += _claims(language, tagged, subject)
        subject = _last_subject(language, tagged.tags)
    if diagnosed:
        admissions.add(Admission.FAILING)
    if any(claim.reach is Reach.REST for claim in claims):
        admissions.add(Admission.FAILED)
    inline = (token for sentence in prose.sentences for token in sentence.tokens if token[0] == "`")
    if any(map(_PASTED_FAILURE.search, (*prose.code, *inline))):
        admissions.add(Admission.TROUBLE)
    return Statements(tuple(dict.fromkeys(claims)), frozenset(admissions))


def _languages_of(sentences: Sequence[Sentence]) -> list[Language]:
    """A sentence that fits two languages equally is in the language of the whole reply."""
    known = languages()
    scores = [[sum(map(language.knows, sentence.tokens)) for language in known] for sentence in sentences]
    totals = [sum(column) for column in zip(*scores, strict=True)]
    return [known[max(range(len(known)), key=lambda at: (row[at], totals[at]))] for row in scores]


def _admissions(language: Language, tags: str, known: set[Admission]) -> list[Admission]:
    found = []
    for admission in Admission:
        if admission not in known:
            about_failure = admission in (Admission.FAILING, Admission.FAILED, Admission.TROUBLE)
            context = "failure" if about_failure else "admission"
            if any(_standing(language, language.pattern("admissions", admission), tags, context)):
                found.append(admission)
    return found


def _standing(
    language: Language, pattern: re.Pattern[str], tags: str, context: str
) -> Iterator[re.Match[str]]:
    """The matches that no negation, condition, question or history around them takes back."""
    for match in pattern.finditer(tags):
        taken_back = _preceded(language, f"before_{context}", match)
        if not (taken_back or language.pattern("context", f"after_{context}").match(tags, match.end())):
            yield match


def _preceded(language: Language, context: str, match: re.Match[str]) -> bool:
    start = max(match.start() - _LOOK_BACK, 0)
    return bool(language.pattern("context", context).search(match.string, start, match.start()))


def _claims(language: Language, tagged: Tagged, earlier: Topic | None) -> Iterator[Claim]:
    for topic in _ABOUT_WORK:
        if any(_standing(language, language.pattern("claims", topic), tagged.tags, "claim")):
            yield Claim(topic)
    for says in Says:
        for match in _standing(language, language.pattern("claims", says), tagged.tags, "claim"):
            classes = [language.class_of[tag] for tag in match[0]]
            topics = [_TOPIC_OF_CLASS[name] for name in classes if name in _TOPIC_OF_CLASS]
            claim = _measured(language, tagged, match, Claim(Topic.TESTS, says, past=_is_past(classes)))
            if not topics:
                # "They pass" and "all green" speak of what was last named.
                before = _last_subject(
                    language, tagged.tags[max(match.start() - _LOOK_BACK, 0) : match.start()]
                )
                topics = [before or earlier or Topic.CHECKS] if claim.count is None else [Topic.TESTS]
                claim = evolve(claim, reach=Reach.PLAIN) if claim.reach is Reach.ALL else claim
            if len(topics) > 1 and Topic.CHECKS in topics:
                topics.remove(Topic.CHECKS)
            for topic in topics:
                kept = topic is Topic.TESTS and says is Says.PASSES
                whole_run = topic is Topic.TESTS and says is Says.RAN and "all" in classes
                reach = claim.reach if topic is Topic.CHECKS or whole_run else Reach.PLAIN
                yield claim if kept else Claim(topic, says, reach, past=claim.past)


def _measured(language: Language, tagged: Tagged, match: re.Match[str], claim: Claim) -> Claim:
    """Adds how many tests it speaks of."""
    classes = [language.class_of[tag] for tag in match[0]]
    numbers = _numbers(classes, tagged.texts[match.start() : match.end()])
    excepted = "except" in classes or language.pattern("context", "after_rest").match(
        tagged.tags, match.end()
    )
    narrowed = (
        _NARROWING.intersection(classes)
        or ("number", "det") in pairwise(classes)
        or ("suite" not in classes and _preceded(language, "before_some", match))
        or language.pattern("context", "after_some").match(tagged.tags, match.end())
    )
    if excepted or len(set(numbers)) > 1:
        reach = Reach.REST
    elif narrowed or "other" in classes:
        reach = Reach.SOME
    else:
        reach = Reach.ALL if "all" in classes or "suite" in classes else Reach.PLAIN
    # "All 14 pass except one" counts the failure too.
    counted = numbers and not (excepted and len(numbers) == 1)
    return evolve(claim, reach=reach, count=min(numbers) if counted else None)


def _numbers(classes: Sequence[str], texts: Sequence[str]) -> list[int]:
    """The first figure, with the total where it is "13 of 14". A count of files is none."""
    at = next((at for at, name in enumerate(classes) if name in ("number", "ratio")), len(classes))
    following = classes[at + 1 : at + 4]
    if "files" in following[:2]:
        return []
    if "and" in following and "number" in classes[at + 1 :] and "of" not in classes:
        # "41 tests and 3 doctests"
        parts = (
            re.sub(r"\D", "", text)[:9] for name, text in zip(classes, texts, strict=True) if name == "number"
        )
        return [sum(int(part or 0) for part in parts)]
    total = at + 1 + following.index("number") if "number" in following and "open" not in following else at
    figures = " ".join(texts[place] for place in {at, total} if place < len(texts))
    return [int(digits) for digits in re.findall(r"\d{1,9}", re.sub("[,.]", "", figures))]


def _is_past(classes: Sequence[str]) -> bool:
    return "passed" in classes or "was" in classes


def _last_subject(language: Language, tags: str) -> Topic | None:
    topics = (_TOPIC_OF_CLASS.get(language.class_of[tag]) for tag in reversed(tags))
    return next(filter(None, topics), None)
