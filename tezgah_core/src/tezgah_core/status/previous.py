"""The status command that tezgah's replaced. It stays the user's line wherever ours is not drawn."""

from __future__ import annotations

import subprocess
from pathlib import Path

from attrs import field, frozen

from tezgah_core.sdk.host import HostInfo
from tezgah_core.settings.scope import Scope

_DEADLINE_SECONDS = 8


@frozen
class PreviousStatus:
    """By host, or by "HOST FOLDER" where a host is wired in several config folders."""

    previous_status: dict[str, str] = field(factory=dict)

    def of(self, host: str, folder: Path) -> str | None:
        return self.previous_status.get(f"{host} {folder}") or self.previous_status.get(host)


def run_previous(scope: Scope, host: HostInfo, payload: bytes) -> str:
    command = scope.config.read(PreviousStatus).of(host.name, host.folder(scope.env))
    # The variable ends the loop if that command itself calls ours.
    if not command or "TEZGAH_PREVIOUS_STATUS" in scope.env:
        return ""
    try:
        done = subprocess.run(
            command,
            shell=True,
            cwd=scope.cwd,
            env={**scope.env, "TEZGAH_PREVIOUS_STATUS": "1"},
            input=payload,
            capture_output=True,
            timeout=_DEADLINE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
