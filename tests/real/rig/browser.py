"""dsh's web page, in Chromium."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.real.rig.terminal import PATIENCE_SECONDS, wait_until
from tests.support.programs import need


class WebPage:
    def __init__(self, page):
        self.page = page

    def screen(self):
        return self.page.locator("body").inner_text()

    def wait_for(self, text):
        """Returns the first line of the page that shows it."""
        return wait_until(
            lambda: next((line for line in self.screen().splitlines() if text in line), None),
            lambda: f"{text!r} never appeared on:\n{self.screen()}",
        )

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def submit(self, text, taken=None):
        self.page.locator("textarea:enabled").last.fill(text)
        self.click("Send message")


@contextmanager
def dsh_page(stage):
    """A new session in the shop."""
    chromium, machine = need("chromium", system=True), stage.machine
    log = machine.home.with_name("web.log")
    with log.open("w") as output:
        command = [stage.program, "web", "--no-open", "--port", "0"]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        server = subprocess.Popen(
            command, cwd=machine.repo, env=machine.env, start_new_session=True, **streams
        )
    try:
        address = wait_until(
            lambda: re.search(r"(http://127\.0\.0\.1:\d+)\n", log.read_text()), log.read_text
        )
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            web = WebPage(browser.new_page(viewport={"width": 1500, "height": 900}, locale="en-US"))
            web.page.set_default_timeout(PATIENCE_SECONDS * 1000)
            web.page.goto(address[1])
            for name in ("Continue", "Choose workspace", "Projects", "shop", "Open"):
                web.click(name)
            yield web
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
