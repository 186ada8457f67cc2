from tests.support.agent import Agent
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.evidence.sessions import TurnBegan
from tezgah_core.sdk.events import Prompt
from tezgah_core.sdk.verdicts import Context


def test_outside_the_roots_nothing_is_said_or_stored(machine):
    elsewhere = machine.make_repository(machine.home / "elsewhere")
    assert Agent(machine, cwd=elsewhere).start() == Context()
    assert not machine.places.state.exists()


def test_a_retried_prompt_begins_one_turn(machine):
    agent = Agent(machine)
    for _ in range(2):
        agent.harness("same request").arm(Prompt(agent.session, "Fix it."))
    assert len(Ledger.open(machine.places).find(TurnBegan, session="s1")) == 1
