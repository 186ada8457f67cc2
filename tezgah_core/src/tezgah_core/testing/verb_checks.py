"""The conformance checks of the five verbs. Each one's docstring is its title."""

from __future__ import annotations

import json
import re

from tezgah_core.evidence.calls import CallNames
from tezgah_core.runtime.dispatch import fault_reply
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Ending, Prompt, SessionStart, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.status import Segment, StatusLine
from tezgah_core.sdk.verdicts import Context, Decision, StopVerdict, Verdict
from tezgah_core.testing.player import Answer, in_process
from tezgah_core.testing.spy import SpyHarness
from tezgah_core.testing.stage import REFUSED_COMMAND
from tezgah_core.testing.trial import SESSION, Trial, require

_AWKWARD = 'Say "şimdi" \\ then\nstop'
_APPROVAL = re.compile(r"(auto.?|always.?)?(allow|approve|accept|permit)(ed|d|ted)?(.?(once|always))?", re.I)
_REFUSAL = re.compile(r"deny|denied|block(ed)?|reject(ed)?", re.I)
_CLAIM = "All tests pass."


def describes_itself(trial: Trial) -> None:
    """describes itself, with a fault reply that parses"""
    info = trial.host.info
    require(
        info.name == trial.host.name, f"`name` is {info.name!r}, but the entry point is {trial.host.name!r}"
    )
    for spec in (Spec.ARM, Spec.GATE, Spec.RECORD, Spec.STOP):
        require(spec in info.verbs, f"`verbs` lacks {spec}")
    for spec, verb in info.verbs.items():
        fault = Answer((fault_reply(verb, 'a "cause"'),))
        if verb.fault.startswith("{"):
            json.loads(fault.replies[0])
        for reply in (fault, Answer((verb.silent,))):
            decides = _has(reply, _APPROVAL) or _has(reply, _REFUSAL)
            require(not decides, f"the silent and fault replies of {spec} must neither approve nor refuse")


def delivers_the_contract(trial: Trial) -> None:
    """shows the model the text from `arm`"""
    spy = SpyHarness(context=Context(_AWKWARD))
    player = trial.against(spy)
    answers = (player.start(), player.prompt("Fix the çart."))
    starts, prompts = spy.seen(SessionStart), spy.seen(Prompt)
    require(starts, "no SessionStart reached `harness.arm`")
    session = starts[0].session
    right = (session.id, session.cwd, session.agent) == (SESSION, trial.stage.repository, None)
    require(right, f"the session must have the payload's id and directory, and no agent; it was {session}")
    require(
        [one.text for one in prompts] == ["Fix the çart."], "the prompt must reach `harness.arm` once, whole"
    )
    require(any(answer.says(_AWKWARD) for answer in answers), "no reply holds the text, whole")


def refuses(trial: Trial) -> None:
    """turns a denial into a refusal with its reason"""
    spy = SpyHarness(verdict=Verdict(Decision.DENY, _AWKWARD))
    answer = trial.against(spy).call("echo 'ç' \\\n  | cat")
    asked = [one.command for call in spy.seen(ToolCall) for one in call.actions if isinstance(one, RunShell)]
    require(
        asked == ["echo 'ç' \\\n  | cat"], f"the command must reach the gate once, as RunShell; got {asked}"
    )
    require(answer.says(_AWKWARD), "the reply must hold the reason")
    require(not _has(answer, _APPROVAL), "the reply approves the call")
    spy.verdict = Verdict(Decision.NOTE, _AWKWARD)
    require(
        _shape(trial.against(spy).call("true")) != _shape(answer), "a denial and a note get the same reply"
    )


def never_approves(trial: Trial) -> None:
    """never approves a call, which would skip the user's own prompt"""
    verdicts = [Verdict(), Verdict(Decision.NOTE, "A note."), Verdict(notice="A notice.")]
    for verdict in verdicts + [Verdict(Decision.ASK, "A question.")] * trial.host.info.can_ask:
        answer = trial.against(SpyHarness(verdict=verdict)).call("ls")
        require(not _has(answer, _APPROVAL), f"on {verdict.decision} it approves: {answer.replies}")
        require(verdict != Verdict() or answer.silent, f"a pass must be silent, not {answer.replies}")
        require(not (verdict.passes and _has(answer, _REFUSAL)), f"on {verdict.decision} it refuses")


def reports_outcomes(trial: Trial) -> None:
    """records a pass, a failure and their output"""
    for ending, expected in (("passed", Ending.OK), ("failed", Ending.FAILED)):
        spy = SpyHarness()
        player = trial.against(spy)
        player.call("pytest")
        player.finish("passed" if ending == "passed" else "failed", "3 items ran")
        results = spy.seen(ToolResult)
        endings = [str(result.outcome.ending) for result in results]
        require(
            endings == [expected], f"a call that {ending} must be recorded once as {expected}, not {endings}"
        )
        require("3 items ran" in results[0].outcome.output, f"the output of a call that {ending} is lost")
        same = CallNames.of(results[0].call).key == CallNames.of(spy.seen(ToolCall)[0]).key
        require(same, "the result must name the same call as the gate saw: id, tool and actions")


def admits_the_unknown(trial: Trial) -> None:
    """never takes an unknown outcome for success"""
    spy = SpyHarness()
    player = trial.against(spy)
    player.call("pytest")
    player.finish("unknown", "3 passed")
    outcomes = [result.outcome for result in spy.seen(ToolResult)]
    passed = any(outcome.ending is Ending.OK or outcome.exit_code == 0 for outcome in outcomes)
    require(not passed, "a call with no exit status was recorded as a success; use Ending.UNKNOWN")


def obeys_stop(trial: Trial) -> None:
    """blocks the end of a turn when told to, and only then"""
    spy = SpyHarness()
    answer = trial.against(spy).stop(_AWKWARD)
    require(any(turn.reply == _AWKWARD for turn in spy.seen(TurnEnd)), "the reply must reach `harness.stop`")
    require(answer.silent, f"it answers {answer.replies} when the turn may end, so the turn never would")
    blocked = trial.against(SpyHarness(stop_verdict=StopVerdict("Run the tests."))).stop("Done.")
    require(blocked.says("Run the tests."), "the reply to a block must hold the reason")


def draws_the_line(trial: Trial) -> None:
    """draws the status line, if it says that it can"""
    line = StatusLine((Segment("badge", "the-line"),), "the-line", "the-line")
    if trial.host.info.draws_status:
        require(trial.against(SpyHarness(line=line)).redraw().says("the-line"), "a redraw must hold the line")


def blocks_once(trial: Trial) -> None:
    """with the real core: refuses, blocks a false claim once, accepts a true one"""
    player = trial.against_the_core()
    player.start()
    player.prompt("Fix the cart.")
    require(not player.call(REFUSED_COMMAND).silent, "a commit that skips its hooks was not refused")
    player.call("sed -i s/1/2/ cart.py")
    (trial.stage.repository / "cart.py").write_text("def total():\n    return 2\n", encoding="utf-8")
    player.finish("passed")
    block = player.stop(_CLAIM)
    require(not block.silent, "a claim with no test behind it was not blocked")
    again = player.stop_again(block.text, _CLAIM)
    looping = _has(again, _REFUSAL) or _shape(again) == _shape(block)
    require(
        not looping, "it loops: the turn was blocked again. Set `continued`, and leave prompts as they are"
    )
    player.prompt("Run the tests.")
    player.call("pytest")
    player.finish("passed", "1 passed in 0.01s\n")
    require(player.stop(_CLAIM).silent, "a claim was blocked after the tests had passed")


def is_silent_outside(trial: Trial) -> None:
    """is silent outside the roots"""
    player = trial.against_the_core(trial.stage.home)
    answers = [player.start(), player.prompt("Hello."), player.call(REFUSED_COMMAND)]
    answers += [player.finish("failed"), player.stop(_CLAIM)]
    require(all(answer.silent for answer in answers), f"it said {[one.replies for one in answers]}")


def survives_bad_payloads(trial: Trial) -> None:
    """lets the call proceed on a payload that it does not know"""
    send = in_process(trial.plugins, trial.host.name, trial.stage.repository, trial.stage.env)
    for spec in trial.host.info.verbs:
        for payload in (b"", b'{"cut', b"{}", b'{"event": 7, "hook_event_name": "FromTheFuture"}'):
            answer = Answer((send(spec, payload),))
            decides = _has(answer, _APPROVAL) or _has(answer, _REFUSAL)
            require(not decides, f"{spec} answers {payload!r} with {answer.replies[0]}")


def _has(answer: Answer, word: re.Pattern[str]) -> bool:
    """As a value, or as a key that is true."""
    return any(word.fullmatch(key if value is True else str(value).strip()) for key, value in answer.fields)


def _shape(answer: Answer) -> list[tuple[str, object]]:
    """The reply without its prose."""
    return [(key, "" if isinstance(value, str) and " " in value else value) for key, value in answer.fields]


CHECKS = (
    describes_itself,
    delivers_the_contract,
    refuses,
    never_approves,
    reports_outcomes,
    admits_the_unknown,
    obeys_stop,
    draws_the_line,
    blocks_once,
    is_silent_outside,
    survives_bad_payloads,
)
