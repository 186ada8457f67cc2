"""Refuses credit to an AI, or asks for the team's disclosure trailer."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.gate.credits.wording import credit_in_message, credits_in_file, is_ai
from tezgah_core.gate.messages import messages
from tezgah_core.gate.paths import existing_text, is_scratch, real, shown
from tezgah_core.sdk.effects import UNKNOWN
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict
from tezgah_core.settings.team import Stance, attribution_policy

_IDENTITY_KEYS = ("user.name", "user.email", "author.name", "author.email")


def check(case: GateCase) -> Verdict | None:
    policy = attribution_policy(case.scope)
    if policy.stance is Stance.REQUIRE and _lacks_trailer(case, policy.trailer):
        return deny(
            f"commits here must disclose AI help. Add this trailer and commit again: {policy.trailer}"
        )
    if policy.stance is Stance.FORBID and (found := next(_credits(case), None)):
        place, line = found
        return deny(f'{place} credits an AI ("{line[:160]}"). Repeat the call without that credit.')
    return None


def _credits(case: GateCase) -> Iterator[tuple[str, str]]:
    for message in messages(case):
        if line := credit_in_message(message.text):
            yield message.place, line
    yield from (("this commit's author", identity) for identity in _authors(case) if is_ai(identity))
    for write in case.writes:
        lines = list(credits_in_file(write.text or ""))
        if lines and not is_scratch(path := real(write.path), case.scope):
            before = {line.strip() for line in f"{existing_text(path)}\n{write.replaces or ''}".splitlines()}
            yield from (
                (f"a new line in {shown(path, case.scope)}", line) for line in lines if line not in before
            )


def _authors(case: GateCase) -> Iterator[str]:
    """Only those that the call itself names."""
    configured: dict[str, str] = {}
    for run, options in case.git_runs:
        operands = options.operands[options.operands[:1] == ("set",) :]
        if options.subcommand == "config" and len(operands) == 2 and operands[0] in _IDENTITY_KEYS:
            configured[operands[0]] = operands[1]
        elif options.subcommand in ("commit", "commit-tree", "merge"):
            settings = {**configured, **dict(setting.partition("=")[::2] for setting in options.values("-c"))}
            yield from options.values("--author")
            for role in ("AUTHOR", "COMMITTER"):
                name = run.env.get(f"GIT_{role}_NAME") or settings.get("user.name", "")
                address = run.env.get(f"GIT_{role}_EMAIL") or settings.get("user.email", "")
                if name or address:
                    yield f"{name} <{address}>"


def _lacks_trailer(case: GateCase, trailer: str) -> bool:
    """A message that is reused, or partly unknown, may hold it."""
    wanted = trailer.lower()
    return any(
        message.options.subcommand == "commit"
        and message.options.has("--message", "--file")
        and not message.options.has("--fixup", "--squash", "--dry-run")
        and UNKNOWN not in message.text
        and not any(line.strip().startswith(wanted) for line in message.text.lower().splitlines())
        for message in messages(case)
        if message.options
    )


RULE = Rule("attribution", "crediting an AI in a commit, tag, PR, issue, release or file", check)
