"""Hold agents to one plan's phase and paths."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.sdk.codec import unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.switches import off_because
from tezgah_core.workspace import steering
from tezgah_core.workspace.plans import Phase
from tezgah_core.workspace.task import recorded_task

_PHASES = click.Choice([phase.value for phase in Phase], case_sensitive=False)
_any_path = click.option("--any-path", is_flag=True, help="Let it write anywhere in the repository.")


@click.group("task")
def command() -> None:
    """Hold agents to one plan's phase and paths.

    Starting, widening and ending a task are the user's. An agent may only narrow it.

    \b
    Example:
      tezgah task status
    """


@command.command()
@click.argument("plan")
@click.option("--phase", type=_PHASES, default=Phase.DISCOVERY.value, show_default=True)
@click.option("--allow", multiple=True, metavar="GLOB", help="Replace the plan's paths. Can be repeated.")
@_any_path
def start(plan: str, phase: str, allow: tuple[str, ...], any_path: bool) -> None:
    """Make a plan this worktree's task. In discovery nothing may be written.

    \b
    Example:
      tezgah task start 1 --phase implementation --allow 'src/**' --allow 'tests/**'
    """
    steering.start_task(here.scope(), plan, Phase(phase), allow, any_path=any_path)
    _show()


@command.command("phase")
@click.argument("phase", type=_PHASES)
@_any_path
def set_phase(phase: str, any_path: bool) -> None:
    """Move the task to another phase.

    \b
    Example:
      tezgah task phase implementation
    """
    steering.set_phase(here.scope(), Phase(phase), any_path=any_path)
    _show()


@command.command()
@click.argument("globs", nargs=-1, required=True)
def allow(globs: tuple[str, ...]) -> None:
    """Replace the paths that the task may write. Quote them, so that the shell leaves them alone.

    \b
    Example:
      tezgah task allow 'src/cart/**' tests/test_cart.py
    """
    steering.set_allowed(here.scope(), globs)
    _show()


@command.command()
def stop() -> None:
    """End the task. Its plan stays open.

    \b
    Example:
      tezgah task stop
    """
    task = steering.stop_task(here.scope())
    say(f"Task {task.id} is stopped." if task else "No task is active.")


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Show the task, its phase and its paths. Exits 1 if its plan cannot be read.

    \b
    Example:
      tezgah task status --json
    """
    if not as_json:
        _show()
        return
    task = recorded_task(here.scope())
    print_json({"active": task is not None, **(unstructure(task) or {})})
    if task and task.problem:
        raise TezgahError(task.terms)


def _show() -> None:
    scope = here.scope()
    task = recorded_task(scope)
    if task and task.problem:
        raise TezgahError(task.terms)
    say(f"{task.terms}\n{task.title}: {task.path}" if task else "No task is active.")
    if task and (cause := off_because(scope, "task") or off_because(scope, "pretooluse")):
        warn(f"It is not enforced, because of {cause}.")
    elif task and not scope.governed:
        warn("It is not enforced, because this folder is outside the roots.")
