"""Judges the reply that ends a turn, and sends it back at most once."""

from __future__ import annotations

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import TurnEnd
from tezgah_core.sdk.verdicts import StopVerdict
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.switches import is_off
from tezgah_core.settings.text import printable
from tezgah_core.stop.claims import Topic, read_reply
from tezgah_core.stop.facts import Facts
from tezgah_core.stop.gathering import gather
from tezgah_core.stop.prose import Prose, read_prose
from tezgah_core.stop.records import Answer, ReplyJudged
from tezgah_core.stop.settling import settling_command
from tezgah_core.stop.shape import Flaw, in_another_language, shape_flaws
from tezgah_core.stop.support import Ruling, weigh
from tezgah_core.stop.wording import finding

HEADER = "tezgah sent this reply back."
_ADVICE = "Settle each point, or say plainly what is unverified or failing. Then reply again."
_FINDINGS_SHOWN = 8
_FINDING_LIMIT = 600
_CORRECTIONS = {
    Flaw.OPENER: "It opens with agreement, praise or an apology. Start with the outcome.",
    Flaw.SIGN_OFF: "It ends on a stock sign-off. Leave that line out.",
    Flaw.LANGUAGE: "It is not in the user's reply language ({language}). Write it in that language.",
}


def judge(visit: Visit, event: TurnEnd) -> StopVerdict:
    if is_off(visit.scope, "verify"):
        return StopVerdict()
    retried = visit.request and visit.ledger.latest(ReplyJudged, key=visit.key(ReplyJudged, visit.request))
    judged = retried.record if retried else _judged(visit, event)
    if judged.answer is Answer.BLOCKED:
        return StopVerdict(judged.reason)
    return StopVerdict(notice=judged.reason)


def is_own_reason(visit: Visit, text: str) -> bool:
    """Whether a prompt is only this turn's block coming back, as Cursor and opencode send it."""
    if HEADER not in text[:200]:
        return False
    last = visit.ledger.latest(ReplyJudged, session=visit.origin.session, after=visit.origin.turn)
    return last is not None and last.record.answer is Answer.BLOCKED


def _judged(visit: Visit, event: TurnEnd) -> ReplyJudged:
    prose = read_prose(event.reply or "")
    said = read_reply(prose)
    if not (event.final or said.claims):
        return ReplyJudged(Answer.ACCEPTED)
    facts = gather(visit, said)
    rulings = weigh(said, facts, explicit_only=not event.final)
    flaws = _flaws(visit, prose) if event.final else []
    findings = _findings(visit, rulings, facts)
    language = read_profile(visit.scope).reply_language
    corrections = [_CORRECTIONS[flaw].format(language=language) for flaw in flaws if flaw in _CORRECTIONS]
    # A reply that the host did not show may have said all that it should.
    may_block = event.can_block and not event.continued and event.reply is not None
    answer, reason = Answer.ACCEPTED, ""
    with visit.ledger.transaction():
        unspent = event.block_unspent or visit.recall("blocked turn") != str(visit.origin.turn)
        if (findings or corrections) and may_block and unspent:
            visit.remember("blocked turn", str(visit.origin.turn))
            points = (f"- {point}" for point in (*findings, *corrections))
            answer, reason = Answer.BLOCKED, "\n".join((HEADER, *points, *([_ADVICE] if findings else ())))
        elif findings and event.final:
            answer, reason = Answer.REPORTED, f"the turn ended unproven. {' '.join(findings)}"
        elif findings:
            return ReplyJudged(Answer.ACCEPTED)
        judged = ReplyJudged(answer, tuple(rulings), tuple(flaws), reason, event.final)
        visit.add(judged, key=visit.request)
    return judged


def _flaws(visit: Visit, prose: Prose) -> list[Flaw]:
    profile = read_profile(visit.scope)
    if profile.guard:
        return []
    flaws = [] if is_off(visit.scope, "adhd") else shape_flaws(prose)
    wanted = profile.reply_language
    if wanted and not is_off(visit.scope, "exec-mode") and in_another_language(prose, wanted):
        flaws.append(Flaw.LANGUAGE)
    return flaws


def _findings(visit: Visit, rulings: list[Ruling], facts: Facts) -> list[str]:
    """A claim that falls for the same reason as an earlier one adds nothing."""
    kept: list[Ruling] = []
    for ruling in rulings:
        alike = [
            other.claim.topic
            for other in kept
            if (other.standing, other.run) == (ruling.standing, ruling.run)
        ]
        repeats = ruling.claim.topic in alike or (alike and ruling.claim.topic is Topic.DONE)
        if ruling.unsupported and not repeats:
            kept.append(ruling)
    lines = []
    for ruling in kept[:_FINDINGS_SHOWN]:
        command = settling_command(visit, ruling, facts)
        line = f"{finding(ruling)} Run `{command}`." if command else finding(ruling)
        lines.append(printable(excerpt(line, _FINDING_LIMIT)))
    return lines
