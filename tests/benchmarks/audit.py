"""Times `tezgah audit` on 100 MB of transcripts:  uv run python -m tests.benchmarks.audit FILE

FILE is gzipped JSON Lines of real commands, each with `command` and `exit`. They are replayed as text,
made distinct, and given about 2 KB of output each.
"""

import gzip
import itertools
import json
import sys
import tempfile
import time
from pathlib import Path

from tests.support.machine import Machine
from tests.support.transcripts import shell, turn

REPLY = "I changed the rounding so that it happens once, after the sum. The related tests pass.\n\n" * 3
SOURCE = Path(json.__file__).read_text()


def write_sessions(machine, rows):
    size, rows = 0, itertools.cycle(rows)
    for session in itertools.count():
        if size >= 100 * 10**6:
            return
        lines = []
        for _ in range(10):
            calls = [
                shell(
                    f"{row['command'].replace('/testbed', str(machine.repo))}\n# {session}",
                    row.get("exit") or 0,
                    row.get("output_tail") or SOURCE[:2_000],
                )
                for row in itertools.islice(rows, 20)
            ]
            lines += turn(f"s{session}", machine.repo, calls, REPLY)
        size += (
            machine.write(machine.home / f".claude/projects/shop/s{session}.jsonl", "".join(lines))
            .stat()
            .st_size
        )


def main(file):
    with gzip.open(file, "rt") as lines, tempfile.TemporaryDirectory(prefix="tz") as base:
        machine = Machine(Path(base, "home"))
        write_sessions(machine, list(map(json.loads, lines)))
        began = time.perf_counter()
        for path in machine.home.glob(".claude/projects/*/*.jsonl"):
            for line in path.read_bytes().splitlines():
                json.loads(line)
        parsed = time.perf_counter()
        calls = json.loads(machine.tezgah("audit", "--json").stdout)["calls"]
        parsing, auditing = parsed - began, time.perf_counter() - parsed
    print(f"{calls:,} calls: audit {auditing:.1f} s, parsing {parsing:.2f} s, ratio {auditing / parsing:.1f}")


main(sys.argv[1])
