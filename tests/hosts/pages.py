"""Writes the generated parts of docs/hosts.md. Run: python -m tests.hosts.pages"""

import re

from tests.support.machine import PROJECT
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.native import Spec

PAGE = PROJECT / "docs/hosts.md"
ORDER = ("claude", "codex", "cursor", "omp", "opencode", "dsh")


def capabilities(hosts):
    rows = [("Host", "Name", "Tested", *Spec), ("---",) * (3 + len(Spec))]
    for host in hosts:
        tested = "in the real program" if host.verified else "**unverified**"
        rows.append((host.title, f"`{host.name}`", tested, *(host.verbs[spec].support for spec in Spec)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def limits(hosts):
    return "\n\n".join(
        "\n".join((f"**{host.title}**\n", *(f"- {limit}" for limit in host.limits))) for host in hosts
    )


def current():
    text, hosts = PAGE.read_text(), [installed().host(name).info for name in ORDER]
    for part in (capabilities, limits):
        opening, closing = f"<!-- {part.__name__} -->", f"<!-- /{part.__name__} -->"
        before, _, after = re.split(f"({opening}.*{closing})", text, flags=re.DOTALL)
        text = f"{before}{opening}\n{part(hosts)}\n{closing}{after}"
    return text


if __name__ == "__main__":
    PAGE.write_text(current())
