"""Refuses a way around a check: bypassed hooks, a swallowed failure, a newly skipped test."""

from __future__ import annotations

from tezgah_core.gate.bypasses.hooks import hook_bypasses
from tezgah_core.gate.bypasses.skips import skipped_test
from tezgah_core.gate.bypasses.swallowing import swallowed_checks
from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    for found in swallowed_checks(case):
        return deny(f"{found}. Let its exit status through; to shorten its output, pipe it to `tail`.")
    for found in () if case.reading.read_only else hook_bypasses(case):
        return deny(f"{found}. Let the hooks run and fix what they report, or tell the user why they fail.")
    if file := skipped_test(case):
        return deny(
            f"this newly skips or focuses a test in {file}. Fix the code or the test, "
            "or tell the user that it fails."
        )
    return None


RULE = Rule("shortcut", "bypassing git hooks, swallowing a failure, newly skipping a test", check, "verify")
