"""One rule of the contract, as its Markdown file states it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from attrs import evolve, field, frozen

from tezgah_core.settings.features import SWITCHES
from tezgah_core.workspace.frontmatter import BrokenFileError, read_document, sections

MISSING = "if the tool is missing"
SIZE_LIMIT = 64_000

# Any other heading belongs to the rule's own text.
_RESERVED = re.compile(
    r"(?im)^## (?:short|detail|if the tool is missing|if (?:pony|attribution) is \w+)[ \t]*$"
)


class Enforcement(StrEnum):
    ENFORCED = "enforced"
    PARTLY = "partly enforced"
    PROSE = "prose only"


@frozen
class ContractRule:
    """docs/contract.md explains the fields. `variants` replace `text` under the condition that names them."""

    name: str
    path: Path
    text: str
    summary: str = ""
    order: int = 1_000
    switch: str = ""
    guard: bool = False
    enforcement: Enforcement = Enforcement.PROSE
    by: str = ""
    reminder: str = ""
    pointer: str = ""
    pointer_if_missing: str = ""
    when: tuple[str, ...] = ()
    needs: str = ""
    short: str = ""
    detail: str = ""
    variants: Mapping[str, str] = field(factory=dict)

    @property
    def conditional(self) -> bool:
        return bool(self.pointer or self.when)

    def replaced_by(self, other: ContractRule) -> ContractRule:
        """The words change. Its place, its switch, its enforcement and the prompts that arm it do not."""
        return evolve(
            self,
            path=other.path,
            text=other.text,
            short=other.short,
            variants=other.variants,
            reminder=other.reminder,
            when=other.when,
            pointer=other.pointer or (self.summary if self.pointer else ""),
            pointer_if_missing=other.pointer_if_missing,
        )


def read_rule(path: Path) -> ContractRule:
    if path.stat().st_size > SIZE_LIMIT:
        raise BrokenFileError(path, 1, f"a rule file may have {SIZE_LIMIT:,} bytes at most.")
    document = read_document(path)
    reserved = _RESERVED.search(document.body)
    cut = reserved.start() if reserved else len(document.body)
    text, parts = document.body[:cut].strip(), sections(document.body[cut:])
    order = document.text("order", "1000")
    if not order.isdecimal():
        raise document.error("order", f"`order` must be a whole number, not {order!r}.")
    return ContractRule(
        name=path.stem.lower(),
        path=path,
        text=text,
        summary=document.text("summary") or text.partition("\n")[0].lstrip("# ")[:70],
        order=int(order),
        switch=document.text("switch"),
        guard=document.flag("guard"),
        enforcement=Enforcement(document.word("enforcement", tuple(Enforcement), Enforcement.PROSE)),
        by=document.text("by"),
        reminder=document.text("reminder"),
        pointer=document.text("pointer"),
        pointer_if_missing=document.text("pointer_if_missing"),
        when=document.items("when"),
        needs=document.word("needs", tuple(SWITCHES)),
        short=parts.get("short", ""),
        detail=parts.get("detail", ""),
        variants={name: part for name, part in parts.items() if name.startswith("if ")},
    )
