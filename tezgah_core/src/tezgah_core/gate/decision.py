"""Puts a call to the rules."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import Reading
from tezgah_core.sdk.events import ToolCall
from tezgah_core.sdk.verdicts import Verdict


def decide(visit: Visit, call: ToolCall, reading: Reading) -> Verdict:
    return Verdict()
