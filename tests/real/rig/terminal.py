"""A program in a terminal of its own, through tmux."""

import os
import signal
import subprocess
import time
from contextlib import suppress

from tests.support.programs import need

PATIENCE_SECONDS = 90
_RETRY_SECONDS = 3


def wait_until(condition, describe):
    """Returns what `condition` gives once that is true. `describe` words the failure."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.2)
    return result


class Terminal:
    def __init__(self, command, cwd, env, socket, width=160):
        self._tmux = [need("tmux", system=True), "-u", "-f", os.devnull, "-S", socket]
        self._env = {**env, "TERM": "xterm-256color"}
        size = ("-x", width, "-y", 50)
        self._process = int(
            self._call("new-session", "-dP", "-F", "#{pane_pid}", "-c", cwd, *size, "env", *command)
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(ProcessLookupError):
            os.killpg(self._process, signal.SIGKILL)
        self._call("kill-server")

    def screen(self):
        return self._call("capture-pane", "-p")

    def wait_for(self, text, beside=""):
        """Returns the first line of the screen that shows it, and `beside` too."""
        return wait_until(
            lambda: next(
                (line for line in self.screen().splitlines() if text in line and beside in line), None
            ),
            lambda: f"{text!r} never appeared on:\n{self.screen()}",
        )

    def confirm_until_exit(self):
        """For a command that may ask one question before it ends."""
        self.press("y", "Enter")
        wait_until(lambda: not self._call("list-panes"), self.screen)

    def press(self, *keys):
        self._call("send-keys", *keys)

    def submit(self, text, taken=lambda: True):
        """A program that is still starting may drop keys, so they are sent until they have an effect."""
        self._press_until(lambda: text in self.screen(), ("C-u",), ("-l", text))
        # An Enter that follows at once is taken for part of a paste.
        time.sleep(0.5)
        self._press_until(taken, ("Enter",))

    def _press_until(self, condition, *strokes):
        again = 0

        def attempt():
            nonlocal again
            if again and condition():
                return True
            if time.monotonic() > again:
                for keys in strokes:
                    self.press(*keys)
                again = time.monotonic() + _RETRY_SECONDS
            return False

        wait_until(attempt, self.screen)

    def _call(self, *arguments):
        command = [str(word) for word in (*self._tmux, *arguments)]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        return subprocess.run(command, env=self._env, check=False, **options).stdout
