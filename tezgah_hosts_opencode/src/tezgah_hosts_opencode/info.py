"""What opencode is, and what each verb can do there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk.host import Guard, Headless, HostInfo, SessionStore, Verb
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.sdk.shims import FAULT
from tezgah_hosts_opencode.folders import STATUS_MODULE, config_folder, database_path, plugin_path

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_opencode.samples import samples

    return samples(scene)


def _guards(env: Environment) -> list[Guard]:
    folder = config_folder(env)
    listed = [Guard(folder / name, ("plugin", "plugin_enabled")) for name in ("tui.json", "tui.jsonc")]
    return [Guard(plugin_path(env)), Guard(folder / STATUS_MODULE), *listed]


INFO = HostInfo(
    name="opencode",
    title="opencode",
    program="opencode",
    folder=config_folder,
    verbs={
        Spec.ARM: Verb("system prompt, prompt, subagent, compaction", fault=FAULT),
        Spec.GATE: Verb("deny, note", fault=FAULT),
        Spec.RECORD: Verb("exit codes", fault=FAULT),
        Spec.STOP: Verb("blocks explicit claims", fault=FAULT),
        Spec.RENDER: Verb("bottom line with legend", fault=FAULT),
    },
    guards=_guards,
    draws_status=True,
    hook_off_flags=("--pure",),
    headless=Headless(("run", "--pure"), "-m", {"OPENCODE_CONFIG_CONTENT": '{"permission": {"*": "deny"}}'}),
    limits=(
        "opencode has no Stop event and does not mark its final reply. Explicit claims are sent back inside "
        "the turn, through an experimental hook; other findings are shown to the user when the turn ends.",
        "A claim is already on the screen when it is sent back.",
        "A plugin cannot ask, so a held call gets a code.",
    ),
    verified=True,
    samples=_samples,
    store=SessionStore(
        database_path,
        # Deleting a session deletes its subagents' sessions.
        "SELECT id FROM session WHERE parent_id IS NULL AND time_updated < ? * 1000",
        ("session", "delete"),
    ),
)
