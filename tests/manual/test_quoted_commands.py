"""Every `tezgah` command that a rule, subagent, skill or page quotes is one that the command line takes."""

import itertools
import re
import shlex

import click
import pytest

from tests.support.machine import PROJECT
from tezgah_core.cli.main import tezgah

PATTERNS = ("README.md", "docs/**/*.md", "skills/**/*.md", "tezgah_core/src/tezgah_core/contract/*/*.md")
PAGES = sorted(page for pattern in PATTERNS for page in PROJECT.glob(pattern))
PLACEHOLDER = re.compile(r"[A-Z][A-Z_-]*(\.\.\.|…)?|<.*>|\$.*")
OUTPUT_FENCES = ("text", "json", "toml", "python", "yaml", "markdown", "diff")


def quoted_commands(text):
    for position, part in enumerate(re.split(r"(?m)^[ \t]*```", text)):
        if position % 2 == 0:
            yield from (
                " ".join(span.split()) for span in part.split("`")[1::2] if re.match(r"tezgah [^(]", span)
            )
        else:
            start = r"\$ " if part.startswith((*OUTPUT_FENCES, "console")) else r"(?:\$ )?"
            yield from re.findall(rf"(?m)(?:^[ \t]*{start}|&& |\| )(tezgah .*)", part.replace("\\\n", " "))


def spellings(command):
    """`a|b` stands for both, and brackets for something optional."""
    words = shlex.split(command.replace("\\|", "|"), comments=True)[1:]
    words = itertools.takewhile(lambda word: not re.fullmatch(r"[|&;<]+|\d?>.*|<<.*", word), words)
    kept = [word.strip("[]") for word in words if word not in ("...", "…")]
    return itertools.product(*(word.split("|") if " " not in word else [word] for word in kept))


def fault(words):
    """A text may leave out what the user has to fill in, but may give nothing that is not taken."""
    command, context, words = tezgah, click.Context(tezgah), list(words)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        if PLACEHOLDER.fullmatch(words[0]):
            return None
        found = command.get_command(context, words[0])
        if found is None:
            return None if command.params and command.invoke_without_command else f"no {words[0]}"
        command, context, words = found, click.Context(found, context), words[1:]
    try:
        values, extra, _ = command.make_parser(context).parse_args(words)
    except click.BadOptionUsage as error:
        return None if "requires" in error.message else error.message
    for parameter in command.params:
        value = values.get(parameter.name)
        given = value if isinstance(value, list | tuple) else [value]
        for word in (word for word in given if isinstance(word, str) and not PLACEHOLDER.fullmatch(word)):
            if isinstance(parameter.type, click.Choice):
                parameter.type.convert(word, parameter, context)
    return f"unexpected {extra}" if extra and not context.allow_extra_args else None


def faults(text):
    for command in quoted_commands(text):
        try:
            problem = next(filter(None, map(fault, spellings(command))), None)
        except (click.ClickException, ValueError) as error:
            problem = str(error)
        if problem:
            yield f"{command}: {problem}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_each_quoted_command_parses(page):
    assert list(faults(page.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "text",
    [
        "`tezgah plans`",
        "`tezgah plan add|drop`",
        "`tezgah plan list --every`",
        "`tezgah pony medium`",
        "`tezgah task stop 1`",
        "```sh\ntezgah task start 1 \\\n  --phase soon\n```",
    ],
)
def test_a_wrong_command_is_caught(text):
    assert len(list(faults(text))) == 1
