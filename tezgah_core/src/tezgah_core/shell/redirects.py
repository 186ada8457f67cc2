"""A command's redirects: what it reads, and which files get its output."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from tezgah_core.sdk.effects import UNKNOWN
from tezgah_core.shell.respelling import MARKER
from tezgah_core.shell.state import SILENCE, Flow, Shell, Stream, locate
from tezgah_core.shell.syntax import adjacent, text_of
from tezgah_core.shell.targets import written
from tezgah_core.shell.words import expand, expand_heredoc, expand_whole


class Redirects:
    """`arguments` are the words after a target, as in `echo > file hello`, which belong to the command."""

    def __init__(self, nodes: Sequence[Node], shell: Shell) -> None:
        self.arguments: list[Node] = []
        self.stdin: Stream | None = None
        self._shell = shell
        self._cwd = shell.cwd
        self._files: list[tuple[str, bool]] = []
        self._stdout: int | None = None
        self._diverted = False
        for node in nodes:
            self._read(node)
        self._place = len(shell.found.effects)

    def feed(self, flow: Flow) -> Flow:
        self._place = len(self._shell.found.effects)
        return Flow(flow.status, self.stdin) if self.stdin else flow

    def deliver(self, output: Stream) -> Stream:
        """The writes are listed before the command, since the shell opens the files first."""
        for at, (target, whole) in enumerate(self._files):
            text = output.known if at == self._stdout else None
            self._shell.record(written(self._cwd, target, text=text, whole=whole), self._place + at)
        return SILENCE if self._diverted else output

    def _read(self, node: Node) -> None:
        parts = node.children
        descriptor = text_of(parts.pop(0)) if parts and parts[0].type == "file_descriptor" else ""
        if not parts:
            return
        operator, words = parts[0].type, adjacent(parts[1:])
        target = words.pop(0) if words and not operator.endswith("-") else []
        self.arguments += [part for word in words for part in word]
        if not target:
            return
        if operator.startswith("<"):
            stream = self._input(operator, target)
            self.stdin = stream if descriptor in ("", "0") else self.stdin
        else:
            self._output(operator, target, is_stdout=descriptor in ("", "1"))

    def _input(self, operator: str, target: list[Node]) -> Stream:
        found = self._shell.found
        word = expand_whole(target, self._shell)
        if operator == "<<<":
            return Stream(word + "\n")
        number = word.removeprefix(MARKER)
        if number != word and number.isdecimal() and len(number) < 6 and int(number) < len(found.heredocs):
            with found.budget:
                return Stream(expand_heredoc(found.heredocs[int(number)], self._shell))
        path = locate(self._cwd, word)
        return Stream(found.files.get(path, UNKNOWN), file=path)

    def _output(self, operator: str, target: list[Node], *, is_stdout: bool) -> None:
        word = next(iter(expand(target, self._shell)), UNKNOWN)
        if is_stdout and word not in ("/dev/stdout", "1" if operator == ">&" else None):
            self._diverted, self._stdout = True, None
        copies_descriptor = operator == ">&" and (word.isdecimal() or word == "-")
        if not copies_descriptor and target[0].type != "process_substitution":
            self._stdout = len(self._files) if is_stdout else self._stdout
            self._files.append((word, not operator.endswith(">>")))
