"""Feeds the reader mangled shell text, and reports each input that crashes it or takes over two seconds.

    python tests/shell/fuzz.py --seconds 600 --seed 1

No input is ever executed.
"""

import argparse
import faulthandler
import random
import sys
import time
import traceback
from pathlib import Path

from tezgah_core.sdk.actions import ApplyPatch, RunCode, RunShell
from tezgah_core.shell.reader import read_actions

SLOW_SECONDS = 2
SEEDS = [
    "git -C a commit -m \"$(cat <<'EOF'\nit's (here\nEOF\n)\" -n",
    "cat <<-E | tee f && g\n\tx $HOME `id` ${A:-b}\n\tE\nz",
    'T=$(mktemp -d); cd $T && rm -rf ~/x "$HOME"/* a{b,c}/{1..2}',
    "find . -name '*.pyc' -exec rm -rf {} \\; ; echo a b | xargs -I% mv % %.x",
    "sudo -u x env A=1 timeout 5 bash -lc 'cd /w; uv run python -m pytest || true'",
    'f() { rm "$@"; }; for i in a b; do f ${i%.x}; done > log 2>&1 &',
    "case $x in a|b) ls;; *) rm y;; esac; if [[ -f x ]]; then a; elif b; then c; else d; fi",
    'set -eo pipefail; A=(x "y z"); export B="${A[@]}"; while read l; do ((i++)); done < <(ls)',
    "sed -i '' -e 's/a/b&/' -e '3a foo' f; perl -pi -e 's/x/y/g' g; printf '%s\\n' a b >> h",
    "python3 -c \"p = Path.home() / 'a'; open(p, 'w').write(s.replace('a', 'b')); os.system('rm x')\"",
    "node -e \"fs.rmSync('a', {recursive: true}); spawnSync('git', ['push'])\"; cp -r a b/; ln -s a",
    "git apply <<'E'\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\nE\npatch -p1 < x; dd if=a of=b",
    "apply_patch <<'E'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n-x\n+y\nE",
    "echo 'rm x' > s; sh s; eval \"$(cat s)\"; docker exec -e A=1 db ssh h psql <<< $'a\\n'",
]
BITS = [
    *"'\"`\\$(){}[]<>|&;#!*?~=, \t\n\r\0\udcff\ufffcé",
    "$(",
    "${",
    "$((",
    "<<",
    "<<E\n",
    "&&",
    "||",
    "-",
    "--",
]
WORDS = " ".join(SEEDS).split()


def mangled(chance):
    text = chance.choice(SEEDS)
    for _ in range(chance.randint(1, 6)):
        at = chance.randint(0, len(text))
        end = at + chance.choice((0, 0, 1, 3, 12))
        middle = chance.choice((chance.choice(BITS), f" {chance.choice(WORDS)} ", chance.choice(SEEDS), ""))
        if chance.random() < 0.01:
            middle = (middle + text[at:end]) * chance.choice((40, 400, 4000))
        text = text[:at] + middle + text[end:]
    return text


def read(text, chance):
    action = chance.choices((RunShell(text), RunCode("python", text), ApplyPatch(text)), (18, 1, 1))
    return read_actions(action, Path("/nowhere/project"), {"HOME": "/nowhere/home"})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance, deadline = random.Random(given.seed), time.monotonic() + given.seconds
    inputs = faults = slowest = 0
    while time.monotonic() < deadline:
        text, started, fault = mangled(chance), time.thread_time(), None
        faulthandler.dump_traceback_later(120, exit=True)
        try:
            read(text, chance)
        except Exception:
            fault = traceback.format_exc(limit=-2)
        took = time.thread_time() - started
        inputs, slowest = inputs + 1, max(slowest, took)
        if fault or took > SLOW_SECONDS:
            faults += 1
            print(f"{len(text)} characters: {text[:300]!a}\n{fault or f'{took:.1f} s'}", flush=True)
    print(f"{inputs} inputs, {faults} faults, slowest {slowest:.2f} s")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
