"""Appends a claim, or a run's output and its results row."""

from __future__ import annotations

import itertools
import json
import re
import subprocess
from contextlib import suppress
from typing import Any

from tezgah_core.evidence.redaction import excerpt, redact
from tezgah_core.sdk.errors import MisuseError, TezgahError
from tezgah_core.settings.features import find_program
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.claims import NAME, Proofs, claim_ids, claim_problems
from tezgah_core.workspace.research.course import now, refuse_for
from tezgah_core.workspace.research.experiments import protocol_problems
from tezgah_core.workspace.research.line import Line, UnreadableError, parse_object, shaped
from tezgah_core.workspace.research.model import Claim, Problem
from tezgah_core.workspace.research.ordering import History
from tezgah_core.workspace.store import editing, rewrite

_LOCK_SECONDS = 1
_ORX_SECONDS = 60
_RUN_ID = re.compile(r"\w[\w.-]{0,99}")


def add_claim(line: Line, text: str) -> tuple[str, list[Problem]]:
    """The claim's id, and its warnings."""
    given = parse_object(text, "standard input")
    with editing(line.scope, wait=_LOCK_SECONDS):
        line.state()
        taken = claim_ids(line)
        free = next(name for number in itertools.count(len(taken) + 1) if (name := f"C{number}") not in taken)
        data = {"id": free, "status": "hypothesis", "provenance": "ai-suggested", **given}
        claim = shaped(data, Claim, "standard input")
        problems = list(claim_problems(claim, "the claim", Proofs(line), taken))
        refuse_for(problems, "nothing was added")
        _append(line, NAME, data)
    return claim.id, problems


def add_source(line: Line, experiment: str, run: str, details: dict[str, str], output: str | None) -> str:
    """Returns the name of the saved output. Without `output`, OpenResearch is asked for the run's log."""
    if not _RUN_ID.fullmatch(run):
        raise MisuseError(f"{run!r} is no run id: use letters, digits, dots and hyphens.")
    folder = f"experiments/{experiment}"
    if folder not in line.experiments():
        raise MisuseError(f"{line.slug} has no experiment {experiment}. Write {folder}/protocol.md first.")
    name = f"{folder}/raw/{run}.log"
    refuse_for(list(protocol_problems(line, folder)), "the protocol is not ready")
    output = _orx_logs(line.scope, run) if output is None else output
    with editing(line.scope):
        if not History(line.scope).is_committed(line, folder):
            raise TezgahError(f"commit the protocol first: `tezgah research commit {line.slug}`.")
        if line.has(name):
            raise TezgahError(f"the run {run} is already saved, as {name}.")
        write_atomically(line.folder / name, redact(output).encode())
        _append(line, f"{folder}/results.jsonl", {"source": name, "run": run, "saved_at": now(), **details})
    return name


def _orx_logs(scope: Scope, run: str) -> str:
    program = find_program(scope.env, "orx")
    if program is None:
        raise TezgahError("OpenResearch (`orx`) is not installed. Give the run's output with --file.")
    try:
        done = subprocess.run(
            [program, "logs", run],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ORX_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as fault:
        raise TezgahError(
            f"`orx logs` gave no answer in {_ORX_SECONDS} s. Try again, or use --file."
        ) from fault
    if done.returncode or not done.stdout.strip():
        cause = excerpt(done.stderr.decode(errors="replace").strip(), 300) or "it printed nothing"
        raise TezgahError(f"`orx logs {run}` failed: {cause}")
    return done.stdout.decode(errors="replace")


def _append(line: Line, name: str, row: dict[str, Any]) -> None:
    def extended(text: str) -> str:
        whole, _, tail = text.rpartition("\n")
        kept = f"{whole}\n" if whole else ""
        # A last line with no ending is a torn write, unless an editor saved a whole row that way.
        with suppress(UnreadableError):
            parse_object(tail, name)
            kept += f"{tail}\n"
        return f"{kept}{json.dumps(row, ensure_ascii=False)}\n"

    rewrite(line.folder / name, extended)
