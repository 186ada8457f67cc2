"""`/tezgah:ponytail` and `/tezgah:adhd`. The hook applies them, because the agent may not change settings."""

from __future__ import annotations

import re

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.config import update_config
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.profile import PONY_LEVELS, read_profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import off_because, switch_named

# Not every host allows a colon in a command's name.
_COMMAND = re.compile(r"(?i)\s*+/tezgah[:/-](ponytail|adhd)(?!\S)[ \t]*+(\S*+)")
_CHOICES = {"ponytail": (*PONY_LEVELS, "on", "off"), "adhd": ("on", "off")}


def apply_slash_command(visit: Visit, prompt: str) -> str:
    """What to tell the model, or nothing if the prompt does not begin with one of the two."""
    if not (found := _COMMAND.match(prompt)):
        return ""
    name, choice = found[1].lower(), found[2].lower() or "on"
    if choice not in _CHOICES[name]:
        report = f"/tezgah:{name} takes {', '.join(_CHOICES[name])}. Nothing was changed."
    elif visit.dry:
        report = f"/tezgah:{name} {choice} would be applied."
    else:
        try:
            set_style(visit.scope, name, choice)
            visit.scope = Scope(visit.cwd, visit.env)
            report = f"{describe_style(visit.scope, name)}."
        except (OSError, TezgahError) as error:
            report = f"/tezgah:{name} was not applied: {error}"
    visit.notices.append(report)
    return f"tezgah: {report} Tell the user in one line; there is no setting for you to change."


def set_style(scope: Scope, name: str, choice: str) -> None:
    """Choosing a level also turns the rule on."""
    switch = scope.places.config / switch_named(name).file
    if choice in PONY_LEVELS:
        update_config(scope.places, pony=choice)
    if choice == "off":
        write_atomically(switch, b"")
    else:
        switch.unlink(missing_ok=True)


def describe_style(scope: Scope, name: str) -> str:
    profile, summary = read_profile(scope), switch_named(name).summary
    cause = off_because(scope, name) or ("profile guard" if profile.guard else None)
    if cause:
        return f"{summary} is off ({cause})"
    return f"{summary} is on, at level {profile.pony}" if name == "ponytail" else f"{summary} is on"
