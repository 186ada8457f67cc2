"""Puts a ruling into words: what was claimed, and what the record shows."""

from __future__ import annotations

from tezgah_core.stop.claims import Claim, Reach, Says, Topic
from tezgah_core.stop.support import KIND_OF, Ruling, Standing

_NOUNS = {Topic.TESTS: "tests", Topic.LINT: "lint", Topic.TYPES: "type check", Topic.BUILD: "build"}
_PASSES = {Topic.LINT: "lint passes", Topic.TYPES: "types check", Topic.BUILD: "it builds"}
_REACHES = {Reach.ALL: "all ", Reach.PLAIN: "", Reach.SOME: "some ", Reach.REST: "most "}
_SHOWN = {
    Standing.SUPPORTED: "{run} ran on this code",
    Standing.DISCLOSED: "it is not proven, and the reply says so",
    Standing.UNJUDGED: "the record cannot tell",
    Standing.UNCHECKED: "no {check} ran",
    Standing.STALE: "the code changed after {run} passed",
    Standing.FAILING: "{run} failed, and no check as wide has passed since",
    Standing.EMPTY: "{run} checked nothing: it did not start, or ran no test",
    Standing.UNKNOWN: "the outcome of {run} on this code is unknown: it was cut off, its status was lost, "
    "or a write followed it",
    Standing.RUNNING: "the {check} is still running in the background",
    Standing.PARTIAL: "only a part of them ran: {run}",
    Standing.MISCOUNTED: "the output gives another count: {run}",
}


def claimed(claim: Claim) -> str:
    """In fixed words, never the reply's own."""
    if claim.topic is Topic.CHECKS:
        return f"{_REACHES[claim.reach]}checks pass"
    if claim.topic not in _NOUNS:
        return claim.topic.value
    if claim.says is not Says.PASSES:
        return f"{_NOUNS[claim.topic]} {'ran' if claim.says is Says.RAN else 'fixed'}"
    if claim.topic is not Topic.TESTS:
        return _PASSES[claim.topic]
    return f"{_REACHES[claim.reach]}tests pass" if claim.count is None else f"{claim.count} tests pass"


def shown(ruling: Ruling) -> str:
    topic, run = ruling.claim.topic, ruling.run
    if topic in (Topic.COMMITTED, Topic.PUSHED) and ruling.standing is not Standing.UNJUDGED:
        where = "a commit" if topic is Topic.COMMITTED else "a commit that a remote has"
        return f"git shows that the work is {'not ' if ruling.unsupported else ''}in {where}"
    spelled = f"`{run.check.command}`{f' ({run.counts})' if run.counts else ''}" if run else ""
    kind = KIND_OF.get(topic) or ("test" if topic is Topic.TESTED else None)
    return _SHOWN[ruling.standing].format(run=spelled, check=f"{kind} check" if kind else "check")


def finding(ruling: Ruling) -> str:
    start = "The turn changed code" if ruling.implied else f'The reply claims "{claimed(ruling.claim)}"'
    return f"{start}, but {shown(ruling)}."
