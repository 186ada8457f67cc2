"""Parses with tree-sitter, and regroups its lists as bash groups them."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable

import tree_sitter_bash
from attrs import define, field
from tree_sitter import Language, Node, Parser

from tezgah_core.shell.limits import PARSE_SECONDS, OverLimitError

_LANGUAGE = Language(tree_sitter_bash.language())
_THREAD = threading.local()
_SURELY_QUICK = 4096
_CHUNK = 256
_JOINED = frozenset(("list", "pipeline", "negated_command"))
REDIRECTS = frozenset(("file_redirect", "herestring_redirect"))


@define
class Stage:
    """One command of a pipeline. `node` is None where there are only redirects."""

    node: Node | None
    redirects: list[Node]


@define
class Pipeline:
    """`joint` is the `&&` or `||` before it."""

    joint: str = ""
    stages: list[Stage] = field(factory=list)
    negated: bool = False


@define
class Chain:
    """Pipelines joined by `&&` and `||`."""

    pipelines: list[Pipeline]
    background: bool = False


def parse(source: str) -> Node:
    if not hasattr(_THREAD, "parser"):
        _THREAD.parser = Parser(_LANGUAGE)
    parser: Parser = _THREAD.parser
    data = source.encode(errors="replace") + b"\n"
    if len(data) > _SURELY_QUICK:
        _rehearse(parser, data)
    return parser.parse(data).root_node


def _rehearse(parser: Parser, data: bytes) -> None:
    """Recovery from syntax errors can take quadratic time. A parse that is fed in chunks can be cut short."""
    deadline = time.thread_time() + PARSE_SECONDS
    parser.parse(lambda at, _: data[at : at + _CHUNK] if time.thread_time() < deadline else b"")
    if time.thread_time() >= deadline:
        raise OverLimitError(f"takes over {PARSE_SECONDS} seconds to parse")


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def chains(nodes: Iterable[Node]) -> list[Chain]:
    """The statements among a node's children. Keywords and brackets are passed over."""
    found: list[Chain] = []
    for node in nodes:
        if node.is_named:
            found.append(Chain(_pipelines(node)))
        elif found and node.type == "&":
            found[-1].background = True
    return found


def _pipelines(statement: Node) -> list[Pipeline]:
    """tree-sitter hangs the redirect of `a && b > f` on the whole list, so the list is laid flat first."""
    pipelines = [Pipeline()]
    pending = [statement]
    while pending:
        node = pending.pop()
        kind = node.type
        stages = pipelines[-1].stages
        if kind in _JOINED or kind == "redirected_statement":
            pending += reversed(node.children)
        elif kind in ("&&", "||"):
            pipelines.append(Pipeline(kind))
        elif kind in ("|", "|&"):
            stages.append(Stage(None, []))
        elif kind == "!":
            pipelines[-1].negated = True
        elif node.is_named:
            if not stages or (stages[-1].node and kind not in REDIRECTS):
                stages.append(Stage(None, []))
            if kind in REDIRECTS:
                stages[-1].redirects.append(node)
            else:
                stages[-1].node = node
    return pipelines


def adjacent(nodes: Iterable[Node]) -> list[list[Node]]:
    """Nodes that touch are one word, although tree-sitter sometimes gives them apart."""
    words: list[list[Node]] = []
    end = -1
    for node in nodes:
        if node.start_byte == end:
            words[-1].append(node)
        else:
            words.append([node])
        end = node.end_byte
    return words
