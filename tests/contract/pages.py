"""Makes the tezgah-contract skill and the manual's tables from the rule files and the server registry.

Run `python -m tests.contract.pages` after changing one.
"""

import re

from tests.support.machine import PROJECT
from tezgah_core.contract.rulebook import built_in_rules
from tezgah_core.contract.servers import registry
from tezgah_core.settings.switches import switch_named

SKILL = PROJECT / "skills/tezgah-contract/SKILL.md"
MANUAL = PROJECT / "docs/contract.md"

_OPENING = """---
name: tezgah-contract
description: The full text and reasons of tezgah's rules. Use when a rule is unclear or two conflict.
---
<!-- Made from the rule files by `python -m tests.contract.pages`. -->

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


def manual():
    text = MANUAL.read_text(encoding="utf-8")
    for name, rows in (("rules", _rules()), ("servers", _servers())):
        header, *body = rows
        lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *body)]
        table = "\n".join((f"<!-- {name} -->", *lines, f"<!-- /{name} -->"))
        text = re.sub(rf"(?s)<!-- {name} -->.*<!-- /{name} -->", lambda _, table=table: table, text)
    return text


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


if __name__ == "__main__":
    SKILL.parent.mkdir(exist_ok=True)
    SKILL.write_text(skill(), encoding="utf-8")
    MANUAL.write_text(manual(), encoding="utf-8")
