"""Makes the manual's reference tables and the tezgah-contract skill:  python -m tests.manual.generate"""

import re

from tests.support.machine import PROJECT
from tezgah_core.contract.rulebook import built_in_rules
from tezgah_core.contract.servers import registry
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.native import Spec
from tezgah_core.settings.switches import known_switches, switch_named
from tezgah_core.status.legend import ROWS

SKILL = PROJECT / "skills/tezgah-contract/SKILL.md"
HOSTS = ("claude", "codex", "cursor", "omp", "opencode", "dsh")

_OPENING = """---
name: tezgah-contract
description: The full text and reasons of tezgah's rules. Use when a rule is unclear or two conflict.
---
<!-- Made from the rule files by `python -m tests.manual.generate`. -->

# The contract

These are the default rules. The user may have changed or turned off some: what this session was told
holds, and `tezgah contract` prints it.

1. Find the rule below, and read why it exists.
2. When two pull apart, the user's own instruction comes first, then integrity and consent, then the
   whole ask, then minimal code and shape.
3. When a call is refused or a reply is sent back, do what the message says. If you think it wrong, tell
   the user.

For example, the user asks for CSV export "with tests and docs", and one test fails. Minimal code picks
the standard `csv` module; it does not drop the docs. Integrity forbids skipping the test. The reply
begins: "Export works except for embedded newlines: `pytest tests/test_export.py` has 1 failure of 6."
"""


def skill():
    parts = [_OPENING]
    for rule in built_in_rules():
        when = " (when the prompt calls for it)" if rule.conditional else ""
        text = rule.text.replace("{{language}}", "the user's language (or `reply_language`, if it is set)")
        parts.append(f"## {rule.name}{when}\n\n{text}\n\n{rule.detail}\n")
    return "\n".join(parts)


def generated():
    """Each file with the text that it should have.

    A part stands between `<!-- NAME -->` and `<!-- /NAME -->`.
    """

    def filled(found):
        return f"<!-- {found[1]} -->\n{_PARTS[found[1]]()}\n<!-- /{found[1]} -->"

    pages = {page: page.read_text(encoding="utf-8") for page in PROJECT.glob("docs/*.md")}
    part = re.compile(r"(?s)<!-- ([\w-]+) -->.*?<!-- /\1 -->")
    return {SKILL: skill(), **{page: part.sub(filled, text) for page, text in pages.items()}}


def _table(rows):
    header, *body = rows
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *body))


def _hosts():
    return [installed().host(name).info for name in HOSTS]


def _capabilities():
    yield "Host", "Name", "Tested", *Spec
    for host in _hosts():
        tested = "in the real program" if host.verified else "**unverified**"
        yield host.title, f"`{host.name}`", tested, *(host.verbs[spec].support for spec in Spec)


def _limits():
    return "\n\n".join(
        "\n".join((f"**{host.title}**\n", *(f"- {limit}" for limit in host.limits))) for host in _hosts()
    )


def _gate_rules():
    yield "Rule", "Answer", "On", "Also off with"
    for rule in installed().collect("rules"):
        yield f"`{rule.name}`", rule.answer, rule.summary, f"`{rule.switch}`" if rule.switch else ""


def _switches():
    yield "Name", "Turns off", "File", "Its mark needs trust"
    for switch in known_switches().values():
        summary = f"{switch.summary}; off until this file exists" if switch.opt_in else switch.summary
        yield f"`{switch.name}`", summary, f"`{switch.file}`", "no" if switch.shared else "yes"


def _commands():
    yield "Command", "Does"
    for command in sorted(installed().collect("commands"), key=lambda command: command.name):
        verbs = getattr(command.load(), "commands", ())
        yield f"`tezgah {command.name}`" + (f" {', '.join(sorted(verbs))}" if verbs else ""), command.summary


def _rules():
    yield "Rule", "What it asks", "When", "Enforcement", "Switch", "In `guard`"
    for rule in built_in_rules():
        yield (
            rule.name,
            rule.summary,
            "armed" if rule.conditional else "always",
            ": ".join(filter(None, (rule.enforcement, rule.by))),
            f"`{switch_named(rule.switch or rule.name).file}`",
            "yes" if rule.guard else "no",
        )


def _servers():
    yield "Server", "Job", "Started as", "Tools", "Schema bytes"
    for one in registry().values():
        command = " ".join((one.command, *one.arguments))
        yield one.name, one.summary, f"`{command}`", str(one.tools), f"{one.schema_bytes:,}"


_PARTS = {
    "rules": lambda: _table(_rules()),
    "servers": lambda: _table(_servers()),
    "capabilities": lambda: _table(_capabilities()),
    "limits": _limits,
    "gate-rules": lambda: _table(_gate_rules()),
    "switches": lambda: _table(_switches()),
    "commands": lambda: _table(_commands()),
    "legend": lambda: _table((("Part", "Meaning"), *((name.strip(), meaning) for name, meaning in ROWS))),
}

if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
