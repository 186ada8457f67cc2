"""Sorts a program's arguments into subcommands, flags and operands, as the program itself would."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import frozen

from tezgah_core.sdk.effects import Run
from tezgah_core.shell.grammars import Grammar, Option, grammar
from tezgah_core.shell.tables import family

Flag = tuple[str, str]


@frozen
class Options:
    """`git commit -nm wip` has the path `("commit",)` and the flags `--no-verify` and `--message`.

    Flags are in order, each under its long name, with "" where it has no value. `after_dashes` is the end
    of `operands` that followed `--`, or None without one.
    """

    path: tuple[str, ...]
    flags: tuple[Flag, ...]
    operands: tuple[str, ...]
    after_dashes: tuple[str, ...] | None = None

    @property
    def subcommand(self) -> str:
        return " ".join(self.path)

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.flags)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.flags if name in names]

    def value(self, *names: str) -> str | None:
        """The last one given."""
        found = self.values(*names)
        return found[-1] if found else None


def parse(run: Run) -> Options:
    return parse_words(family(run.program), run.arguments)


def parse_words(program: str, arguments: Sequence[str]) -> Options:
    rules = grammar(program)
    path: list[str] = []
    flags: list[Flag] = []
    operands: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            rest = tuple(words)
            return Options(tuple(path), tuple(flags), (*operands, *rest), rest)
        if len(word) > 1 and (word[0] == "-" or (word[0] == "+" and "plus" in rules.traits)):
            flags += _flags(word, words, rules)
        elif "command" in rules.traits and not operands:
            path.append(word)
            rules = grammar(program, *path)
        else:
            operands.append(word)
            if "rest" in rules.traits or (len(operands) == 2 and "target" in rules.traits):
                operands += words
    return Options(tuple(path), tuple(flags), tuple(operands))


def _flags(word: str, following: Iterator[str], rules: Grammar) -> list[Flag]:
    typed, equals, value = word.partition("=")
    if "words" in rules.traits:
        typed = "-" + typed.lstrip("-")
    elif word[1] != "-" and word[0] != "+" and (len(typed) == 2 or typed not in rules.options):
        return _bundle(word, following, rules)
    option = rules.long(typed)
    return [(option.name, value)] if equals else [_with_value(option, following)]


def _bundle(word: str, following: Iterator[str], rules: Grammar) -> list[Flag]:
    flags: list[Flag] = []
    for at in range(1, len(word)):
        option = rules.options.get("-" + word[at]) or Option("-" + word[at])
        if (option.values or option.attached) and at + 1 < len(word):
            value = word[at + 1 :]
            return [*flags, (option.name, value.removeprefix("=") if "shared" in rules.traits else value)]
        flags.append(_with_value(option, following))
    return flags


def _with_value(option: Option, following: Iterator[str]) -> Flag:
    if option.values == 1:
        return option.name, next(following, "")
    return option.name, " ".join(islice(following, option.values))
