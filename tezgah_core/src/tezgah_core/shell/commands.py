"""One simple command: its assignments, words and redirects, then the function, builtin or program."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from tezgah_core.sdk.effects import UNKNOWN, Status
from tezgah_core.shell.launching import launch
from tezgah_core.shell.redirects import Redirects
from tezgah_core.shell.state import SILENCE, UNSEEN, Flow, Shell, Stream
from tezgah_core.shell.syntax import REDIRECTS, adjacent, text_of
from tezgah_core.shell.words import expand, expand_whole, run_substitutions

SIMPLE = frozenset(
    ("command", "declaration_command", "unset_command", "variable_assignment", "variable_assignments")
)
_KEYWORDS = frozenset(("then", "else", "elif", "fi", "do", "done", "esac", "{", "}", "!", "coproc"))


def run_simple(node: Node | None, redirect_nodes: list[Node], shell: Shell, flow: Flow) -> Stream:
    parts = [] if node is None else [node] if node.type == "variable_assignment" else node.children
    if node and node.type == "declaration_command":
        return Redirects(redirect_nodes, shell).deliver(_declare(parts, shell))
    assignments, word_nodes, inner_redirects = _sorted(parts)
    redirects = Redirects(inner_redirects + redirect_nodes, shell)
    words = expand(word_nodes + redirects.arguments, shell)
    if not words:
        for assignment in assignments:
            _assign(assignment, shell, flow.status)
        # `$(< file)` is the file's text.
        return redirects.deliver(redirects.stdin or SILENCE)
    typed = text_of(word_nodes[0]) if word_nodes else ""
    shell.found.read_only &= "$" not in typed
    if typed in _KEYWORDS:
        # The parser lost its way. What follows the keyword is still a command.
        shell.found.unreadable()
        words = words[1:] or [":"]
    env = shell.environment() if shell.exported else {}
    if assignments:
        scratch = shell.fork(flow.status)
        for assignment in assignments:
            name = _assign(assignment, scratch, Status.LOST)
            env[name] = scratch.variables[name]
    if words[0] in shell.functions:
        return redirects.deliver(_call(words, env, shell, redirects.feed(flow)))
    return redirects.deliver(launch(words, env, shell, redirects.feed(flow)))


def _sorted(parts: Sequence[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    assignments: list[Node] = []
    words: list[Node] = []
    redirects: list[Node] = []
    for part in parts:
        kind = part.type
        if kind == "command_name":
            words += [child for child in part.children if not child.is_missing]
        elif kind == "variable_assignment":
            assignments.append(part)
        else:
            (redirects if kind in REDIRECTS else words).append(part)
    return assignments, words, redirects


def _assign(node: Node, shell: Shell, status: Status) -> str:
    if node.child_count < 2:
        shell.variables[""] = UNKNOWN
        return ""
    target, operator, *value = node.children
    name, appends = text_of(target).partition("[")[0], operator.type == "+="
    if target.type == "subscript":
        run_substitutions(node.children, shell)
        shell.assign(name, UNKNOWN)
    elif value and value[0].type == "array":
        before = shell.arrays.get(name, (UNKNOWN,)) if appends else ()
        elements = (*before, *expand(value[0].named_children, shell))
        shell.assign(name, elements[0] if elements else "")
        shell.arrays[name] = elements
    else:
        text = expand_whole(value, shell, status)
        text = shell.variables.get(name, UNKNOWN) + text if appends else text
        shell.found.budget.spend_text(len(text))
        shell.assign(name, text)
    return name


def _declare(parts: Sequence[Node], shell: Shell) -> Stream:
    """`export`, `local`, `declare` and their kin."""
    exports = text_of(parts[0]) == "export"
    for word in adjacent(parts[1:]):
        if len(word) == 1 and word[0].type == "variable_assignment":
            names = [_assign(word[0], shell, Status.LOST)]
        else:
            names = []
            for text in expand(word, shell):
                name, equals, value = text.partition("=")
                if text.startswith("-"):
                    exports = "n" not in text and (exports or "x" in text)
                elif equals:
                    shell.assign(name, value)
                shell.found.read_only &= UNKNOWN not in name
                names.append(name)
        if exports:
            shell.exported = shell.exported.union(names)
    return SILENCE


def _call(words: list[str], env: dict[str, str], shell: Shell, flow: Flow) -> Stream:
    name = words[0]
    if name in shell.running:
        shell.found.unreadable()
        return UNSEEN
    outer = shell.positional, shell.running, shell.exported
    shell.variables.update(env)
    shell.positional, shell.running = tuple(words[1:]), shell.running | {name}
    shell.exported = shell.exported.union(env)
    output = shell.walker.block([shell.functions[name]], shell, flow)
    shell.exported -= env.keys() - outer[2]
    shell.positional, shell.running = outer[:2]
    return output
