"""Loads the files in `languages/`, and turns a sentence into one letter for each word's class.

A language's patterns are regular expressions over those letters. Every repetition in them is bounded, so
reading takes linear time. docs/evidence.md explains the format.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from attrs import define, field, frozen

from tezgah_core.sdk.codec import structure
from tezgah_core.stop.prose import fold

_MARKS = {
    "comma": ",",
    "but": ";",
    "colon": ": | = - -- — – → -> =>",
    "open": "(",
    "close": ")",
    "question": "?",
    "tick": "✅ ✓ ✔ ☑ 🟢 [x]",
    "cross": "❌ ✗ ✘ 🔴",
    "caution": "⚠",
    "all": "100% %100",
    "no": "0",
}
_CLASS_OF_MARK = {mark: name for name, marks in _MARKS.items() for mark in marks.split()} | {"[ ]": "box"}
_BUILT_IN = (*_MARKS, "box", "word", "name", "testname", "number", "ratio", "hash")
_COMMAND_CLASSES = ("lint", "types", "build", "tests", "checks")
_TEST_NAME = re.compile(
    r"(?:^|[\s/_.:])(?:[Tt]ests?|[Ss]pecs?)[/_.]|^[Tt]est[A-Z]|(?:[a-z]Tests?|_test|_spec)\b"
)
_NARROWS = re.compile(r"\s(?:-k|-t|-run|-p|--filter|--tests|-Dtest)\b|\s[\w./]{0,200}\w[./]\w")
_REMOTE_BRANCH = re.compile(r"`?origin/[\w./-]+`?")
_IDENTIFIER = re.compile(r"[a-z_]+")
_WORDS_CACHED = 20_000


@frozen
class LanguageFile:
    version: int
    names: tuple[str, ...]
    common: str
    openers: str
    sign_offs: str
    words: dict[str, str]
    phrases: dict[str, str]
    claims: dict[str, tuple[str, ...]]
    admissions: dict[str, tuple[str, ...]]
    context: dict[str, tuple[str, ...]]
    letters: str = ""


@frozen
class Tagged:
    """`tags` has one letter for each of `texts`."""

    tags: str
    texts: tuple[str, ...]


@define
class _Node:
    tag: str = ""
    following: dict[str, _Node] = field(factory=dict)


class Language:
    def __init__(self, file: LanguageFile) -> None:
        self.file = file
        names = dict.fromkeys((*_BUILT_IN, *file.words))
        self._letter = {name: chr(0x100 + at) for at, name in enumerate(names)}
        self.class_of = {letter: name for name, letter in self._letter.items()}
        self.common = frozenset(fold(file.common).split())
        self._root = _Node()
        self._spellings: set[str] = set()
        for name, entries in file.words.items():
            for entry in entries_of(entries):
                node = self._root
                for spelling in entry:
                    node = node.following.setdefault(spelling, _Node())
                node.tag = self._letter[name]
                self._spellings.update(entry)
        self._look_up = lru_cache(_WORDS_CACHED)(self._read_token)
        self.pattern = cache(self._compile)

    def knows(self, token: str) -> bool:
        """Whether the token speaks for a sentence being in this language."""
        return self._look_up(token)[2]

    def tag(self, tokens: Sequence[str]) -> Tagged:
        """The longest entry wins, so "no longer" is not "no"."""
        read = [self._look_up(token) for token in tokens]
        tags, texts, at = [], [], 0
        while at < len(read):
            tag, end = read[at][0], at + 1
            nodes, reach = [self._root], at
            while nodes and reach < len(read):
                nodes = [
                    node.following[key] for node in nodes for key in read[reach][1] if key in node.following
                ]
                reach += 1
                if found := next((node.tag for node in nodes if node.tag), ""):
                    tag, end = found, reach
            tags.append(tag)
            texts.append(" ".join(tokens[at:end]))
            at = end
        return Tagged("".join(tags), tuple(texts))

    def _compile(self, table: str, name: str) -> re.Pattern[str]:
        patterns = getattr(self.file, table).get(name) or ("(?!)",)
        return re.compile("|".join(f"(?:{self._expanded(pattern)})" for pattern in patterns))

    def _expanded(self, pattern: str) -> str:
        def spelled(found: re.Match[str]) -> str:
            return self._letter.get(found[0]) or f"(?:{self._expanded(self.file.phrases[found[0]])})"

        return "".join(_IDENTIFIER.sub(spelled, pattern).split())

    def _read_token(self, token: str) -> tuple[str, tuple[str, ...], bool]:
        """Its class by shape alone, the vocabulary's spellings that fit it, and whether it is known."""
        token = "origin" if _REMOTE_BRANCH.fullmatch(token) else token
        word = fold(token)[:60]
        shape = self._shape(token)
        if shape != "word":
            return self._letter[shape], (word,), False
        stems = [f"{word[:size]}*" for size in range(len(word), 2, -1)]
        starts = [key for key in (word, *stems) if key in self._spellings]
        ends = [key for at in range(1, len(word)) if (key := f"*{word[at:]}") in self._spellings]
        known = bool(starts) or word in self.common or any(letter in token for letter in self.file.letters)
        return self._letter[shape], (*starts, *ends), known

    def _shape(self, token: str) -> str:
        if token.lower() in _CLASS_OF_MARK:
            return _CLASS_OF_MARK[token.lower()]
        if token[0] == "`":
            return self._code_class(token.strip("`"))
        bare = re.split("['’]", token)[0]
        if re.fullmatch(r"\d{1,9} ?/ ?\d{1,9}", bare):
            return "ratio"
        if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[\da-f]{7,40}", bare[:41]):
            return "hash"
        if re.fullmatch(r"\d{1,3}(?:[,.]?\d{3}){0,2}", bare):
            return "number"
        if bare[:1].isalnum() and _TEST_NAME.search(bare):
            return "testname"
        return "word" if bare.isalnum() and not bare[0].isdigit() else "name"

    def _code_class(self, code: str) -> str:
        """`npm run lint` stands for the linter, and `pytest tests/test_cart.py` for some of the tests."""
        words = [word.rpartition("/")[2] for word in re.split(r"[\s:]+", code) if word and word[0] != "-"]
        plain = [word for word in words[:6] if re.fullmatch(r"[a-z][a-z\d-]*", word)]
        classes = {self.class_of[tag] for tag in self.tag(" ".join(plain).replace("-", " ").split()).tags}
        named = next((name for name in _COMMAND_CLASSES if name in classes), None)
        if named and not classes & {"pass", "passed", "fail", "failed"}:
            return "testname" if named == "tests" and _NARROWS.search(code) else named
        if _TEST_NAME.search(code):
            return "testname"
        return "hash" if code.isalnum() and self._shape(code) == "hash" else "name"


def entries_of(text: str) -> list[tuple[str, ...]]:
    """A comma-separated list of words and phrases, each as its folded words."""
    return [words for entry in fold(text).split(",") if (words := tuple(entry.split()))]


@cache
def languages() -> tuple[Language, ...]:
    paths = sorted(Path(__file__).with_name("languages").glob("*.toml"))
    return tuple(Language(structure(tomllib.loads(path.read_text("utf-8")), LanguageFile)) for path in paths)
