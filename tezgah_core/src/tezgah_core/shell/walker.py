"""Follows a script's statements in the order that bash would run them."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from tezgah_core.sdk.effects import UNKNOWN, Status
from tezgah_core.shell import statuses
from tezgah_core.shell.commands import SIMPLE, run_simple
from tezgah_core.shell.redirects import Redirects
from tezgah_core.shell.respelling import respell
from tezgah_core.shell.state import SILENCE, UNSEEN, Flow, Shell, Stream
from tezgah_core.shell.syntax import REDIRECTS, Chain, Pipeline, Stage, chains, parse, text_of
from tezgah_core.shell.words import expand, run_substitutions

_ROUNDS = 32
_BLOCKS = frozenset(("do_group", "elif_clause", "else_clause", "compound_statement", "ERROR"))


class ScriptWalker:
    def script(self, text: str, shell: Shell, flow: Flow) -> Stream:
        found = shell.found
        found.budget.spend_text(len(text))
        if "\r" in text or "\0" in text:
            text = text.replace("\r\n", "\n").replace("\0", "")
        source, closed = respell(text.removeprefix("\ufeff"), found.heredocs, found.budget)
        found.budget.spend_script(len(source))
        root = parse(source)
        if not closed or root.has_error:
            found.unreadable()
            flow = Flow(statuses.within(flow.status, Status.LOST), flow.stdin)
        return self.block(root.children, shell, flow)

    def block(self, nodes: Sequence[Node], shell: Shell, flow: Flow) -> Stream:
        block = chains(nodes)
        outputs = []
        with shell.found.budget:
            for at, chain in enumerate(block):
                last, earlier = statuses.of_chain(block, at, flow.status, shell)
                if shell.stops_at_failure and nodes[0].type in ("{", "do"):
                    # `set -e` lets a group pass that failed early in an `&&` chain.
                    earlier = statuses.within(earlier, Status.LOST)
                inner = shell.fork(Status.DETACHED) if chain.background else shell
                each = statuses.of_pipelines(chain, last, earlier, inner) if chain.pipelines[1:] else [last]
                outputs += self._chain(chain, each, inner, flow.stdin)
        return _joined(outputs, shell)

    def _chain(self, chain: Chain, each: list[Status], shell: Shell, stdin: Stream) -> list[Stream]:
        outputs = []
        for pipeline, status in zip(chain.pipelines, each, strict=True):
            doubtful = pipeline.negated or shell.may_have_left
            flow = Flow(statuses.within(status, Status.LOST) if doubtful else status, stdin)
            tested = shell.tested
            shell.tested |= pipeline is not chain.pipelines[-1]
            if pipeline.joint == "||":
                branch = shell.fork(shell.status)
                branch.after_failure = True
                self._pipeline(pipeline, branch, flow)
                _rejoin(shell, branch)
                outputs.append(UNSEEN)
            else:
                outputs.append(self._pipeline(pipeline, shell, flow))
            shell.tested = tested
        return outputs

    def _pipeline(self, pipeline: Pipeline, shell: Shell, flow: Flow) -> Stream:
        if len(pipeline.stages) == 1:
            return self._stage(pipeline.stages[0], shell, flow)
        stream = flow.stdin
        for stage in pipeline.stages:
            counts = stage is pipeline.stages[-1] or shell.pipefail
            status = flow.status if counts else statuses.within(flow.status, Status.PIPED)
            own = shell if _keeps_state(stage) else shell.fork(status)
            stream = self._stage(stage, own, Flow(status, stream))
        return stream

    def _stage(self, stage: Stage, shell: Shell, flow: Flow) -> Stream:
        shell.found.budget.spend_command()
        if stage.node is None or stage.node.type in SIMPLE:
            return run_simple(stage.node, stage.redirects, shell, flow)
        redirects = Redirects(stage.redirects, shell)
        return redirects.deliver(self._compound(stage.node, shell, redirects.feed(flow)))

    def _compound(self, node: Node, shell: Shell, flow: Flow) -> Stream:
        kind = node.type
        if kind == "subshell":
            return self.block(node.children, shell.fork(flow.status), flow)
        if kind in _BLOCKS and node.child_count and node.children[0].type != "((":
            return self.block(node.children, shell, flow)
        if kind == "function_definition":
            if any(child.type in REDIRECTS for child in node.children):
                shell.found.unreadable()
            if body := node.child_by_field_name("body"):
                shell.functions[text_of(node.child_by_field_name("name"))] = body
            return SILENCE
        if kind == "for_statement":
            return self._for(node, shell, flow)
        if kind in ("if_statement", "while_statement", "case_statement", "c_style_for_statement"):
            return self._branches(node, shell, flow)
        run_substitutions([node], shell)
        return SILENCE

    def _for(self, node: Node, shell: Shell, flow: Flow) -> Stream:
        listed = node.children_by_field_name("value")
        values = expand(listed, shell) if listed else list(shell.positional)
        body = node.child_by_field_name("body")
        if len(values) > _ROUNDS or shell.found.budget.commands > 10 * _ROUNDS:
            values = [UNKNOWN]
        once = len(values) == 1 and values[0].isalnum()
        status = flow.status if shell.stops_at_failure or once else statuses.within(flow.status, Status.LOST)
        outputs = []
        for value in values if body else ():
            shell.assign(text_of(node.child_by_field_name("variable")), value)
            outputs.append(self.block(body.children if body else (), shell, Flow(status, flow.stdin)))
        return _joined(outputs, shell)

    def _branches(self, node: Node, shell: Shell, flow: Flow) -> Stream:
        """Every branch is read once, since any of them may run."""
        flow = Flow(statuses.within(flow.status, Status.LOST), flow.stdin)
        branch = shell.fork(flow.status)
        outputs = [UNSEEN]
        if node.type in ("if_statement", "while_statement"):
            if node.type == "while_statement":
                _forget_assigned(node, branch)
            outputs.append(self.block(node.children, branch, flow))
        else:
            for child in node.named_children:
                if child.type == "case_item":
                    patterns = child.children_by_field_name("value")
                    run_substitutions(patterns, branch)
                    body = [part for part in child.children if part not in patterns]
                    outputs.append(self.block(body, branch, flow))
                else:
                    outputs.append(self._compound(child, branch, flow))
        _rejoin(shell, branch)
        return _joined(outputs, shell)


def _keeps_state(stage: Stage) -> bool:
    """Most stages are plain programs, which need no copy of the shell."""
    name = stage.node.child_by_field_name("name") if stage.node and stage.node.type == "command" else None
    return text_of(name) in ("cat", "grep", "head", "tail", "sed", "nl", "sort", "wc", "git", "ls", "find")


def _forget_assigned(loop: Node, shell: Shell) -> None:
    """A variable that a loop sets may have another value in its next round."""
    source = text_of(loop)
    shell.found.budget.spend_text(len(source) * len(shell.variables))
    for name in shell.variables:
        if f"{name}=" in source:
            shell.variables[name] = UNKNOWN


def _rejoin(shell: Shell, branch: Shell) -> None:
    """After a branch that may not have run, what it set is unknown."""
    for name, value in branch.variables.items():
        if shell.variables.get(name) != value:
            shell.variables[name] = UNKNOWN
    shell.arrays = {
        name: values for name, values in shell.arrays.items() if branch.arrays.get(name) == values
    }
    shell.exported |= branch.exported
    shell.may_have_left |= branch.may_have_left
    shell.errexit &= branch.errexit
    shell.pipefail &= branch.pipefail
    shell.functions = branch.functions


def _joined(outputs: list[Stream], shell: Shell) -> Stream:
    heard = [output for output in outputs if output.text]
    if len(heard) <= 1:
        return heard[0] if heard else SILENCE
    shell.found.budget.spend_text(sum(len(output.text) for output in heard))
    text = "".join(output.text for output in heard)
    return Stream(text if text.strip(UNKNOWN) else UNKNOWN, heard[-1].source)
