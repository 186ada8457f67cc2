"""What the scripted model does, in words that fit every host. A driver turns each into its host's call."""

from collections.abc import Callable

from attrs import field, frozen


@frozen(eq=False, kw_only=True)
class Step:
    """`before` runs while the host waits for this step, and is given the exchanges so far.

    `tokens` is the size of the prompt that the model reports; a large one provokes compaction.
    """

    before: Callable | None = None
    tokens: int = 100


@frozen(eq=False)
class Say(Step):
    text: str


@frozen(eq=False)
class Call(Step):
    """One of the host's own tools. Text as `input` is a free-form call; `text` is said along with it."""

    tool: str
    input: dict | str
    namespace: str | None = None
    text: str = ""


@frozen(eq=False)
class Shell(Step):
    command: str
    background: bool = False


@frozen(eq=False)
class UseSkill(Step):
    name: str


@frozen(eq=False)
class Delegate(Step):
    """Starts a subagent, which plays `script`, and waits for it. `role` names one of tezgah's own.

    `brief` tells the subagent's conversation from the others, so it must occur in no other prompt.
    """

    brief: str
    script: tuple[Step, ...] = field(converter=tuple)
    role: str | None = None
