"""The reply's shape and language. Pure."""

from __future__ import annotations

from enum import StrEnum
from functools import cache

from tezgah_core.stop.prose import Prose, Sentence, fold
from tezgah_core.stop.vocabulary import Language, entries_of, languages

_LIST_ITEMS = 5
_SIGN_OFF_OFFSET = 3
_FEWEST_WORDS = 8
_FOREIGN_WORDS = 25
_OWN_SHARE = 0.06
_PLAIN_SHARE = 0.2


class Flaw(StrEnum):
    OPENER = "placating opener"
    SIGN_OFF = "stock sign-off"
    LONG_LIST = "long list"
    LANGUAGE = "reply language"


def shape_flaws(prose: Prose) -> list[Flaw]:
    found = {
        Flaw.OPENER: bool(prose.sentences) and _placates(prose.sentences[0]),
        Flaw.SIGN_OFF: bool(prose.sentences) and _signs_off(prose.sentences[-1]),
        Flaw.LONG_LIST: prose.longest_list > _LIST_ITEMS,
    }
    return [flaw for flaw, present in found.items() if present]


def in_another_language(prose: Prose, wanted: str) -> bool:
    """Only when that is plain. A language with no file is known only by what it is not."""
    tokens = (token for sentence in prose.sentences if sentence.asserted for token in sentence.tokens)
    words = [token for token in tokens if token.replace("'", "").isalpha()]
    name = fold(wanted).strip().replace("_", "-").partition("-")[0]
    own = next((language for language in languages() if name in map(fold, language.file.names)), None)
    if len(words) < _FEWEST_WORDS or (own and _share(own, words) >= _OWN_SHARE):
        return False
    if own and len(words) >= _FOREIGN_WORDS and sum(map(own.knows, words)) < _PLAIN_SHARE * len(words):
        return True
    # German shares ö and ü with Turkish, so for a language with no file only whole words count.
    return any(_share(other, words, by_letters=bool(own)) >= _PLAIN_SHARE for other in languages())


def _share(language: Language, words: list[str], *, by_letters: bool = True) -> float:
    letters = frozenset(language.file.letters if by_letters else "")
    return sum(fold(word) in language.common or not letters.isdisjoint(word) for word in words) / len(words)


def _placates(first: Sentence) -> bool:
    words = tuple(map(fold, first.tokens[:10]))
    # One word is an opener only by itself: "Sure enough, it leaks" is an answer.
    return first.asserted and any(
        words[: len(opener)] == opener and (len(opener) > 1 or not "".join(words[1:2]).isalpha())
        for opener in _phrases("openers")
    )


def _signs_off(last: Sentence) -> bool:
    words = tuple(map(fold, last.tokens[:20]))
    starts = range(_SIGN_OFF_OFFSET)
    return last.asserted and any(
        words[at : at + len(end)] == end for end in _phrases("sign_offs") for at in starts
    )


@cache
def _phrases(key: str) -> list[tuple[str, ...]]:
    return [entry for language in languages() for entry in entries_of(getattr(language.file, key))]
