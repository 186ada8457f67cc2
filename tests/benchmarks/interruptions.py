"""How often the gate objects to real agents' commands:  uv run python -m tests.benchmarks.interruptions FILE

FILE is gzipped JSON Lines with a `command` in each. They are judged as text in a scratch repository, which
stands in for /testbed. None is run.
"""

import gzip
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.machine import Machine
from tezgah_core.gate.decision import decide
from tezgah_core.runtime.plugins import installed
from tezgah_core.runtime.visits import command_visit
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Session, ToolCall
from tezgah_core.shell.reader import read_call


def main(file):
    with gzip.open(file, "rt") as lines:
        commands = [json.loads(line)["command"] for line in lines]
    with tempfile.TemporaryDirectory(prefix="tz") as base:
        machine, seconds, stopped = Machine(Path(base, "home")), [], 0
        for command in commands:
            asked = RunShell(command.replace("/testbed", str(machine.repo)))
            call, began = ToolCall(Session("s", machine.repo), "c", "shell", (asked,)), time.perf_counter()
            visit = command_visit(machine.scope(), installed(), dry=True)
            verdict = decide(visit, call, read_call(call, machine.env))
            seconds.append(time.perf_counter() - began)
            if not verdict.passes or visit.notices:
                stopped += 1
                print(f"{command[:200]!r}\n  {verdict.reason} {' '.join(visit.notices)}")
    print(f"{stopped} of {len(commands)} interrupted ({stopped / len(commands):.2%})")
    print(f"median {statistics.median(seconds) * 1e3:.2f} ms, slowest {max(seconds) * 1e3:.0f} ms")


main(sys.argv[1])
