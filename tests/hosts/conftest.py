import json
import re
from pathlib import Path

import pytest

from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.native import Spec
from tezgah_core.testing.spy import SpyHarness

PAYLOADS = Path(__file__).with_name("payloads")

# By the start of a file's name. An event that no hook is wired to goes where it would belong.
_SPECS = {
    Spec.RENDER: r"statusline",
    Spec.STOP: r"(subagent|session_|agent\.turn-)?stop|afteragentresponse|agent_end|session.idle|.*text.comp",
    Spec.GATE: r"pretooluse|permissionrequest|tool_call|tool\.execute\.before|tools\.pre-execute",
    Spec.RECORD: r"posttooluse|session(end|_shutdown)|after|message[._]|tools?[._]",
}


class Captured:
    """A host's captured payloads, moved into a scratch home, and a harness that only listens."""

    def __init__(self, host, machine):
        self.host, self.machine, self.harness = installed().host(host), machine, SpyHarness()

    def names(self):
        # A transcript row is not a hook's payload, and tezgah does not use dsh's bridge.
        paths = sorted((PAYLOADS / self.host.name).glob("*.json"))
        return [path.stem for path in paths if not path.name.startswith(("Transcript-", "bridge."))]

    def payload(self, name, **changes):
        (path,) = (PAYLOADS / self.host.name).glob(f"{name}.*json")
        return {**json.loads(path.read_text().replace("/home/dev", str(self.machine.home))), **changes}

    def spec(self, name):
        return next((spec for spec, start in _SPECS.items() if re.match(start, name.lower())), Spec.ARM)

    def send(self, name, **changes):
        """Returns the reply as data. `harness.events` has what the host made of the payload."""
        send = self.harness.sender(self.host, self.machine.home, self.machine.env)
        return json.loads(send(self.spec(name), json.dumps(self.payload(name, **changes)).encode()) or "null")

    def event(self, name, **changes):
        self.harness.events.clear()
        self.send(name, **changes)
        (event,) = self.harness.events
        return event


@pytest.fixture
def captured(machine):
    return lambda host: Captured(host, machine)
