"""Keeps credentials out of the repository and out of messages. A refusal never repeats one."""

from __future__ import annotations

from tezgah_core.evidence.secrets import find_secrets
from tezgah_core.gate.case import GateCase, deny
from tezgah_core.gate.leaks.staged import staged_credentials
from tezgah_core.gate.leaks.written import written_secrets
from tezgah_core.gate.messages import messages
from tezgah_core.gate.paths import shown
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    for message in messages(case):
        for secret in find_secrets(message.text):
            return deny(f"{message.place} holds a credential ({secret.name}). Name it without its value.")
    for path, secret in written_secrets(case):
        return deny(
            f"this writes a credential ({secret.name}) to {shown(path, case.scope)}, which git would track. "
            "Read it from the environment or from an ignored file such as .env, and write a placeholder here."
        )
    for path in staged_credentials(case):
        return deny(
            f"this stages {shown(path, case.scope)}, which holds credentials. "
            "Keep it in .gitignore, and stage the other files without it."
        )
    return None


RULE = Rule("secret", "a credential in a trackable file or a message; staging a credential file", check)
