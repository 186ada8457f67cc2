"""Which commands are checks, and what their results show."""

from tezgah_core.evidence.checks.model import Check, CheckRun, Counts, Kind, Result
from tezgah_core.evidence.checks.recognition import recognise

__all__ = ["Check", "CheckRun", "Counts", "Kind", "Result", "recognise"]
