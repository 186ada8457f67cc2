"""Works out whose exit status a call returns."""

from __future__ import annotations

import re
from enum import Enum, auto

from tezgah_core.sdk.effects import Status
from tezgah_core.shell.state import Shell
from tezgah_core.shell.syntax import Chain, Pipeline, chains, text_of

_GROUPS = ("compound_statement", "subshell")
_EXIT = re.compile(r"""(?:exit|return)(?:\s++["']?([^\s"']*+)["']?)?\s*+""")
_SAVED = re.compile(r"""(?:local )?(\w++)="?\$\?"?""")


class _Ending(Enum):
    """What a command does to the status before it."""

    SUCCEEDS = auto()
    FAILS = auto()
    EXITS_FAILING = auto()
    OTHER = auto()


def within(outer: Status, inner: Status) -> Status:
    """A swallowed or detached group is so in all its parts."""
    return outer if outer in (Status.SWALLOWED, Status.DETACHED) else inner


def of_chain(block: list[Chain], at: int, status: Status, shell: Shell) -> tuple[Status, Status]:
    """For a statement of a block: the status of its last pipeline, and of those before that."""
    if block[at].background:
        return Status.DETACHED, Status.DETACHED
    if at == len(block) - 1:
        return status, status
    following, last = _source(block[at + 1]), _source(block[-1])
    saved = _SAVED.fullmatch(following)
    if _exit_code(following) in ("", "$?") or (
        saved and _exit_code(last) in (f"${saved[1]}", f"${{{saved[1]}}}")
    ):
        return (shell.status, shell.status) if last.startswith("exit") else (status, status)
    lost = within(status, Status.SWALLOWED if _is_hidden(block, at) else Status.LOST)
    return status if shell.stops_at_failure else lost, lost


def _is_hidden(block: list[Chain], at: int) -> bool:
    """Nothing but messages stands between the statement and a closing `exit 0` or `true`."""
    if len(block) - at > 5 or _source(block[at]).startswith(("if ", "while ", "until ", "case ", "for ")):
        return False
    rest = [_source(chain) for chain in block[at + 1 :]]
    closes = rest[-1] in ("true", ":") or _exit_code(rest[-1]) == "0"
    return closes and all(_simple_ending(source) is _Ending.SUCCEEDS for source in rest)


def of_pipelines(chain: Chain, last: Status, earlier: Status, shell: Shell) -> list[Status]:
    """From the right, since the `||` after a pipeline decides what becomes of its failure."""
    statuses = []
    status = last
    for pipeline in reversed(chain.pipelines):
        doubtful = pipeline.negated or pipeline.joint == "||"
        statuses.append(within(status, Status.LOST) if doubtful else status)
        if len(statuses) == 1:
            status = earlier
        if pipeline.joint == "||":
            handled = {
                _Ending.SUCCEEDS: Status.SWALLOWED,
                _Ending.FAILS: status,
                _Ending.EXITS_FAILING: shell.status,
                _Ending.OTHER: within(status, Status.LOST),
            }
            status = within(earlier if chain.background else Status.OWN, handled[_ending(pipeline)])
    return statuses[::-1]


def _ending(pipeline: Pipeline) -> _Ending:
    node = pipeline.stages[-1].node if pipeline.stages else None
    source = text_of(node)
    if pipeline.negated or (len(pipeline.stages) > 1 and source.startswith("exit")):
        return _Ending.OTHER
    if node and node.type in _GROUPS:
        inner = chains(node.children)
        if not inner or len(inner[-1].pipelines) > 1 or not inner[-1].pipelines[0].stages:
            return _Ending.OTHER
        last = _simple_ending(_source(inner[-1]))
        if last is _Ending.SUCCEEDS and "$?" in source:
            return _Ending.OTHER
        return _Ending.FAILS if last is _Ending.EXITS_FAILING and node.type == "subshell" else last
    return _simple_ending(source)


def _simple_ending(source: str) -> _Ending:
    if (code := _exit_code(source)) is not None:
        if code == "0":
            return _Ending.SUCCEEDS
        return _Ending.EXITS_FAILING if source.startswith("exit") else _Ending.FAILS
    program = re.sub(r"""["']""", "", source.partition(" ")[0]).rpartition("/")[2]
    if program in ("true", ":", "echo", "printf") and "$?" not in source:
        return _Ending.SUCCEEDS
    return _Ending.FAILS if program == "false" else _Ending.OTHER


def _exit_code(source: str) -> str | None:
    found = _EXIT.fullmatch(source)
    return found[1] or "" if found else None


def _source(chain: Chain) -> str:
    """The text of a statement's first command, if that is short and not piped."""
    stages = chain.pipelines[0].stages
    node = stages[0].node if len(stages) == 1 else None
    return text_of(node) if node and node.end_byte - node.start_byte < 500 else ""
