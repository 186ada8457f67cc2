"""Keep the mistakes that sessions in this repository must not repeat."""

from __future__ import annotations

import sys

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.gate.untrusted import memory_key
from tezgah_core.workspace.lessons import add_lesson, lessons_problem, read_lessons, remove_lesson
from tezgah_core.workspace.store import distrust


@click.group("lesson")
def command() -> None:
    """Keep the mistakes that sessions in this repository must not repeat.

    A session starts with the latest five, and gets an older one with a prompt that it bears on.

    \b
    Example:
      tezgah lesson list
    """


@command.command()
@click.argument("text", nargs=-1, required=True)
def add(text: tuple[str, ...]) -> None:
    """Record a lesson: the rule first, then the incident.

    \b
    Example:
      tezgah lesson add "Keep prices in cents - floats broke the March invoices"
    """
    visit = here.visit(dry=True)
    read_this_turn = (visit.recall(memory_key(visit)) or "").startswith(f"{visit.origin.turn} ")
    untrusted = read_this_turn and not sys.stdin.isatty()
    lesson = add_lesson(visit.scope, " ".join(text), untrusted=untrusted)
    say(f"Added lesson {lesson.number}: {lesson.text}")


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the lessons, oldest first.

    \b
    Example:
      tezgah lesson list --json
    """
    scope = here.scope()
    lessons = read_lessons(scope)
    if problem := distrust(scope) or lessons_problem(scope):
        warn(problem)
    if as_json:
        print_json(lessons)
    elif lessons:
        print_table(("number", "lesson"), ((lesson.number, lesson.text) for lesson in lessons))
    else:
        say('No lessons yet. Add one with `tezgah lesson add "RULE - incident"`.')


@command.command()
@click.argument("number", type=int)
def remove(number: int) -> None:
    """Remove a lesson by its number in the list. The workspace's history keeps it.

    \b
    Example:
      tezgah lesson remove 3
    """
    say(f"Removed lesson {number}: {remove_lesson(here.scope(), number).text}")
