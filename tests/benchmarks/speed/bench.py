"""An installed copy wired into a scratch home, and interleaved timing."""

import json
import random
import statistics
import subprocess
import sys
import time

from tests.support.machine import PROJECT, Machine

HOOK_FILES = {
    "claude": ".claude/skills/tezgah/hooks/hooks.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}
WARM_UP = 5


def install_copy(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-qq", PROJECT], check=True)
    return folder / "bin"


class Bench(Machine):
    def __init__(self, home, scripts, rounds):
        super().__init__(home)
        self.scripts, self.rounds = scripts, rounds
        self.env["PATH"] = f"{scripts}:{self.env['PATH'].partition(':')[2]}"
        done = self.tezgah("install", "--hosts", "claude,codex,cursor", "--yes")
        assert done.returncode == 0, done.stderr

    def tezgah(self, *arguments, **options):
        return self.run(self.scripts / "tezgah", *arguments, **options)

    def wired(self, host, event):
        """The hook as its host starts it: through a shell."""
        if event == "statusLine":
            name = ".claude/settings.json" if host == "claude" else ".cursor/cli-config.json"
            command = json.loads((self.home / name).read_text())[event]["command"]
        else:
            entry = json.loads((self.home / HOOK_FILES[host]).read_text())["hooks"][event][0]
            command = entry.get("hooks", [entry])[0]["command"]
        return ["/bin/bash" if host == "codex" else "/bin/sh", "-c", command]

    def time(self, command, payload=None, *, cwd=None, expect="", env=None):
        """Seconds for one whole process. An answer that is a fault, or lacks `expect`, is no measurement."""
        data = b"" if payload is None else json.dumps(payload).encode()
        options = {"cwd": cwd or self.repo, "env": {**self.env, **(env or {})}, "capture_output": True}
        began = time.perf_counter()
        done = subprocess.run(command, input=data, check=True, **options)
        spent = time.perf_counter() - began
        assert expect.encode() in done.stdout, done
        assert b"was skipped" not in done.stdout, done
        return spent

    def bare_python(self):
        return self.time([self.scripts / "python", "-c", "pass"])

    def interleave(self, works, rounds=None):
        """Runs every work once a round, in a new order each round, beside P. Each returns its own seconds."""
        works = {"P": self.bare_python, **works}
        samples = {name: [] for name in works}
        order = random.Random(1)
        for _ in range((rounds or self.rounds) + WARM_UP):
            for name in order.sample(list(works), len(works)):
                samples[name].append(works[name]())
        return {name: values[WARM_UP:] for name, values in samples.items()}


def median(samples):
    return statistics.median(samples)


def row(name, samples, against, target=""):
    p95 = statistics.quantiles(samples, n=20, method="inclusive")[-1]
    return name, f"{median(samples) * 1e3:.2f} ms", f"{p95 * 1e3:.2f} ms", against, target


def in_p(name, samples, target="", label=None):
    return row(label or name, samples[name], f"{median(samples[name]) / median(samples['P']):.2f} P", target)
