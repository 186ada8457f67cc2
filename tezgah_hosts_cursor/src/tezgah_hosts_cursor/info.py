"""What Cursor is, and what each verb can do there."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from tezgah_core.sdk.host import MESSAGE, Guard, Headless, HostInfo, Verb
from tezgah_core.sdk.native import Spec
from tezgah_hosts_cursor.folders import cli_config_path, cursor_home, hooks_path

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_cursor.samples import samples

    return samples(scene)


def _verb(support: str) -> Verb:
    return Verb(support, silent="{}", fault=json.dumps({"user_message": MESSAGE}))


INFO = HostInfo(
    name="cursor",
    title="Cursor",
    program="cursor-agent",
    folder=cursor_home,
    verbs={
        Spec.ARM: _verb("start, prompt, compaction"),
        Spec.GATE: _verb("deny, note"),
        Spec.RECORD: _verb("exit codes"),
        Spec.STOP: _verb("follow-up message; not under -p"),
        Spec.RENDER: Verb("status line in the CLI"),
    },
    # All of hooks.json: one unknown event or stray `//` in it voids every hook.
    guards=lambda env: [Guard(hooks_path(env)), Guard(cli_config_path(env), ("tezgah-hook",))],
    draws_status=True,
    sees_skills=False,
    context_limit=8_000,
    headless=Headless(("-p", "--mode=ask", "--output-format=text"), "--model"),
    limits=(
        "Unverified: Cursor needs a login to start, so only its documented payloads are tested.",
        "`cursor-agent -p` fires no prompt or stop event, so no claim is checked there.",
        "A hook cannot ask, so a held call gets a code.",
        "The editor drops context at session start, so the first prompt carries the contract again.",
        "Subagents get no contract, and past sessions cannot be audited.",
        "The status line replaces the CLI's own footer, with its approval-mode indicator.",
    ),
    samples=_samples,
)
