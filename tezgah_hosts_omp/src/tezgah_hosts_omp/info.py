"""What omp is, and what each verb can do there."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk.host import Guard, Headless, HostInfo, Verb
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.sdk.shims import FAULT
from tezgah_hosts_omp.folders import OFF_SWITCHES, SETTINGS_FILES, agent_folder, extension_path

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_omp.samples import samples

    return samples(scene)


def _guards(env: Environment) -> list[Guard]:
    # The project's own settings can disable an extension too; a relative path starts at the session's cwd.
    settings = (place / name for place in (agent_folder(env), Path(".omp")) for name in SETTINGS_FILES)
    return [Guard(extension_path(env)), *(Guard(path, tuple(OFF_SWITCHES)) for path in settings)]


INFO = HostInfo(
    name="omp",
    title="omp",
    program="omp",
    folder=agent_folder,
    verbs={
        Spec.ARM: Verb("start, prompt, subagent, compaction", fault=FAULT),
        Spec.GATE: Verb("deny, ask, note", fault=FAULT),
        Spec.RECORD: Verb("exit codes, background jobs", fault=FAULT),
        Spec.STOP: Verb("blocks", fault=FAULT),
        Spec.RENDER: Verb("widget with the running tool", fault=FAULT),
    },
    guards=_guards,
    can_ask=True,
    draws_status=True,
    hook_off_flags=("--no-extensions",),
    headless=Headless(
        ("-p", "--no-tools", "--no-session", "--no-rules", "--no-skills", "--no-extensions", "--no-title"),
        "--model",
        inside="OMPCODE",
    ),
    limits=(
        "`omp -p` has no Stop event while a background job runs: an unsupported claim is then reported on "
        "stderr, not sent back.",
        "Only the terminal interface can ask. Under `omp -p` and in a subagent, a held call gets a code.",
        "Each omp profile has its own folder, and is wired by an install with `OMP_PROFILE` set.",
    ),
    verified=True,
    samples=_samples,
)
