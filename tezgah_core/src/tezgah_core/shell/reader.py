"""Turns a tool call into effects."""

from tezgah_core.sdk.effects import Reading
from tezgah_core.sdk.events import ToolCall
from tezgah_core.sdk.native import Environment


def read_call(call: ToolCall, env: Environment) -> Reading:
    return Reading()
