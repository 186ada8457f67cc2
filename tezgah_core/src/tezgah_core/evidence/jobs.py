"""Background work. A check in it counts when it ends, for the tree that it began on."""

from __future__ import annotations

from typing import ClassVar

from attrs import evolve, frozen

from tezgah_core.evidence.checks.model import CheckRun, Result
from tezgah_core.evidence.checks.results import Step, judge_steps
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.evidence.ledger import Entry
from tezgah_core.evidence.visit import Visit, digest
from tezgah_core.sdk.events import Ending, JobEnd

_JOBS_READ = 20


@frozen
class JobBegan:
    """`spoiled` holds the places of the checks that a write follows in the same call."""

    KIND: ClassVar[str] = "job"
    summary: str
    steps: tuple[Step, ...] = ()
    spoiled: tuple[int, ...] = ()
    checkpoint: int | None = None
    digest: str | None = None
    baseline: bool = False


@frozen
class JobEnded:
    KIND: ClassVar[str] = "job-end"
    summary: str
    ending: Ending
    exit_code: int | None
    began: int


def job_tag(visit: Visit, job: str) -> str:
    return digest(visit.origin.session, job)


def end_job(visit: Visit, event: JobEnd) -> None:
    began = visit.ledger.latest(JobBegan, tag=job_tag(visit, event.job))
    if began is None or event.outcome.ending is Ending.RUNNING:
        return
    job, outcome = began.record, event.outcome
    judged = judge_steps(load_tables(visit.extensions), job.steps, outcome)
    # The session may have moved to another worktree since.
    there = evolve(visit, origin=evolve(visit.origin, worktree=began.origin.worktree))
    with visit.ledger.transaction():
        if there.add(JobEnded(job.summary, outcome.ending, outcome.exit_code, began.id), key=str(began.id)):
            for place, run in judged.items():
                there.add(evolve(bound(run, job, place), began=began.id))


def bound(run: CheckRun, job: JobBegan, place: int) -> CheckRun:
    """Ties a judged check to the tree of its call."""
    if run.check.folder.startswith("/") or run.check.folder[1:2] == ":":
        return evolve(run, elsewhere=True)
    if place in job.spoiled:
        return evolve(run, result=Result.UNKNOWN)
    return evolve(run, checkpoint=job.checkpoint, digest=job.digest, baseline=job.baseline)


def running_jobs(visit: Visit) -> list[Entry[JobBegan]]:
    session = visit.origin.session
    ended = {
        entry.record.began for entry in visit.ledger.find(JobEnded, session=session, limit=2 * _JOBS_READ)
    }
    return [
        entry
        for entry in visit.ledger.find(JobBegan, session=session, limit=_JOBS_READ)
        if entry.id not in ended
    ]
