"""Undo the last call that changed this worktree, a turn, a session, or all since a checkpoint."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, printable, say, warn, yes_option
from tezgah_core.evidence.checkpoints.history import History
from tezgah_core.evidence.checkpoints.named import inside
from tezgah_core.evidence.checkpoints.plans import Fate, Item, Plan, Planner
from tezgah_core.evidence.checkpoints.restore import roll_back
from tezgah_core.evidence.redaction import redact
from tezgah_core.sdk.errors import TezgahError

_VERBS = {Fate.RESTORE: "restore", Fate.REMOVE: "remove", Fate.LEAVE: "leave", Fate.REFUSE: "cannot restore"}


@click.command("rollback")
@click.argument("words", metavar="[ID] [PATH]...", nargs=-1)
@click.option("--turn", is_flag=True, help="Undo the last turn that changed files.")
@click.option("--session", is_flag=True, help="Undo all that the last session changed.")
@click.option("--force", is_flag=True, help="Also undo what you or another session changed.")
@click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")
@yes_option
@json_option
def command(
    words: tuple[str, ...], turn: bool, session: bool, force: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Undo the last call that changed this worktree, a turn, a session, or all since checkpoint ID.

    It restores bytes, modes and links, and removes what was created. It moves no ref. A rollback is itself a
    change, so a second one undoes the first. Write ./12 for a path that looks like an ID.

    \b
    Example:
      tezgah rollback --dry-run
      tezgah rollback --turn --yes
      tezgah rollback 12 src/cart.py
    """
    checkpoint = int(words[0]) if words and words[0].isdecimal() else None
    if turn + session + (checkpoint is not None) > 1:
        raise click.UsageError("Give only one of ID, --turn and --session.")
    history = History.of(here.visit(dry=True))
    for notice in history.visit.notices:
        warn(notice)
    planner = Planner(history, _wanted(history.visit.root, words[checkpoint is not None :]), force)
    if checkpoint is not None:
        plan: Plan | None = planner.back_to(checkpoint)
    else:
        plan = planner.last_turn() if turn else planner.whole_session() if session else planner.last_call()
    _require_known(history, planner.paths)
    plan = plan or Plan("nothing", history.now.id, float("inf"), [])
    items, undo = plan.items, None
    old_head = history.moved_head(plan.since)
    if not as_json:
        _show(plan, old_head)
    if not dry_run and any(item.acts for item in items):
        _confirm(yes)
        restored = roll_back(here.visit(), plan)
        items, undo = restored.items, restored.undo
    if as_json:
        paths = [{"path": _name(item), "action": item.fate, "reason": item.reason} for item in items]
        print_json(
            {"undoes": plan.title, "base": plan.base, "paths": paths, "old_head": old_head, "undo": undo}
        )
    elif undo:
        _list([item for item, planned in zip(items, plan.items, strict=True) if item != planned])
        say(f"Done. To undo this rollback: tezgah rollback {undo}")
    elif items and not dry_run:
        say("Nothing was changed.")
    if not dry_run and (refused := [_name(item) for item in items if item.fate is Fate.REFUSE]):
        raise TezgahError(f"not restored: {', '.join(refused[:20])}{' and more' * (len(refused) > 20)}")


def _wanted(root: Path, words: tuple[str, ...]) -> list[bytes]:
    names = []
    for word in words:
        if not (found := inside(root, [Path(word).absolute()])):
            raise TezgahError(f"{word} is not a path of the worktree {root}.")
        names += found
    return names


def _require_known(history: History, names: Sequence[bytes]) -> None:
    for name in names:
        if not (os.path.lexists(history.visit.root / os.fsdecode(name)) or history.store.history(name, 0)):
            raise TezgahError(f"{os.fsdecode(name)} is not in the worktree, nor in any checkpoint of it.")


def _show(plan: Plan, old_head: str | None) -> None:
    if plan.items:
        say(f"Undoing {printable(plan.title)}, back to checkpoint {plan.base}:")
        _list(plan.items)
    else:
        say("Nothing to undo.")
    if old_head:
        say(f"HEAD was at {old_head} then. No ref is moved; `git reset {old_head[:12]}` would move it back.")


def _list(items: list[Item]) -> None:
    for item in items:
        reason = f": {item.reason}" if item.reason else ""
        click.echo(printable(f"  {_VERBS[item.fate]:7} {_name(item)}{reason}"))


def _name(item: Item) -> str:
    is_folder = (item.target if item.target.exists else item.current).is_folder
    return redact(os.fsdecode(item.path or b".")) + "/" * is_folder


def _confirm(yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise TezgahError("nothing was changed. Add --yes to roll back without a terminal to ask on.")
    click.confirm("Roll back?", abort=True, err=True)
