"""The user's one-call grants."""

from tezgah_core.evidence.visit import Visit


def grant_from_prompt(visit: Visit, text: str) -> str:
    """If the whole prompt is `allow CODE`, grants that call and returns the words for the model."""
    return ""
