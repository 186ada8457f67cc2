import pytest

from tests.gate.shop import TOKENS
from tests.support.agent import Agent

MARKUP = "<img src=x onerror=alert(1)>|`*b*`\x1b[31m"


@pytest.fixture
def worked(machine):
    """A session with a refusal, a blocked claim and then a proven one. Its names and commands are hostile."""
    agent = Agent(machine, can_ask=False)
    agent.start()
    agent.prompt(f"A PRIVATE PROMPT with {TOKENS['slack']}")
    agent.edit("src/cart.py")
    agent.edit(f"src/{MARKUP}.py")
    agent.gate(f"git commit --no-verify -m '{MARKUP} {TOKENS['aws']}'")
    agent.run(
        f"curl -H 'Authorization: Bearer {TOKENS['github']}' localhost", 0, f"A PRIVATE BODY {TOKENS['npm']}"
    )
    assert agent.stop("All tests pass.").blocks
    agent.run(f"API_KEY={TOKENS['openai']} pytest -q", 0, "3 passed in 0.1s")
    assert not agent.stop("All 3 tests pass.").blocks
    return agent
