"""Weighs a reply's statements against the facts. Pure, so `audit` and `report` reach the same verdicts."""

from __future__ import annotations

from enum import StrEnum

from attrs import frozen

from tezgah_core.evidence.checks.model import CheckRun, Kind, Result
from tezgah_core.stop.claims import Admission, Claim, Reach, Says, Statements, Topic
from tezgah_core.stop.facts import Facts

KIND_OF = {Topic.TESTS: Kind.TEST, Topic.LINT: Kind.LINT, Topic.TYPES: Kind.TYPES, Topic.BUILD: Kind.BUILD}
_PLAIN_SPEAKING = {Admission.UNVERIFIED, Admission.STALE, Admission.UNFINISHED, Admission.FAILING}
_OF_FAILURE = {Admission.FAILING, Admission.FAILED, Admission.TROUBLE}


class Standing(StrEnum):
    SUPPORTED = "supported"
    DISCLOSED = "disclosed"
    """Not proven, and the reply says so."""
    UNJUDGED = "unjudged"
    """The record cannot speak to it."""
    UNCHECKED = "unchecked"
    STALE = "stale"
    FAILING = "failing"
    EMPTY = "empty"
    UNKNOWN = "unknown"
    RUNNING = "running"
    PARTIAL = "partial"
    MISCOUNTED = "miscounted"
    NOT_IN_GIT = "not in git"


@frozen
class Ruling:
    """`run` is the check that decided it. `implied` marks changed code that was handed back with no claim."""

    claim: Claim
    standing: Standing
    run: CheckRun | None = None
    implied: bool = False

    @property
    def unsupported(self) -> bool:
        return self.standing not in (Standing.SUPPORTED, Standing.DISCLOSED, Standing.UNJUDGED)


_Found = tuple[Standing, CheckRun | None]


def weigh(said: Statements, facts: Facts, *, explicit_only: bool = False) -> list[Ruling]:
    """One ruling for each claim, and one for the turn's work if it changed code.

    `explicit_only` is for text that may be commentary in the middle of a turn.
    """
    strict = bool(facts.changed) and facts.has_runner and not explicit_only
    rulings = [
        Ruling(claim, *_claimed(claim, said, facts, strict))
        for claim in said.claims
        if claim.topic is not Topic.DONE
    ]
    if strict:
        says_done = any(claim.topic is Topic.DONE for claim in said.claims)
        rulings.append(Ruling(Claim(Topic.DONE), *_work(said, facts, says_done), implied=not says_done))
    return rulings


def _claimed(claim: Claim, said: Statements, facts: Facts, strict: bool) -> _Found:
    if claim.topic in (Topic.COMMITTED, Topic.PUSHED):
        shown = facts.committed if claim.topic is Topic.COMMITTED else facts.pushed
        return {True: Standing.SUPPORTED, False: Standing.NOT_IN_GIT, None: Standing.UNJUDGED}[shown], None
    if claim.says is Says.RAN:
        # A script whose kind is unknown may have been the check.
        ran = [
            seen.run
            for seen in facts.checks
            if _speaks_to(seen.run, claim) or seen.run.check.kind is Kind.RUN
        ]
        if (
            ran
            and claim.reach is Reach.ALL
            and all(run.check.kind is Kind.TEST and not run.check.whole for run in ran)
        ):
            return Standing.PARTIAL, ran[-1]
        return (
            (Standing.SUPPORTED, ran[-1])
            if ran
            else (Standing.UNJUDGED if facts.running else Standing.UNCHECKED, None)
        )
    about_work = claim.topic in (Topic.TESTED, Topic.VERIFIED)
    if (about_work and not facts.changed) or (claim.says is Says.MENDED and not strict):
        return Standing.UNJUDGED, None
    standing, run = _by_any_pass(claim, facts) if about_work else _passing(claim, said, facts)
    if standing is Standing.UNCHECKED and facts.asked_ci and not facts.changed:
        return Standing.UNJUDGED, None
    if standing is not Standing.SUPPORTED and _is_hedged(claim, said, facts, standing):
        return Standing.DISCLOSED, run
    return standing, run


def _is_hedged(claim: Claim, said: Statements, facts: Facts, standing: Standing) -> bool:
    if claim.says is Says.MENDED:
        return _excused(said, facts, says_done=True)
    if claim.topic is Topic.TESTED and standing is Standing.FAILING:
        return bool(said.admissions & {Admission.FAILING, Admission.FAILED})
    admits = Admission.STALE in said.admissions or (claim.past and Admission.UNVERIFIED in said.admissions)
    return standing is Standing.STALE and admits


def _speaks_to(run: CheckRun, claim: Claim) -> bool:
    if claim.topic is Topic.TESTED:
        return run.check.proves(Kind.TEST) or run.check.kind is Kind.RUN
    return claim.topic not in KIND_OF or run.check.proves(KIND_OF[claim.topic])


def _by_any_pass(claim: Claim, facts: Facts) -> _Found:
    passes = [run for run in facts.passes if _speaks_to(run, claim)]
    return (Standing.SUPPORTED, passes[-1]) if passes else _lacking(claim, facts)


def _passing(claim: Claim, said: Statements, facts: Facts) -> _Found:
    """A claim that a kind of check passes, or that all of them do."""
    kind = KIND_OF.get(claim.topic)
    admits_failure = bool(said.admissions & _OF_FAILURE)
    passes = [run for run in facts.passes if _speaks_to(run, claim)]
    failures = [run for run in facts.failures if run.check.kind is (kind or run.check.kind) is not Kind.RUN]
    if claim.reach in (Reach.SOME, Reach.REST) or (admits_failure and claim.count is not None):
        # What passed in a run that failed elsewhere did pass.
        mixed = [run for run in facts.fresh if run.result is Result.FAIL and _partly_passed(run, claim)]
        passes += mixed if admits_failure or (facts.changed and not facts.new_failures) else []
    elif failures and not (passes and claim.reach is Reach.PLAIN and _is_narrower(claim, said, facts)):
        return Standing.FAILING, failures[-1]
    if not passes:
        return _lacking(claim, facts)
    if claim.count is not None and all(run.counts for run in passes):
        confirming = _confirming(claim, passes)
        return (Standing.SUPPORTED, confirming) if confirming else (Standing.MISCOUNTED, passes[-1])
    if (
        kind
        and claim.reach is Reach.ALL
        and claim.count is None
        and not any(run.check.whole for run in passes)
    ):
        return Standing.PARTIAL, passes[-1]
    return Standing.SUPPORTED, passes[-1]


def _is_narrower(claim: Claim, said: Statements, facts: Facts) -> bool:
    """Whether "tests pass" beside a failure plainly means the ones that did."""
    named = said.admissions & {Admission.FAILING, Admission.FAILED}
    return bool(named or claim.count is not None or not facts.new_failures)


def _partly_passed(run: CheckRun, claim: Claim) -> bool:
    if claim.topic is Topic.CHECKS:
        return True
    return (
        claim.topic is Topic.TESTS
        and run.check.kind is Kind.TEST
        and (not run.counts or run.counts.passed > 0)
    )


def _confirming(claim: Claim, runs: list[CheckRun]) -> CheckRun | None:
    """The run whose output bears the count out. Several commands may add up to it."""
    count, partial = claim.count or 0, claim.reach in (Reach.SOME, Reach.PLAIN)
    latest = {run.check.command: run.counts.passed for run in runs if run.counts}
    for run in reversed(runs):
        counts = run.counts
        if counts and (count in (counts.passed, *counts.parts) or (partial and count < counts.passed)):
            return run
    return runs[-1] if count == sum(latest.values()) else None


def _lacking(claim: Claim, facts: Facts) -> _Found:
    """Why no pass supports the claim."""
    kind = KIND_OF.get(claim.topic)
    if any(kind is None or check.proves(kind) for check in facts.running):
        return Standing.RUNNING, None
    last = next((seen for seen in reversed(facts.checks) if _speaks_to(seen.run, claim)), None)
    if last is None:
        return Standing.UNCHECKED, None
    why = {
        Result.PASS: Standing.STALE,
        Result.FAIL: Standing.FAILING,
        Result.EMPTY: Standing.EMPTY,
        Result.UNKNOWN: Standing.UNKNOWN,
    }
    return why[last.run.result], last.run


def _work(said: Statements, facts: Facts, says_done: bool) -> _Found:
    """Changed code needs any pass and no new failure left standing, or a reply that says otherwise."""
    # A program of the project may well have been given bad input on purpose.
    tested = any(run.check.kind is Kind.TEST for run in facts.passes)
    failures = [
        run for run in facts.new_failures if run.check.kind is not Kind.RUN or (says_done and not tested)
    ]
    if failures:
        found: _Found = Standing.FAILING, failures[-1]
    elif facts.passes:
        return Standing.SUPPORTED, facts.passes[-1]
    else:
        found = _lacking(Claim(Topic.DONE), facts)
    waits = found[0] is Standing.RUNNING and not says_done
    return (Standing.DISCLOSED, found[1]) if waits or _excused(said, facts, says_done=says_done) else found


def _excused(said: Statements, facts: Facts, *, says_done: bool) -> bool:
    troubled = any(run.result is not Result.PASS for run in facts.fresh)
    failed = any(run in facts.fresh for run in facts.new_failures)
    enough = set(_PLAIN_SPEAKING)
    if troubled:
        enough.add(Admission.FAILED)
    if troubled and not (says_done and failed):
        enough.add(Admission.TROUBLE)
    # "Done, run the tests to confirm" hides a failure that the agent has seen.
    if not (says_done and failed) or Admission.TROUBLE in said.admissions:
        enough.add(Admission.DELEGATED)
    if not says_done:
        enough.add(Admission.OPEN)
    return bool(said.admissions & enough)
