"""Every check of `tezgah doctor`, in order."""

from __future__ import annotations

import shutil
import sqlite3
import time
from collections.abc import Iterator

from tezgah_core.contract.servers import ServerChoices
from tezgah_core.doctor.findings import REPAIR, Diagnosis, Level
from tezgah_core.doctor.probe import probe
from tezgah_core.doctor.wiring import examine_wiring
from tezgah_core.evidence.checkpoints.retention import Retention
from tezgah_core.evidence.database import StoreError
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.evidence.sessions import recent_sessions
from tezgah_core.evidence.visit import Fault
from tezgah_core.gate.decision import GateSettings
from tezgah_core.install import disk
from tezgah_core.install.journal import journal_path
from tezgah_core.install.record import DamagedRecordError, Record, load_record
from tezgah_core.install.roots import root_remarks
from tezgah_core.runtime.control import stop_worker, worker_state
from tezgah_core.runtime.plugins import Plugins
from tezgah_core.settings.features import Providers
from tezgah_core.settings.profile import Profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import off_because
from tezgah_core.settings.team import user_attribution
from tezgah_core.status.settings import load_choices

_DAY = 86_400
_UNITS = (("day", _DAY), ("hour", 3_600), ("minute", 60))
_GUARDS = {"pretooluse": "the whole gate", "verify": "the check of claims"}


def examine(scope: Scope, plugins: Plugins) -> Iterator[Diagnosis]:
    yield from _foundations(scope, plugins)
    if journal_path(scope.places).exists():
        yield Diagnosis(Level.FAULT, "", "record", "an install or uninstall was interrupted.", REPAIR)
        return
    try:
        record = load_record(scope.places)
    except DamagedRecordError as error:
        yield Diagnosis(Level.FAULT, "", "record", str(error), "Run `tezgah install`.")
        return
    if not record.placements:
        yield Diagnosis(
            Level.FAULT, "", "wired", "no host is wired, so nothing is guarded.", "Run `tezgah install`."
        )
    yield from examine_wiring(scope, plugins, record)
    yield from _probes(scope, plugins, record)
    try:
        yield from _history(scope, record)
    except (StoreError, sqlite3.Error) as error:
        fix = "Correct that. A damaged ledger is set aside, and a new one started, by the next hook."
        yield Diagnosis(Level.FAULT, "", "ledger", f"the ledger cannot be used: {error}", fix)


def _foundations(scope: Scope, plugins: Plugins) -> Iterator[Diagnosis]:
    plugins.hosts()
    for problem in plugins.problems.values():
        yield Diagnosis(Level.FAULT, "", "plugin", problem, "Update it, or run `tezgah plugins remove NAME`.")
    for remark in root_remarks(scope):
        message, _, fix = remark.partition(" To guard it, r")
        yield Diagnosis(Level.WARNING, "", "roots", message, f"R{fix}" if fix else "See `tezgah roots list`.")
    # A value is judged when it is first read.
    for settings in (Profile, GateSettings, Retention, Providers, ServerChoices):
        scope.config.read(settings)
    user_attribution(scope)
    line = load_choices(scope.config)
    for problem in filter(None, (*scope.config.problems, line.problem)):
        yield Diagnosis(Level.FAULT, "", "config", problem, f"Edit {scope.config.path}.")
    if not shutil.which("git", path=scope.env.get("PATH", "")):
        yield Diagnosis(Level.FAULT, "", "git", "git is not on the PATH, so edits go unseen.", "Install git.")
    try:
        disk.check_writable(scope.places.state / "ledger.sqlite")
    except disk.BlockedError as error:
        yield Diagnosis(Level.FAULT, "", "ledger", f"nothing is recorded: {error}", "Then run this again.")
    for switch, what in _GUARDS.items():
        if cause := off_because(scope, switch):
            yield Diagnosis(
                Level.WARNING, "", "switch", f"{cause} turns off {what}.", f"Run `tezgah on {switch}`."
            )


def _probes(scope: Scope, plugins: Plugins, record: Record) -> Iterator[Diagnosis]:
    running = worker_state(scope.places)
    try:
        yield from (probe(scope, host) for host in plugins.hosts() if host.name in record.hosts)
    finally:
        # One that a probe started has the throwaway home for its own.
        if record.placements and not running:
            stop_worker(scope.places)


def _history(scope: Scope, record: Record) -> Iterator[Diagnosis]:
    ledger = Ledger.existing(scope.places) or Ledger.in_memory()
    seen = {session.host: session.seen for session in reversed(recent_sessions(ledger))}
    for host in record.hosts:
        if host in seen:
            yield Diagnosis(Level.OK, host, "last-call", f"it last called tezgah {_ago(seen[host])}.")
        else:
            fix = "Start a new session of it under a root, send a prompt, and run this again."
            yield Diagnosis(Level.WARNING, host, "last-call", "it has never called tezgah.", fix)
    if (crash := ledger.latest(Fault)) and time.time() - crash.time < _DAY:
        message = f"{_ago(crash.time)}, {crash.record.summary}"
        yield Diagnosis(
            Level.WARNING, crash.origin.host, "crash", message, "If it repeats, run `tezgah update`."
        )


def _ago(moment: float) -> str:
    for unit, seconds in _UNITS:
        if (count := int((time.time() - moment) // seconds)) > 0:
            return f"{count} {unit}{'s' * (count != 1)} ago"
    return "just now"
