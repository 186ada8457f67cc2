"""What dsh is, and what each verb can do there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk.host import Guard, HostInfo, Verb
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.sdk.shims import FAULT
from tezgah_hosts_dsh.folders import dsh_home, patch_path, plugin_path, status_folder

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_dsh.samples import samples

    return samples(scene)


def _guards(env: Environment) -> list[Guard]:
    return [Guard(plugin_path(env)), Guard(status_folder(env)), Guard(patch_path(env), ("tezgah",))]


INFO = HostInfo(
    name="dsh",
    title="DeepSeek harness",
    program="dsh",
    folder=dsh_home,
    verbs={
        Spec.ARM: Verb("start, prompt, subagent, compaction", fault=FAULT),
        Spec.GATE: Verb("deny, ask, note", fault=FAULT),
        Spec.RECORD: Verb("exit codes, background jobs", fault=FAULT),
        Spec.STOP: Verb("blocks", fault=FAULT),
        Spec.RENDER: Verb("web header with legend", fault=FAULT),
    },
    guards=_guards,
    can_ask=True,
    draws_status=True,
    limits=(
        "Only the web interface has the status line and can ask. Elsewhere a held call gets a code.",
        "Its subagents take no role, so none are generated.",
        "It has no flag that turns its tools off, so it cannot sit on a `tezgah consult` panel.",
        "Its plugin interfaces are pre-release.",
    ),
    verified=True,
    samples=_samples,
)
