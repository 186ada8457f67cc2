"""What each part of the line means."""

from tezgah_core.status.marks import MARKS
from tezgah_core.status.settings import ELEMENTS

_ICONS = {"idx": "⌕", "plans": "⋮", **{mark.key: mark.icon for mark in MARKS}}

ROWS = (
    ("tezgah", "guarded here, and nobody is waited for"),
    ("waiting: facilitator", "the person who runs the agents owes an answer"),
    ("waiting: product thinker", "the person who decides what to build owes an answer"),
    ("gate✗", "the last three calls ran without the gate: run `tezgah doctor`"),
    ("drift✗", "the wiring changed since the install: run `tezgah doctor`"),
    ("crash✗", "a hook of this session failed, or nothing can be stored: see `tezgah log`"),
    ("passed N", "a check passed on this very tree, with N tests"),
    ("stale", "the tree changed after the last check"),
    ("failing N", "a check failed on this very tree, with N failures"),
    ("unchecked", "no check has run here"),
    *((f"{key} {_ICONS.get(key, '')}", text) for key, text in ELEMENTS.items() if key != "evidence"),
    ("✓", "in force, or used in this session"),
    ("○", "ready, and not used yet"),
    ("✗", "switched off, or its tool is missing"),
    ("dim, no sign", "this host cannot see whether it was used"),
)

LEGEND = "\n".join(f"{name:<26}{meaning}" for name, meaning in ROWS)
