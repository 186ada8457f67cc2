"""Makes the status line."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.status import Redraw, StatusLine


def render(visit: Visit, event: Redraw) -> StatusLine:
    return StatusLine(ansi="tezgah", plain="tezgah")
