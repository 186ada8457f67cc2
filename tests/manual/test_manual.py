"""The manual is current, its links lead somewhere, its examples run, and `tezgah docs` finds its pages."""

import re
from pathlib import Path

import click
import pytest

from tests.manual.generate import generated
from tests.support.machine import PROJECT
from tezgah_core.advisors.manual import find_pages, load_index
from tezgah_core.cli.main import tezgah

PAGES = sorted((*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")))
RUNNABLE = "getting-started gate evidence status-line configuration research shell-reader".split()


def test_generated_parts_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run: python -m tests.manual.generate"


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_examples_run(machine, name):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (PROJECT / f"docs/{name}.md").read_text(encoding="utf-8"))
    assert blocks
    done = machine.run("sh", "-ec", "".join(blocks))
    assert done.returncode == 0, done.stderr


def commands_under(group):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (command := group.get_command(context, name))
        yield from commands_under(command) if isinstance(command, click.Group) else ()


def test_every_command_has_an_example():
    assert [command.name for command in commands_under(tezgah) if "Example:" not in command.help] == []


def test_the_index_has_every_page():
    assert {page.path for page in load_index().pages} == {page.name for page in PROJECT.glob("docs/*.md")}


def test_docs_puts_the_right_page_first(machine):
    files = sorted(Path(__file__).parent.glob("questions*.tsv"))
    rows = [line.split("\t") for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    found = {question: [page.path for page in find_pages(machine.scope(), question)] for question, _ in rows}
    wrong = [f"{question}: {found[question]}" for question, page in rows if found[question][:1] != [page]]
    assert len(wrong) <= len(rows) // 10, "\n".join(wrong)
