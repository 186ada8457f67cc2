"""What Codex is, and what each verb can do there."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk.command_hooks import FAULT
from tezgah_core.sdk.host import Guard, Headless, HostInfo, Verb
from tezgah_core.sdk.native import Environment, Spec
from tezgah_hosts_codex.folders import codex_home, config_path, hooks_path

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene

_HOOK_KEYS = ("hooks", "codex_hooks", "trusted_hash")


def _samples(scene: Scene) -> Samples:
    from tezgah_hosts_codex.samples import samples

    return samples(scene)


def _guards(env: Environment) -> list[Guard]:
    # All of hooks.json: a group that is put before ours voids its trust.
    settings = (config_path(env), Path(".codex/config.toml"))
    return [Guard(hooks_path(env)), *(Guard(path, _HOOK_KEYS) for path in settings)]


INFO = HostInfo(
    name="codex",
    title="Codex",
    program="codex",
    folder=codex_home,
    verbs={
        Spec.ARM: Verb("start, prompt, subagent, compaction", fault=FAULT),
        Spec.GATE: Verb("deny, note", fault=FAULT),
        Spec.RECORD: Verb("exit codes from the transcript, background jobs", fault=FAULT),
        Spec.STOP: Verb("blocks", fault=FAULT),
        Spec.RENDER: Verb("message after each turn; status line on request", fault=FAULT),
    },
    guards=_guards,
    sees_skills=False,
    context_limit=9_900,
    hook_off_flags=(
        "--disable hooks",
        "--disable=hooks",
        "features.hooks=false",
        "--config=features.hooks=false",
    ),
    headless=Headless(
        (
            "exec",
            "--skip-git-repo-check",
            "--ephemeral",
            "--disable=hooks",
            "--sandbox=read-only",
            "--color=never",
        ),
        "--model",
    ),
    limits=(
        "Hooks run only once they are trusted, and `codex exec` skips untrusted ones in silence.",
        "A hook cannot ask, so a held call gets a code.",
        "What the model types into a shell that it left open fires no hook.",
        "A command has no known exit code under `--ephemeral`, or when the sandbox stopped it.",
        "The terminal interface runs hooks from a daemon that keeps the variables of its first launch. "
        "Set roots with `tezgah roots add`, not with `TEZGAH_ROOTS`.",
    ),
    verified=True,
    samples=_samples,
)
