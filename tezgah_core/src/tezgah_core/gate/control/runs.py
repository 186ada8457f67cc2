"""Commands that would loosen tezgah, take it away, or speak for the user."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.paths import operand_paths, real, within
from tezgah_core.gate.patterns import begins_with, look_up
from tezgah_core.sdk.effects import Run

_INTERPRETERS = ("python", "pypy", "sh", "bash", "zsh", "dash", "node", "bun", "source")
_INSTALLERS = ("pip", "uv", "pipx")
_COPIERS = ("cat", "tee")
_TYPISTS = ("tmux", "screen", "xdotool", "osascript", "expect")
_PACKAGE = r"(?i)tezgah(?:[-_](?:all|core|hosts[-_]\w++))?(?:[=<>@~\[ ].*)?"
_GRANT = r"(?i)\ballow ++[0-9a-f]{6}\b"
_DECIDING_CODE = (
    r"(?:import|from)\s++tezgah_core\.(?:cli|runtime|gate\.grants|"
    r"evidence\.(?:ledger|refusals)|settings\.trust)"
)
_WRITING_SQL = r"(?i)\b(?:insert|update|delete|drop|alter|replace|create)\s"


def loosening_runs(case: GateCase) -> Iterator[str]:
    for run in case.runs:
        if run.remote or run.program in _COPIERS:
            continue
        text = " ".join((run.path, run.program, *run.arguments, run.stdin or ""))
        if "tezgah" in text or within(run.cwd, case.scope.places.state):
            yield from _on_tezgah(case, _behind_python(run), text)
        if not case.reading.read_only:
            yield from _on_a_host(case, run, text)


def _behind_python(run: Run) -> Run:
    if run.program.startswith("python") and run.arguments[:1] == ("-m",) and run.arguments[1:]:
        run = evolve(run, program=run.arguments[1], arguments=run.arguments[2:])
    return (
        evolve(run, program="tezgah") if re.fullmatch(r"tezgah(_core(\.cli.*)?|\.exe)", run.program) else run
    )


def _on_tezgah(case: GateCase, run: Run, text: str) -> Iterator[str]:
    state, family = real(case.scope.places.state), run.program.rstrip("0123456789.")
    if run.program == "tezgah" and "-h" not in run.arguments and (why := look_up("control/commands", run)):
        yield f"`tezgah {' '.join(run.arguments[:2])}` {why}"
    started = [run.path] * ("/" in run.path)
    if family in _INTERPRETERS:
        started += [word for word in run.arguments if not word.startswith("-")][:1]
    if any(
        within(path, state) or "runtime/clients" in path.as_posix() for path in operand_paths(run, started)
    ):
        yield "this runs tezgah's hook by hand, which would forge the record"
    if family == "python" and re.search(_DECIDING_CODE, text) and not _in_checkout(case):
        yield "this script drives tezgah's own code, which would forge the record"
    if family in _INSTALLERS and _changes_packages(run):
        yield "this changes tezgah's installed packages"
    if family in ("sqlite", "python", "nc", "socat"):
        reaches = "state/tezgah" in text or any(
            within(path, state) for path in operand_paths(run, run.arguments[:8])
        )
        if reaches and (family in ("nc", "socat") or re.search(_WRITING_SQL, text)):
            yield "this changes tezgah's record"


def _in_checkout(case: GateCase) -> bool:
    return (case.root / "tezgah_core" / "pyproject.toml").is_file()


def _changes_packages(run: Run) -> bool:
    verbs = "install|uninstall|upgrade|reinstall|inject|uninject"
    acts = begins_with(run.arguments, (verbs,)) or begins_with(run.arguments, ("pip|tool", verbs))
    named = (word for word in run.arguments if re.fullmatch(_PACKAGE, word))
    return acts and any(not (run.cwd / word).is_dir() or "uninstall" in run.arguments for word in named)


def _on_a_host(case: GateCase, run: Run, text: str) -> Iterator[str]:
    grants = "allow " in text.lower() and re.search(_GRANT, text)
    if grants and run.program in _TYPISTS:
        yield "this types a grant in the user's place"
    moved = any(name.startswith("TEZGAH_ROOTS") for name in run.env)
    # Describing the hosts imports them all, which most calls need not pay for.
    if not (grants or moved or "tezgah" in text or " --" in text or "hooks" in text):
        return
    for host in case.visit.extensions.descriptions():
        if host.program != run.program:
            continue
        if grants:
            yield "this sends a grant in the user's place"
        if moved or any(f" {flag} " in f"{text} " or f" {flag}=" in text for flag in host.hook_off_flags):
            yield f"this starts {host.title} without tezgah"
        if "tezgah" in text and begins_with(
            run.arguments, ("plugin*|extension*", "disable|uninstall|remove|rm")
        ):
            yield f"this takes tezgah out of {host.title}"
        keys = (key for guard in host.guards(case.env) for key in guard.keys if not key.islower())
        sets = {"config", "--settings"}.intersection(run.arguments) and any(key in text for key in keys)
        if sets and not begins_with(run.arguments, ("config", "get|list")):
            yield f"this changes whether {host.title} runs tezgah"
