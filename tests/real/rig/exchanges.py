"""What the model was sent, and what it answered."""

from attrs import Factory, define, frozen

from tests.real.rig.steps import Step

_MODELS_OWN = ("function_call", "custom_tool_call")


def flatten(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(flatten, value)))
    return value if isinstance(value, str) else ""


@frozen
class Request:
    body: dict

    @property
    def items(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def text(self):
        """All of it: system text, tools and conversation."""
        return flatten(self.body)

    @property
    def news(self):
        """What follows the model's last word, such as a tool's result or a Stop reason."""
        own = [
            n
            for n, item in enumerate(self.items)
            if item.get("role") == "assistant" or item.get("type") in _MODELS_OWN
        ]
        return flatten(self.items[own[-1] + 1 :] if own else self.items)

    @property
    def prompts(self):
        """What was said in the user's role, without the results of tools."""
        said = [
            item["content"]
            for item in self.items
            if item.get("role") == "user" or item.get("type") == "agent_message"
        ]
        blocks = [block for content in said for block in ([content] if isinstance(content, str) else content)]
        return flatten(
            [block for block in blocks if isinstance(block, str) or block.get("type") != "tool_result"]
        )

    @property
    def offers_tools(self):
        return bool(self.body.get("tools")) or any(
            item.get("type") == "additional_tools" for item in self.items
        )


@frozen
class Exchange:
    """`lane` is a subagent's brief, or None. `step` is None for a request past the end of the script."""

    request: Request
    lane: str | None
    step: Step | None


@define
class Run:
    """One script as it was played. `output` is what the host printed."""

    exchanges: list[Exchange] = Factory(list)
    output: str = ""

    def reached(self, step):
        return any(exchange.step is step for exchange in self.exchanges)

    def before(self, step):
        """The request that this step answered."""
        assert self.reached(step), f"The host never asked for {step}. It printed:\n{self.output}"
        return next(exchange.request for exchange in self.exchanges if exchange.step is step)

    def after(self, step):
        """The request that followed this step in its conversation, or None if that ended there."""
        self.before(step)
        place = max(n for n, exchange in enumerate(self.exchanges) if exchange.step is step)
        later = (
            next_one
            for next_one in self.exchanges[place + 1 :]
            if next_one.lane == self.exchanges[place].lane
        )
        return next((exchange.request for exchange in later), None)

    def told(self, step):
        """What the model was told of this step: its result, a refusal or a Stop reason. Else nothing."""
        request = self.after(step)
        return request.news if request else ""
