"""Put one question to several models, and have a referee compare them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import click
from attrs import define, field
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from tezgah_core.advisors.consult.members import offers
from tezgah_core.advisors.consult.panel import Consultation, Opinion, Panel
from tezgah_core.advisors.consult.seating import Seating, Wishes, save_panel, seat
from tezgah_core.advisors.waiting import wait_for
from tezgah_core.cli import here
from tezgah_core.cli.asking import MisuseIsOne, paid_text, seconds_type
from tezgah_core.cli.output import json_option, print_json, printable, say, warn
from tezgah_core.sdk.errors import TezgahError

_ONE_OFF_FAILED, _NOTHING_SAVED, _SAVED_FAILED = 3, 4, 5
_CHOOSE = "Ask the user which of these to consult, then run `tezgah consult --use MEMBER,MEMBER`."


@click.command("consult", cls=MisuseIsOne)
@click.argument("question", required=False, callback=paid_text)
@click.option(
    "--use", metavar="MEMBERS", help="Save the panel: provider[:model] or cli:name[:model], with commas."
)
@click.option("--judge", metavar="MEMBER", help="The referee. It is saved when given with --use.")
@click.option("--no-referee", is_flag=True, help="Print only the answers.")
@click.option("--provider", help="Ask this provider's panel, this once.")
@click.option("--models", help="Ask these models, with commas, this once.")
@click.option("--online", is_flag=True, help="Let OpenRouter's models search the web, this once.")
@click.option("--timeout", type=seconds_type, default=120, show_default=True, help="Seconds for each answer.")
@json_option
def command(
    question: str | None, no_referee: bool, timeout: float, as_json: bool, online: bool, **choices: str | None
) -> None:
    """Put QUESTION (`-` reads stdin) to several models at once, and have a referee compare the answers.

    The question leaves the machine, redacted, for enabled providers only.

    \b
    Exits 0 if somebody answered, 1 on misuse, 2 if nobody can be asked, 3 if a
    one-off panel failed, 4 if no panel is saved, and 5 if the saved one failed.

    \b
    Example:
      tezgah consult --use openrouter,cli:codex "Should orders be one table or two?"
    """
    scope, wishes = here.scope(), Wishes(online=online, **choices)
    if question is None:
        if not wishes.use:
            raise TezgahError("give a question, or `-` to read it from stdin.")
        saved = [str(member) for member in save_panel(scope, wishes.use, wishes.judge)]
        print_json({"saved": saved}) if as_json else say(f"Saved the panel: {', '.join(saved)}")
        return
    seating, result = seat(scope, wishes), Consultation([])
    if seating.members:
        with _progress() as watcher:
            result = wait_for(
                Panel(scope, timeout, watcher).consult(seating, question, refereed=not no_referee)
            )
    code = _exit_code(seating, result)
    offered = [str(member) for member in offers(scope)] if code >= _NOTHING_SAVED else []
    skipped = [str(member) for member in seating.skipped]
    if as_json:
        print_json(
            {"answers": result.opinions, "referee": result.referee, "skipped": skipped, "offers": offered}
        )
    else:
        label = "offer" if code == _NOTHING_SAVED else "reoffer"
        offer_lines = [*(f"{label}: {name}" for name in offered), _CHOOSE] if offered else []
        say(
            "\n".join(
                (
                    *_report(result),
                    *(f"skipped: {name} (the caller's own model)" for name in skipped),
                    *offer_lines,
                )
            )
        )
    raise SystemExit(code)


def _exit_code(seating: Seating, result: Consultation) -> int:
    if not seating.members:
        return _NOTHING_SAVED
    return 0 if result.answered else _ONE_OFF_FAILED if seating.one_off else _SAVED_FAILED


def _report(result: Consultation) -> Iterator[str]:
    for opinion in result.opinions:
        yield f"## {opinion.member}\n\n{opinion.text or _failure(opinion)}\n"
    if referee := result.referee:
        verdict = referee.text or f"The panel is unjudged. {_failure(referee)}"
        yield f"## referee: {referee.member}\n\n{verdict}\n"
    if result.opinions:
        yield f"answered: {', '.join(opinion.member for opinion in result.answered) or 'nobody'}"
    if failed := [opinion for opinion in result.opinions if opinion.failure]:
        yield f"failed: {', '.join(f'{opinion.member} ({opinion.failure})' for opinion in failed)}"
        yield f"retry: {failed[0].advice}"


def _failure(opinion: Opinion) -> str:
    return f"No answer ({opinion.failure}): {opinion.detail}"


@define
class _Watcher:
    """A live row for each member on a terminal, and a line as each ends elsewhere."""

    rows: Progress
    tasks: dict[str, TaskID] = field(factory=dict)

    def began(self, name: str) -> None:
        self.tasks[name] = self.rows.add_task(printable(name), total=1)

    def ended(self, name: str, outcome: str) -> None:
        self.rows.update(self.tasks[name], completed=1, description=printable(f"{name}: {outcome}"))
        if self.rows.disable:
            warn(f"{name}: {outcome}")


@contextmanager
def _progress() -> Iterator[_Watcher]:
    console = Console(stderr=True)
    columns = (SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as rows:
        yield _Watcher(rows)
