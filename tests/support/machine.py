"""A scratch home, and the ways in which a user or a host reaches tezgah inside it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tezgah_core.runtime.control import stop_worker
from tezgah_core.settings.places import Places
from tezgah_core.settings.scope import Scope

PROJECT = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sys.executable).parent
OUTER_ENVIRONMENT = dict(os.environ)
"""As the suite was started. Read single settings from it, such as CI; never pass it on."""

FILES = {
    ".gitignore": ".env\n__pycache__/\n.pytest_cache/\nnode_modules/\ndist/\nbuild/\ntarget/\n",
    "README.md": "# shop\n",
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    "src/cart.py": "def total():\n    return 1\n",
    "tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total() > 0\n",
}


def scratch_environment(home):
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join((str(SCRIPTS), "/usr/local/bin", "/usr/bin", "/bin")),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


class Machine:
    def __init__(self, home):
        self.home = home
        self.env = scratch_environment(home)
        self.repo = home / "Projects/shop"
        home.mkdir(parents=True)
        identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        (home / ".gitconfig").write_text(identity)
        self.make_repository(self.repo)

    @property
    def places(self):
        return Places.of(self.env)

    def scope(self, cwd=None):
        return Scope(cwd or self.repo, self.env)

    def make_repository(self, path, files=FILES):
        path.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            self.write(path / name, text)
        self.git("init", "-q", cwd=path)
        self.git("add", "-A", cwd=path)
        # Long ago, or a session that starts within the same second would count it as its own.
        self.git(
            "commit",
            "-qm",
            "Start",
            "--allow-empty",
            cwd=path,
            env={"GIT_COMMITTER_DATE": "2020-01-01T00:00"},
        )
        return path

    def write(self, name, content):
        """`name` is relative to the repository, or absolute."""
        path = self.repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *command, stdin="", cwd=None, env=None, timeout=120):
        return subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.repo,
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=timeout,
            check=False,
        )

    def git(self, *arguments, **options):
        done = self.run("git", *arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def tezgah(self, *arguments, **options):
        return self.run(SCRIPTS / "tezgah", *arguments, **options)

    def hook(self, host, spec, payload, **options):
        """What `tezgah hook` printed."""
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = self.tezgah("hook", host, spec, stdin=text, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def stop_worker(self):
        stop_worker(self.places)
