"""What a checkpoint costs beside one `git status`, and a worker's memory while it takes them.

python -m tests.benchmarks.checkpoints [SIZE...]
"""

import itertools
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.machine import Machine
from tezgah_core.evidence.checkpoints import api
from tezgah_core.evidence.ledger import Ledger, Origin
from tezgah_core.evidence.visit import Visit
from tezgah_core.runtime.control import worker_state

ROUNDS = 15
# Longer than the time for which a fresh stat is not trusted, as the pause between two calls is.
PAUSE = 0.04
_numbers = itertools.count()


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(machine, size):
    files = {f"pkg{n // 500}/mod{n // 25}/file{n}.py": f"value = {n}\n" * 40 for n in range(size)}
    tree = machine.make_repository(machine.home / f"Projects/tree{size}", files)
    # git reads again every file that is as young as its index.
    time.sleep(1.1)
    machine.git("status", cwd=tree)
    visit = Visit(machine.scope(tree), Ledger.open(machine.places), Origin(str(tree)), None)

    def take():
        assert api.take(visit, wait=600)

    def after(name):
        machine.write(tree / name, f"value = {next(_numbers)}\n")
        spent = timed(take)
        time.sleep(PAUSE)
        return spent, timed(take)

    first, samples = timed(take), []
    for _ in range(ROUNDS):
        status = timed(lambda: machine.git("status", "--porcelain", cwd=tree))
        edited, _ = after("pkg0/mod0/file0.py")
        created, next_one = after(f"pkg0/mod0/new{next(_numbers)}.py")
        samples.append((status, timed(take), edited, created, next_one))
    status, *others = (median(column) for column in zip(*samples, strict=True))
    ratios = (f"{spent / status:.1f}×" for spent in (*others, first))
    return f"{size:,}", f"{status * 1000:.1f} ms", *ratios, worker_memory(machine, tree)


def worker_memory(machine, tree):
    """Its peak, on Linux, after ten gated and recorded writes."""
    for number in range(10):
        call = {"session_id": tree.name, "cwd": str(tree), "tool_name": "Bash", "tool_use_id": f"t{number}"}
        call["tool_input"] = {"command": f"touch made{number}.py"}
        machine.hook("claude", "gate", json.dumps({**call, "hook_event_name": "PreToolUse"}), cwd=tree)
        machine.write(tree / f"made{number}.py", "")
        ended = {**call, "hook_event_name": "PostToolUse", "tool_response": {"stdout": "", "stderr": ""}}
        machine.hook("claude", "record", json.dumps(ended), cwd=tree)
    status = Path(f"/proc/{worker_state(machine.places).pid}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    machine.stop_worker()
    return next((f"{int(line.split()[1]) / 1024:.0f} MB" for line in lines if line.startswith("VmHWM")), "")


def main():
    base = Path(tempfile.mkdtemp(prefix="tz")).resolve()
    machine = Machine(base / "home")
    machine.git("config", "--global", "gc.auto", "0")
    print(
        "| Files | `git status` | No change | File edited | File created | The one "
        "after | First | Worker's peak |"
    )
    print("|---:" * 8 + "|")
    try:
        for size in map(int, sys.argv[1:] or (300, 5_000, 50_000)):
            print(f"| {' | '.join(measure(machine, size))} |", flush=True)
    finally:
        machine.stop_worker()
        shutil.rmtree(base, ignore_errors=True)


if __name__ == "__main__":
    main()
