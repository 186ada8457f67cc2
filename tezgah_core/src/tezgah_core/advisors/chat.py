"""One question to an OpenAI-compatible chat endpoint."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from attrs import frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import Provider
from tezgah_core.advisors.spending import Answer, Usage
from tezgah_core.advisors.transport import exchange, reported_failure
from tezgah_core.sdk.codec import ShapeError, structure
from tezgah_core.sdk.shims import text_of
from tezgah_core.settings.scope import Scope


@frozen
class _Counted:
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None


async def chat(
    scope: Scope, provider: Provider, model: str, messages: tuple[str, str], seconds: float, **options: object
) -> Answer:
    """`messages` are the instructions and the question, already redacted."""
    roles = [{"role": role, "content": text} for role, text in zip(("system", "user"), messages, strict=True)]
    data = await exchange(scope, provider, {"model": model, "messages": roles, **options}, seconds)
    try:
        choice = data["choices"][0]
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise NoAnswerError(reported_failure(choice.get("error")).kind, "the model failed part-way")
        content = choice["message"].get("content") or ""
        text = text_of(content) if isinstance(content, list) else structure(content, str)
    except (LookupError, TypeError, AttributeError, ShapeError):
        raise NoAnswerError(
            "malformed-reply", "the reply has no text at choices[0].message.content"
        ) from None
    cut_off = choice.get("finish_reason") == "length"
    if not text.strip() and not cut_off:
        raise NoAnswerError("empty", f"{model} answered with no text")
    return Answer(text, str(data.get("model") or model), _usage(data), cut_off)


def _usage(data: dict[str, Any]) -> Usage:
    counted = _Counted()
    with suppress(ShapeError):
        counted = structure(data.get("usage") or {}, _Counted)
    return Usage(counted.prompt_tokens, counted.completion_tokens, counted.cost)
