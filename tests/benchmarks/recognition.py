"""Measures check recognition on a corpus of real commands.

    python tests/benchmarks/recognition.py CORPUS.jsonl.gz [--list]

Each line has a `command` and its `exit`; the rows to measure also have an `output_tail`. The corpus has no
labels, so a row is taken for a test run by the plain patterns below, which share nothing with the product.
"""

import argparse
import gzip
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from tezgah_core.evidence.checks.model import Kind, Result
from tezgah_core.evidence.checks.recognition import recognise_by_tables
from tezgah_core.evidence.checks.results import Step, judge_steps
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Outcome, Session, ToolCall
from tezgah_core.shell.reader import read_call

ROOT = Path("/testbed")
HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?(.*)\n(?s:.*?)^\1$", re.MULTILINE)
RUNNER = re.compile(
    r"(?:^|&&|;|\|\|)\s*(?:\w+=\S+ +|timeout \d+ +|\S*python[\d.]* +(?:-\w+ \S+ +)*?(?:-m +)?)*"
    r"\S*(?:\bpytest|\bunittest|runtests\.py|bin/test|bin/doctest|\btox|manage\.py test|django test)"
    r"(?=\s|$)(?P<rest>.*)",
    re.MULTILINE,
)
INERT = re.compile(r"--version|--help|--collect-only|--fixtures| -h\b")
SUMMARY = re.compile(
    r"^Ran \d+ tests? in |\d+ (?:passed|failed).* in [\d.]+ ?s|tests finished: ", re.MULTILINE
)
FAILURE = re.compile(r"^FAILED\b|\b[1-9]\d* failed\b|DO \*NOT\* COMMIT", re.MULTILINE)


def runs_tests(row):
    named = [found["rest"] for found in RUNNER.finditer(HEREDOC.sub(r"\2", row["command"]))]
    is_script = re.search(r"python[\d.]* |^\./", row["command"], re.MULTILINE) and SUMMARY.search(
        row["output_tail"]
    )
    return any(not INERT.search(rest) for rest in named) or bool(is_script)


def recorded(tables, row):
    call = ToolCall(Session("", ROOT), "", "", (RunShell(row["command"]),))
    runs = read_call(call, {"HOME": "/home/dev"}).runs
    steps = [Step.of(run, recognise_by_tables(tables, run, ROOT)) for run in runs]
    judged = judge_steps(tables, steps, Outcome.exited(row["exit"], row["output_tail"]))
    return [run.result for run in judged.values() if run.check.kind is Kind.TEST]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--list", action="store_true", help="show the rows that disagree")
    options = parser.parse_args()
    tables, rows = load_tables(installed()), defaultdict(list)
    with gzip.open(options.corpus, "rt", encoding="utf-8") as lines:
        for row in filter(lambda row: "output_tail" in row, map(json.loads, lines)):
            results = recorded(tables, row)
            passed = bool(results) and set(results) == {Result.PASS}
            if not runs_tests(row):
                rows["no test, but counted" if results else "no test, and not counted"].append(row)
            else:
                rows["recognised" if results else "missed"].append(row)
            if row["exit"] or FAILURE.search(row["output_tail"]):
                rows["failed, but recorded as a pass" if passed else "failed, and no pass recorded"].append(
                    row
                )
            elif results and not passed:
                rows["exit 0, but no pass recorded"].append(row)
    for name, found in sorted(rows.items()):
        print(f"{len(found):5}  {name}")
        for row in found if options.list and ("but" in name or name == "missed") else ():
            print(f"       {row['command'][-200:]!r} -> {row['exit']} {row['output_tail'][-200:]!r}")
    share = len(rows["recognised"]) / (len(rows["recognised"]) + len(rows["missed"]))
    print(f"{share:.1%} of test runs recognised")
    return share < 0.98 or bool(rows["failed, but recorded as a pass"] or rows["no test, but counted"])


if __name__ == "__main__":
    sys.exit(main())
