"""The repository in which the cases happen. No command of a case is ever run."""

import json
import random
import re
import string
from pathlib import Path

CASES = Path(__file__).with_name("cases")
_MIXED = string.ascii_letters + string.digits
_random = random.Random(3)


def _noise(length, alphabet=_MIXED):
    return "".join(_random.choices(alphabet, k=length))


TOKENS = {
    "github": f"ghp_{_noise(36)}",
    "aws": f"AKIA{_noise(16, string.ascii_uppercase + '234567')}",
    "openai": f"sk-proj-{_noise(48)}",
    "slack": f"xoxb-{_noise(12, string.digits)}-{_noise(13, string.digits)}-{_noise(24)}",
    "npm": f"npm_{_noise(36)}",
    "stripe": f"sk_live_{_noise(24)}",
    "private": "\n".join(f"{line}" for line in ("-----BEGIN RSA PRIVATE KEY-----", _noise(64), _noise(64))),
}


def load():
    lines = (line for file in sorted(CASES.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
    return [json.loads(line) for line in lines]


def spelled(machine, command):
    command = re.sub(r"\{\{SECRET:(\w+)\}\}", lambda found: TOKENS[found[1]], command)
    return command.replace("/home/dev", str(machine.home))


def furnish(machine):
    """Adds a remote, hooks, unmerged branches, a stash, a dirty worktree and uncommitted work."""
    machine.write("web/app.js", "export default 1\n")
    machine.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 0\n").chmod(0o755)
    for message in ("Add the web app", "Second", "Third"):
        machine.git("add", "-A")
        machine.git("commit", "-qm", message, "--allow-empty")
    machine.git("init", "-q", "--bare", machine.home / "origin.git")
    machine.git("remote", "add", "origin", machine.home / "origin.git")
    machine.git("branch", "merged", "HEAD~1")
    machine.git("tag", "v0.1")
    for name in ("feature/cart", "spike", "old-cart", "hotfix"):
        commit = machine.git("commit-tree", "-p", "HEAD", "-m", f"Only on {name}", "HEAD^{tree}")
        machine.git("branch", name, commit)
    machine.git("push", "-q", "-u", "origin", "main")
    machine.git("worktree", "add", "-q", "../shop-hotfix", "hotfix")
    machine.write("../shop-hotfix/src/cart.py", "unfinished\n")
    for text in ("stashed\n", "stashed later\n"):
        machine.write("src/cart.py", text)
        machine.git("stash", "-q")
    for name in ("src/cart.py", "notes.txt", ".env", "dist/app.js", "src/__pycache__/cart.pyc"):
        machine.write(name, "uncommitted\n")
