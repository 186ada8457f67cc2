"""A real host in a scratch home, with tezgah installed and a scripted model to talk to."""

import importlib
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.real.rig.model import ScriptedModel
from tests.real.rig.terminal import Terminal, wait_until
from tests.support.machine import SCRIPTS, Machine
from tests.support.programs import need
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.stop.records import Answer, ReplyJudged

HOSTS = sorted(path.stem for path in Path(__file__).parents[1].glob("drivers/*.py"))

_PATIENCE_SECONDS = 240


def driver_class(host):
    return importlib.import_module(f"tests.real.drivers.{host}").Driver


@contextmanager
def staged(host, *, install=True):
    program = need(driver_class(host).program)
    # A short path, for the sockets in it. The space and the letter are there to catch bad quoting.
    base = Path(tempfile.mkdtemp(prefix="tz")).resolve()
    stage = Stage(host, program, Machine(base / "ev ş"))
    try:
        if install:
            stage.install()
        yield stage
    finally:
        stage.model.close()
        stage.machine.stop_worker()
        shutil.rmtree(base, ignore_errors=True)


class Stage:
    def __init__(self, host, program, machine):
        self.host, self.program, self.machine = host, program, machine
        self.driver = driver_class(host)(machine)
        self.model = ScriptedModel(self.driver)
        temporary = machine.home.with_name("tmp")
        temporary.mkdir()
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), self.model.url)
        direct = dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost")
        # Only this host and its runtime: an MCP server on the PATH would be wired, and leave a daemon behind.
        folders = (SCRIPTS, program.parent, need("node").parent, machine.env["PATH"])
        path = os.pathsep.join(map(str, folders))
        # Python's bytecode goes by whole seconds, and would hide an edit that keeps a file's size.
        machine.env.update(proxies, **direct, PATH=path, TMPDIR=str(temporary), PYTHONDONTWRITEBYTECODE="1")
        machine.env.update(self.driver.configure(self.model.url))

    def install(self, *options):
        done = self.machine.tezgah("install", "--hosts", self.host, "--yes", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def repository(self, name):
        """A fresh copy of the shop under the roots, so that a scenario inherits no evidence."""
        return self.machine.make_repository(self.machine.repo.with_name(name))

    def play(self, script, prompt="Fix the cart.", *, cwd=None, resume=False, options=(), env=None):
        """One headless launch. Returns the `Run`."""
        run, cwd = self.model.load(script), cwd or self.machine.repo
        command = [self.program, *options, *self.driver.headless(prompt, resume)]
        # A file and not a pipe, which a process that outlives the host would hold open.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            host = subprocess.Popen(
                command,
                cwd=cwd,
                env={**self.machine.env, "PWD": str(cwd), **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            with suppress(subprocess.TimeoutExpired):
                host.wait(_PATIENCE_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(host.pid, signal.SIGKILL)
            host.wait()
            output.seek(0)
            run.output = output.read()
        self._raise_faults()
        assert host.returncode == 0, f"{self.host} exited with {host.returncode}:\n{run.output}"
        return run

    def converse(self, script, prompt="Fix the cart."):
        """Like `play`, in the terminal interface. It lasts until tezgah lets a reply through."""

        def turn_is_over():
            judged = Ledger.open(self.machine.places).latest(ReplyJudged)
            return judged and judged.record.answer is not Answer.BLOCKED

        run = self.model.load(script)
        with self.terminal() as terminal:
            terminal.submit(prompt, lambda: run.exchanges)
            wait_until(turn_is_over, terminal.screen)
            run.output = terminal.screen()
        return run

    @contextmanager
    def terminal(self, cwd=None):
        """The host's terminal interface, ready for a prompt. Give the model its script with `model.load`."""
        cwd = cwd or self.machine.repo
        command, socket = [self.program, *self.driver.interactive()], self.machine.home.with_name("tmux")
        with Terminal(command, cwd, {**self.machine.env, "PWD": str(cwd)}, socket) as terminal:
            terminal.wait_for(self.driver.ready)
            yield terminal
        self._raise_faults()

    def _raise_faults(self):
        if self.model.faults:
            raise self.model.faults.pop()
