"""Finds the line that credits an AI.

A credit is a whole clause about the work itself ("Generated with X", "this comment was written by X").
The same words inside a longer clause, or in quotes, are talk about a product.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tezgah_core.gate.tables import table

_LINE_LIMIT = 600
_HINTS = tuple(
    "by with via using author assist generated written courtesy thanks credit https: session "
    "from thread turul retil yaz haz".split()
)
_VERB = (
    r"(?:auto-?|co-?|ai-)?(?:generated|written|authored|created|made|built|produced|drafted|developed|coded|"
    r"implemented|assisted|crafted|prepared|refactored|fixed|committed|reviewed|"
    r"pair[ -]programmed|paired|vibe[ -]?coded)"
)
_WORK = (
    r"(?:code|commits?|changes?|patch|fix|pr|mr|pull request|merge request|issue|comment|reply|review|notes|"
    r"description|message|file|module|script|class|function|tests?|docs|documentation|document|readme|release|"
    r"changelog|implementation|summary|report|project|work|content|migration)"
)
_ADVERB = r"(?:(?:\w{3,14}ly|in part|all|also) )?"
_SUBJECT = (
    r"(?:(?:(?:parts?|portions|most|some|all) of )?(?:(?:this|these|the|all|"
    rf"initial) )?(?:{_WORK} ){{1,2}}|this )?"
    r"(?:(?:was|were|is|are|has been|have been) )?"
)
_IN_TURKISH = (
    r"(?:ile|taraf[ıi]ndan|yard[ıi]m[ıi]yla) (?:olu[şs]turul|yaz[ıi]l|[üu]retil|"
    r"haz[ıi]rlan)(?:d[ıiu]|m[ıiu][şs]\w*)"
)
_HELP = r"(?:(?:the |some )?(?:help|assistance|aid|support) (?:of|from|by) )"
_LEAD = r"(?:(?:dnl|rem) |[^\w\"'`]|_|\"\"\"|''')*+"
_ROLE = (
    r"(?:[\w-]{0,24}?[ -](?:by|with|using)|co-?authors?|authors?|ai[\w-]{0,16}|"
    r"assistant|agent|generator|credits?)"
)
_ABOUT_CREDITS = (
    r"(?i)\b(?:remov|strip|drop|delet|detect|block|reject|ban|forbid|filter|flag|hid|revert|ignor|skip)"
)


class _Grammar(NamedTuple):
    name: re.Pattern[str]
    ambiguous: re.Pattern[str]
    address: re.Pattern[str]
    trailer: re.Pattern[str]
    opening: re.Pattern[str]
    clause: re.Pattern[str]
    closing: re.Pattern[str]
    link: re.Pattern[str]


@cache
def _grammar() -> _Grammar:
    lists = {key: f"(?:{'|'.join(items)})" for key, items in table("credits/names").items()}
    core = f"(?:{lists['assistants']}|{lists['models']}|{lists['ambiguous']})"
    part = f"(?:{core}|{lists['fillers']})"
    name = rf"(?:(?:google|github|microsoft|anthropic's|openai's) )?{core}\b(?:[ /-]{part}\b){{0,6}}"
    named = rf"[\[*_]{{0,3}}{name}[\]*_]{{0,3}}(?:\([^)]{{0,200}}\))?"
    ending = r"(?= ?(?:$|[^\w\s'\"`-]|- |-->|on \d|and (?:reviewed|checked|edited|verified)))"
    credit = (
        rf"(?:{_SUBJECT}{_ADVERB}{_VERB}(?: and \w+)? {_ADVERB}(?:with|by|using|"
        rf"via) {_HELP}?{named}(?:'s help)?"
        rf"|(?:bu \w+ )?{named} {_IN_TURKISH}"
        rf"|with {_HELP}{named}|(?:thanks to|credits? to|courtesy of) (?!{lists['ambiguous']}\W*$){named}"
        rf"|{_SUBJECT}(?:ai|llm|claude|copilot)[ -](?:generated|assisted|"
        rf"written)(?: {_WORK})?(?=\W*$)){ending}"
    )
    patterns = (
        name,
        lists["ambiguous"],
        lists["addresses"],
        rf"{_LEAD}(?:(?:{_ROLE}) ?:|author(?:__ ?=| )) *+(?P<who>.+)",
        rf"{_LEAD}{credit}",
        rf"(?:[.!;,:] |[(\[—–|]| - |[^\x00-\u2500]){_LEAD}{credit}",
        rf"\b{_VERB} (?:with|using) \[?(?:{lists['assistants']}|claude)\W*$|\bwith {_HELP}{named}\W*$",
        rf"{_LEAD}(?:[\w-]{{1,30}}: )?https://{lists['session_links']}",
    )
    return _Grammar(*(re.compile(pattern, re.IGNORECASE) for pattern in patterns))


def is_ai(identity: str) -> bool:
    """`identity` is a name, an address, or `Name <address>`."""
    grammar = _grammar()
    if grammar.address.search(identity):
        return True
    name, _, address = identity.partition("<")
    name = re.split(r"[(:,\]]", name.strip(" \"'[*_"))[0].strip(" .\"'*/->")
    if not grammar.name.fullmatch(name.removesuffix("[bot")):
        return False
    # Claude <claude@example.org> is a person.
    personal = "@" in address and not re.search(r"(?i)no-?reply@|anthropic|bot\b|\bai\b", address)
    return not (personal and grammar.ambiguous.fullmatch(name))


def credit_in_message(message: str) -> str | None:
    grammar = _grammar()
    for line in _candidates(message.replace("\\n", "\n")):
        unquoted = re.sub(r"""`[^`]*+`|"[^"]*+"|“[^”]*+”|(?<!\w)'[^']*+'""", "…", line)
        inline = re.search(r"(?i)(?:[.!] ++(?=[\w-]++:)|\s(?=co-authored-by:.*>\W*$))(.+)", unquoted)
        about = re.search(_ABOUT_CREDITS, unquoted)
        if (
            _is_credit(line)
            or grammar.clause.search(unquoted)
            or (not about and (grammar.closing.search(unquoted) or (inline and _is_credit(inline[1]))))
        ):
            return line
    return None


def credits_in_file(text: str) -> Iterator[str]:
    """Only a line that opens with the credit, after any comment sign. Prose may discuss one."""
    return (line for line in _candidates(text) if _is_credit(line, in_file=True))


def _is_credit(line: str, *, in_file: bool = False) -> bool:
    grammar = _grammar()
    if grammar.opening.match(line) or grammar.link.match(line):
        return True
    trailer = grammar.trailer.match(line)
    # `agent: claude` and `powered-by: openai` in a file are settings.
    if not trailer or (
        in_file and not re.search(r"(?i)author|assisted|generated|made|written|created", line)
    ):
        return False
    return is_ai(trailer["who"])


def _candidates(text: str) -> Iterator[str]:
    """Lines outside code fences. Of a very long one only the two ends can be a credit."""
    fenced = False
    for line in _lines_with(text, (*_HINTS, "```", "~~~")):
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced:
            ends = (
                f"{line[: _LINE_LIMIT // 2]} … {line[-_LINE_LIMIT // 2 :]}"
                if len(line) > _LINE_LIMIT
                else line
            )
            if _mentions_ai().search(ends.lower()):
                yield ends


def _lines_with(text: str, words: tuple[str, ...]) -> Iterator[str]:
    """In any letter case. The other lines of a large file are never visited."""
    encoded = text.encode(errors="replace").replace(b"\r", b"\n") + b"\n"
    lowered, spans = encoded.lower(), set()
    for word in map(str.encode, words):
        end = 0
        while (found := lowered.find(word, end)) >= 0:
            end = lowered.find(b"\n", found)
            spans.add((lowered.rfind(b"\n", 0, found) + 1, end))
    return (encoded[start:end].decode().strip() for start, end in sorted(spans))


@cache
def _mentions_ai() -> re.Pattern[str]:
    lists = table("credits/names")
    names = (name for key, items in lists.items() if key != "fillers" for name in items)
    return re.compile(rf"(?<![a-z])(?:{'|'.join(names)})(?![a-z])|anthropic|@(?:cursor|opencode|aider)")
