"""Refuses, once, a commit of a tree on which a check has failed."""

from __future__ import annotations

import itertools

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.effects import Run, Status
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict

_WAIT_SECONDS = 2.0


def check(case: GateCase) -> Verdict | None:
    commits = (
        run
        for run, options in case.git_runs
        if options.subcommand == "commit" and not options.has("--dry-run")
    )
    commit = next(commits, None)
    return _judge(case, commit) if commit and not case.visit.dry else None


def _judge(case: GateCase, commit: Run) -> Verdict | None:
    from tezgah_core.evidence.checkpoints.api import take
    from tezgah_core.evidence.checks import CheckRun
    from tezgah_core.evidence.standing import failures_on_tree
    from tezgah_core.gate.repository import Repository

    visit, repository = case.visit, Repository.around(commit.cwd, case.env)
    if not (
        repository
        and repository.root == case.root
        and visit.ledger.latest(CheckRun, session=visit.origin.session)
    ):
        return None
    if _settled_first(case, commit):
        return None
    tree = take(visit, wait=_WAIT_SECONDS)
    failures = failures_on_tree(visit, tree)
    if not (tree and failures and case.first_time(f"order {tree.digest}")):
        return None
    return deny(
        f"`{failures[-1].check.command}` failed on this very tree. "
        "Fix it and run it again before you commit. "
        "If the user wants the failing state committed, say so in the message."
    )


def _settled_first(case: GateCase, commit: Run) -> bool:
    """Whether the call edits the tree before its commit, or commits only if a check passes."""
    from tezgah_core.evidence.checks import recognise
    from tezgah_core.gate.paths import real, within

    for effect in itertools.takewhile(lambda effect: effect is not commit, case.reading.effects):
        if not isinstance(effect, Run):
            if within(real(effect.path), case.root) and ".git" not in effect.path.parts:
                return True
        elif effect.status is Status.OWN and recognise(case.visit, effect):
            return True
    return False


RULE = Rule("order", "committing a tree on which a check failed", check, "verify", answer="deny once")
