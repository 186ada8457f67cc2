"""Draws the manual's pictures from real output:  python -m tests.manual.pictures"""

import io
import json
import re
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tests.support import claude
from tests.support.agent import Agent
from tests.support.machine import PROJECT, SCRIPTS, Machine

WIDTH = 124
FOLDER = PROJECT / "docs/pictures"


def draw(name, title, output):
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text.from_ansi(output.replace("\r", "").strip()), no_wrap=True)
    console.print()
    # rich would have the picture fetch its font.
    picture = re.sub(r"(?s)@font-face \{.*?\}", "", console.export_svg(title=title, unique_id=name))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.svg").write_text(picture, encoding="utf-8")


def session(machine, host, name, repository):
    agent = Agent(machine, name, cwd=repository, can_ask=False)
    agent.host = type(agent.host)(host, agent.host.info, None, None)
    agent.prompt()
    return agent


def main(machine):
    machine.env.update(TEZGAH_WORKER="0", COLUMNS=str(WIDTH), TERM="xterm-256color")
    claude.install(machine)
    agent, lines = session(machine, "claude", "4f1c9a02", machine.repo), []
    shown = {"model": {"display_name": "Opus"}, "context_window": {"used_percentage": 23}}
    steps = (
        lambda: None,
        lambda: agent.run("pytest -q", 0, "14 passed in 0.4s"),
        lambda: agent.edit("src/cart.py"),
        lambda: agent.stop("Should a coupon apply before or after tax?"),
    )
    for step in steps:
        step()
        lines.append(
            machine.hook(
                "claude", "render", json.dumps(claude.payload(machine, "Status", "4f1c9a02", **shown))
            )
        )
    draw("line", "the status line, four times in one session", "\n\n".join(line.strip() for line in lines))
    billing, site = (machine.make_repository(machine.repo.with_name(name)) for name in ("billing", "site"))
    other = session(machine, "codex", "b7e2d510", billing)
    other.run("pytest -q", 0, "212 passed in 9.1s")
    other.gate("git push --force")
    third = session(machine, "omp", "90aa31c7", site)
    third.run("pytest -q", 1, "2 failed, 30 passed in 1.2s")
    third.gate("git commit --no-verify -m wip")
    # Under `script`, which gives it a terminal to colour.
    draw("board", "tezgah", machine.run("script", "-qc", SCRIPTS / "tezgah", "/dev/null").stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tz") as base:
        main(Machine(Path(base, "home")))
