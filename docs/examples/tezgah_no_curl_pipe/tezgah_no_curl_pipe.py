"""Asks before a download is piped into a shell."""

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.rules import Case, Rule
from tezgah_core.sdk.verdicts import Decision, Verdict

TEZGAH_SDK = 1


def check(case: Case) -> Verdict | None:
    for run in case.reading.runs:
        if run.program in ("sh", "bash") and run.fed_by and run.fed_by.program in ("curl", "wget"):
            return Verdict(Decision.ASK, "this runs a download unread. Save it to a file and read it first.")
    return None


@hookimpl
def rules() -> list[Rule[Case]]:
    return [Rule("curl-pipe", "a download piped into a shell", check, answer="ask")]
