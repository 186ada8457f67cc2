"""Refusal codes, and the user's one-call grants."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from attrs import evolve

from tezgah_core.evidence.visit import Visit, digest

if TYPE_CHECKING:
    from tezgah_core.evidence.ledger import Entry, Ledger
    from tezgah_core.evidence.refusals import Refusal
    from tezgah_core.gate.case import GateCase
    from tezgah_core.sdk.verdicts import Verdict

GRANT_SECONDS = 600
CODE_LENGTH = 6
_LONGEST_PROMPT = 40


def code_of(case: GateCase) -> str:
    """The same for the same call in the same session and directory."""
    return digest(case.visit.origin.session, case.attempt.names.signature)[:CODE_LENGTH]


def refuse(case: GateCase, verdict: Verdict, *, grantable: bool, can_ask: bool) -> Verdict:
    """Enters an objection in the ledger, and returns it as the host must be told."""
    from tezgah_core.evidence.calls import describe
    from tezgah_core.evidence.refusals import Refusal
    from tezgah_core.sdk.verdicts import Decision

    visit, asked = case.visit, verdict.decision is Decision.ASK
    code = code_of(case) if grantable and visit.durable and not visit.dry else ""
    held = asked and not can_ask
    memory = f"refused:{code_of(case)}"
    with visit.ledger.transaction():
        if not case.attempt.repeats(visit.recall(memory)):
            summary = describe(case.call)
            visit.add(
                Refusal(verdict.rule, verdict.decision, summary, code, verdict.reason, held), tag=code or None
            )
            visit.remember(memory, case.attempt.stamp())
            if code:
                visit.remember(f"call:{code}", case.attempt.names.signature)
    if asked and can_ask:
        return verdict
    lines = [verdict.reason]
    if held:
        lines.append(
            "This call is held for the user. Do not work around it: tell them, and go on with other work."
        )
    if code:
        lines.append(f"If the user wants exactly this call, they can reply: allow {code}")
    return evolve(verdict, decision=Decision.DENY, reason="\n".join(lines))


def spend_grant(case: GateCase) -> bool:
    """Whether the user granted this call. Only a retry of the same attempt gets a second yes."""
    from tezgah_core.evidence.refusals import Granted

    visit, code = case.visit, code_of(case)
    granted = visit.ledger.latest(Granted, tag=code, session=visit.origin.session)
    if not granted or time.time() - granted.time > GRANT_SECONDS:
        return False
    # A short code could be shared by two calls; the grant is for the one that was refused.
    if visit.recall(f"granted:{code}") != case.attempt.names.signature:
        return False
    with visit.ledger.transaction():
        if stamp := visit.recall(f"spent:{granted.id}"):
            return case.attempt.repeats(stamp)
        visit.remember(f"spent:{granted.id}", case.attempt.stamp())
        visit.remember(f"refused:{code}", None)
    return True


def find_refusal(ledger: Ledger, code: str, session: str | None = None) -> Entry[Refusal] | None:
    from tezgah_core.evidence.refusals import Refusal

    return ledger.latest(Refusal, tag=code.lower(), session=session)


def grant(ledger: Ledger, refused: Entry[Refusal], request: str | None = None) -> None:
    """`request` keeps a retried hook from granting twice."""
    from tezgah_core.evidence.refusals import Granted

    session, code = refused.origin.session, refused.record.code
    with ledger.transaction():
        key = digest(Granted.KIND, request) if request else None
        ledger.add(refused.origin, Granted(code, refused.record.summary), tag=code, key=key)
        ledger.remember(session, f"granted:{code}", ledger.recall(session, f"call:{code}"))


def grant_from_prompt(visit: Visit, text: str) -> str:
    """If the whole prompt is `allow CODE`, grants that call and returns the words for the model."""
    text = text.strip()
    words = text.strip("`.!").lower().split() if len(text) <= _LONGEST_PROMPT else []
    if len(words) != 2 or words[0] != "allow" or len(words[1]) != CODE_LENGTH or visit.dry:
        return ""
    code = words[1]
    refused = find_refusal(visit.ledger, code, visit.origin.session)
    if refused is None:
        if not code.strip("0123456789abcdef"):
            visit.tell(f"no call in this session has the code {code}. `tezgah allow` lists those that wait.")
        return ""
    grant(visit.ledger, refused, visit.request)
    return (
        f"tezgah: the user granted call {code}, once, for ten minutes. "
        f"Repeat it exactly as it was, from the same directory: {refused.record.summary}"
    )
