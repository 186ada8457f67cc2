"""Prints the speed table of docs/performance.md:  uv run python -m tests.benchmarks.speed [SECTION...]

It installs this checkout into a new environment, wires a scratch home, and times the commands that were
really wired, as whole processes. Run it on an idle machine. The peers come from tests/real/setup.
"""

import argparse
import platform
import tempfile
from pathlib import Path

from tests.benchmarks.speed import sections
from tests.benchmarks.speed.bench import Bench, install_copy

SECTIONS = {
    "hooks": sections.hooks,
    "javascript": sections.javascript,
    "checkpoints": sections.checkpoints,
    "ledger": sections.full_ledger,
    "large": sections.large_calls,
    "cold": sections.cold_starts,
    "memory": sections.memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    parser.add_argument("--rounds", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tz") as base:
        scripts = install_copy(Path(base, "env"))
        print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}\n")
        print("| Work | Median | p95 | Median against | Target |\n|---|--:|--:|--:|--:|")
        for name in options.sections or SECTIONS:
            bench = Bench(Path(base, name), scripts, options.rounds)
            try:
                for row in SECTIONS[name](bench):
                    print("|", " | ".join(row), "|", flush=True)
            finally:
                bench.tezgah("worker", "stop")


main()
