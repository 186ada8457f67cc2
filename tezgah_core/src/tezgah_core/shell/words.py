"""Expands the words of a command. What only running it would show becomes UNKNOWN."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from tezgah_core.sdk.effects import UNKNOWN, Status
from tezgah_core.shell.escapes import unescape
from tezgah_core.shell.fields import Kind, Piece, fields, merged, with_home
from tezgah_core.shell.respelling import Expansion, Heredoc
from tezgah_core.shell.state import Flow, Shell
from tezgah_core.shell.syntax import adjacent, parse, text_of

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_SPECIAL = re.compile(r"[~{*?\[\s]")
_PARAMETER = re.compile(r"\$\{(\w++|[@*])(\[[@*\d]\])?(:?[-=?+]|%%?|##?|(?=\}))", re.ASCII)
_NAME = re.compile(r"\$(\w++)|\$\{(\w++)\}", re.ASCII)


def expand(nodes: Sequence[Node], shell: Shell, status: Status = Status.LOST) -> list[str]:
    """`status` is for the commands that the words substitute."""
    words: list[str] = []
    shell.found.budget.spend_tokens(len(nodes))
    for word in adjacent(nodes):
        if len(word) == 1 and word[0].type == "word" and not _SPECIAL.search(text := text_of(word[0])):
            words.append(text)
        else:
            words += fields(_all_pieces(word, shell, status), shell)
    return words


def expand_whole(nodes: Sequence[Node], shell: Shell, status: Status = Status.LOST) -> str:
    """As on the right of an assignment, where nothing splits."""
    return "".join(text for text, _ in with_home(_all_pieces(nodes, shell, status), shell))


def expand_heredoc(heredoc: Heredoc, shell: Shell) -> str:
    texts = []
    shell.found.budget.spend_tokens(len(heredoc.pieces))
    for piece in heredoc.pieces:
        text = _in_heredoc(piece.source, shell) if isinstance(piece, Expansion) else piece
        shell.found.budget.spend_text(len(text))
        texts.append(text)
    return "".join(texts)


def run_substitutions(nodes: Iterable[Node], shell: Shell) -> None:
    """For syntax whose value is not followed, such as arithmetic: the commands within it still run."""
    pending = list(nodes)[::-1]
    while pending:
        node = pending.pop()
        shell.found.budget.spend_tokens()
        if node.type in _SUBSTITUTIONS:
            _substitute(node, shell, Status.LOST)
        else:
            pending += reversed(node.children)
            if node.type in ("regex", "word", "raw_string") and "$(" in text_of(node):
                shell.found.unreadable()


def _in_heredoc(source: str, shell: Shell) -> str:
    if name := _NAME.fullmatch(source):
        return _or_unknown(shell.value(name[1] or name[2]))
    shell.found.budget.spend_script(len(source))
    root = parse(f'"{source}"')
    if root.has_error:
        shell.found.unreadable()
        return UNKNOWN
    with shell.found.budget:
        return expand_whole(root.children[0].children, shell)


def _all_pieces(nodes: Sequence[Node], shell: Shell, status: Status) -> list[Piece]:
    pieces = [piece for node in nodes for piece in _pieces(node, shell, status)]
    return merged(pieces) if len(pieces) > 1 else pieces


def _pieces(node: Node, shell: Shell, status: Status) -> list[Piece]:
    match node.type:
        case "raw_string":
            return [(text_of(node)[1:-1], Kind.QUOTED)]
        case "ansi_c_string":
            return [(unescape(text_of(node)[2:-1]).partition("\0")[0], Kind.QUOTED)]
        case "string":
            return _string(node, shell, status)
        case "concatenation" | "command_name" | "variable_assignment":
            shell.found.budget.spend_tokens(node.child_count)
            return _all_pieces(node.children, shell, status)
        case "word" | "number" | "variable_name" | "brace_expression" if "$" not in (text := text_of(node)):
            return _bare(text, shell)
        case _ if not node.is_named:
            return [(text_of(node), Kind.BARE)]
    return _expansion(node, shell, status, Kind.EXPANDED)


def _bare(text: str, shell: Shell) -> list[Piece]:
    """After a bracket or a brace, tree-sitter may take the blanks and the next one for the same word."""
    if "\n" in text:
        shell.found.unreadable()
    parts = re.split(r"[ \t\n]++", text)
    return [piece for part in parts for piece in ((" ", Kind.BLANK), (part, Kind.BARE))][1:]


def _string(node: Node, shell: Shell, status: Status) -> list[Piece]:
    source, offset = node.text or b"", node.start_byte
    pieces: list[Piece] = []
    at = 1
    for child in node.named_children:
        if child.type != "string_content":
            # tree-sitter counts the blanks before an expansion as part of it.
            start = max(source.find(b"$", child.start_byte - offset), at)
            pieces += [_quoted(source[at:start])] if start > at else []
            pieces += _expansion(child, shell, status, Kind.QUOTED)
            at = child.end_byte - offset
    return [*pieces, _quoted(source[at:-1])] if at == 1 or at < len(source) - 1 else pieces


def _quoted(source: bytes) -> Piece:
    text = source.decode(errors="replace")
    return re.sub(r'\\([$`"\\])', r"\1", text) if "\\" in text else text, Kind.QUOTED


def _expansion(node: Node, shell: Shell, status: Status, kind: Kind) -> list[Piece]:
    if node.type in _SUBSTITUTIONS:
        values: Sequence[str] = [_substitute(node, shell, status)]
    elif node.type == "simple_expansion":
        name = text_of(node).lstrip()[1:]
        values = _elements(name, shell.positional) if name in ("@", "*") else [_or_unknown(shell.value(name))]
    else:
        with shell.found.budget:
            values = _parameter(node, shell)
    shell.found.budget.spend_text(sum(map(len, values)))
    shell.found.budget.spend_tokens(len(values))
    return [piece for value in values for piece in ((" ", Kind.BREAK), (value, kind))][1:]


def _substitute(node: Node, shell: Shell, status: Status) -> str:
    inner = shell.fork(status)
    inner.errexit = False
    output = shell.walker.block(node.children, inner, Flow(status))
    if node.type == "command_substitution":
        return output.text.rstrip("\n")
    pipe = f"/dev/fd/{63 + len(shell.found.files)}"
    shell.found.files[shell.cwd / pipe] = output.text
    return pipe


def _elements(subscript: str, values: Sequence[str]) -> Sequence[str]:
    if subscript == "@":
        return values
    return [" ".join(values)] if subscript == "*" else values[int(subscript) :][:1]


def _parameter(node: Node, shell: Shell) -> Sequence[str]:
    """`${name}`, with a default, or with a plain prefix or suffix taken off."""
    source = text_of(node).lstrip()
    found = _PARAMETER.match(source) if node.type == "expansion" else None
    if found is None or (found[3] and (found[2] or found[1] in "@*")):
        run_substitutions(node.children, shell)
        return [UNKNOWN]
    name, subscript, operator = found.groups()
    if name in "@*":
        return _elements(name, shell.positional)
    if subscript:
        return _elements(subscript[1], shell.arrays[name]) if name in shell.arrays else [UNKNOWN]
    value, rest = shell.value(name), node.children[3:-1]
    if not operator:
        return [_or_unknown(value)]
    if operator[-1] in "-=" and (value is None or (not value and operator[0] == ":")):
        value = expand_whole(rest, shell)
        if operator[-1] == "=":
            shell.assign(name, value)
        return [value]
    run_substitutions(rest, shell)
    return [
        _or_unknown(value) if operator[-1] in "-=?" else _trimmed(value, operator, source[found.end() : -1])
    ]


def _trimmed(value: str | None, operator: str, affix: str) -> str:
    if (
        value is None
        or UNKNOWN in value
        or operator[-1] == "+"
        or re.search(r"""[*?[$'"\\]""", affix + value)
    ):
        return UNKNOWN
    return value.removesuffix(affix) if operator[0] == "%" else value.removeprefix(affix)


def _or_unknown(value: str | None) -> str:
    return UNKNOWN if value is None else value
