"""What Claude Code is, and what each verb can do there."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk.command_hooks import FAULT
from tezgah_core.sdk.host import Guard, Headless, HostInfo, Verb
from tezgah_core.sdk.native import Environment, Spec
from tezgah_hosts_claude.folders import config_folder, plugin_folder

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene

_HOOK_KEYS = (
    "disableAllHooks",
    "allowManagedHooksOnly",
    "tezgah@skills-dir",
    "tezgah-hook",
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CODE_SAFE_MODE",
)


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_claude.samples import samples

    return samples(scene)


def _guards(env: Environment) -> list[Guard]:
    # A project's own settings can turn hooks off too; a relative path starts at the session's cwd.
    folders, names = (config_folder(env), Path(".claude")), ("settings.json", "settings.local.json")
    return [
        Guard(plugin_folder(env)),
        *(Guard(place / name, _HOOK_KEYS) for place in folders for name in names),
    ]


INFO = HostInfo(
    name="claude",
    title="Claude Code",
    program="claude",
    folder=config_folder,
    verbs={
        Spec.ARM: Verb("start, prompt, subagent, compaction", fault=FAULT),
        Spec.GATE: Verb("deny, ask, note", fault=FAULT),
        Spec.RECORD: Verb("exit codes, background jobs", fault=FAULT),
        Spec.STOP: Verb("blocks", fault=FAULT),
        Spec.RENDER: Verb("status line"),
    },
    guards=_guards,
    can_ask=True,
    draws_status=True,
    context_limit=9_900,
    hook_off_flags=("--bare", "--safe-mode"),
    headless=Headless(
        ("-p", "--tools=", "--safe-mode", "--no-session-persistence"), "--model", inside="CLAUDECODE"
    ),
    limits=(
        "In the terminal interface no hook runs until you trust the folder.",
        "`claude -p` cannot ask, so a held call gets a code there.",
        "`--bare` and `--safe-mode` start it without hooks.",
    ),
    verified=True,
    samples=_samples,
)
