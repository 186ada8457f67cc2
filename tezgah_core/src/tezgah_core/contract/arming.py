"""What a session is told."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import Prompt, SessionStart


def arm(visit: Visit, event: SessionStart | Prompt) -> str:
    return "tezgah contract"
