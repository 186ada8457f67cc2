"""The one HTTP client: a wall-clock deadline, no redirects, and a class for every failure."""

from __future__ import annotations

import asyncio
import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import Censor, Provider, permitted_key
from tezgah_core.evidence.redaction import HIDDEN, excerpt
from tezgah_core.settings.scope import Scope

REPLY_LIMIT = 16 * 2**20
_DETAIL_LIMIT = 240
_WAITS_HONOURED = 2
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


async def exchange(scope: Scope, provider: Provider, body: object, seconds: float) -> dict[str, Any]:
    """POSTs `body`, or GETs if it is None. `seconds` covers everything, waits for `Retry-After` too."""
    key = permitted_key(scope, provider)
    deadline = time.monotonic() + seconds
    waits = 0
    while True:
        try:
            return await _attempt(provider, key, body, deadline)
        except NoAnswerError as failure:
            wait = failure.retry_after
            if wait is None or waits == _WAITS_HONOURED or time.monotonic() + wait >= deadline:
                # A server may quote the key that it refuses.
                detail = Censor(scope)(failure.detail.replace(key, HIDDEN) if key else failure.detail)
                raise NoAnswerError(failure.kind, excerpt(" ".join(detail.split()), _DETAIL_LIMIT)) from None
        waits += 1
        await asyncio.sleep(wait)


async def _attempt(provider: Provider, key: str, body: object, deadline: float) -> dict[str, Any]:
    headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
    method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
    received = bytearray()
    try:
        url = httpx.URL(provider.url)
        # Loading the certificates is most of a local request's cost, and no proxy can reach a local model.
        client = httpx.AsyncClient(
            timeout=None, verify=url.scheme != "http", trust_env=url.host not in _THIS_MACHINE
        )
        async with (
            asyncio.timeout(deadline - time.monotonic()),
            client,
            client.stream(method, url, content=content, headers=headers) as response,
        ):
            async for chunk in response.aiter_bytes():
                received += chunk
                if len(received) > REPLY_LIMIT:
                    raise NoAnswerError("malformed-reply", f"the reply is over {REPLY_LIMIT // 2**20} MiB")
    except TimeoutError:
        raise NoAnswerError("timeout", f"{provider.name} did not finish its answer in time") from None
    except httpx.DecodingError as error:
        raise NoAnswerError("malformed-reply", str(error)) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise NoAnswerError("network", f"{provider.url}: {error or type(error).__name__}") from None
    return _decoded(response, received.decode(errors="replace"))


def _decoded(response: httpx.Response, text: str) -> dict[str, Any]:
    data = None
    with suppress(ValueError, RecursionError):
        data = json.loads(text)
    error = data.get("error") if isinstance(data, dict) else None
    if 300 <= response.status_code < 400:
        raise NoAnswerError(f"http-{response.status_code}", "a redirect, which the key never follows")
    if not response.is_success:
        failure = reported_failure(error or text or response.reason_phrase, response.status_code)
        if response.status_code in (429, 503):
            failure.retry_after = _seconds_until(response.headers.get("Retry-After", ""))
        raise failure
    if error:
        raise reported_failure(error)
    if not isinstance(data, dict):
        raise NoAnswerError("malformed-reply", "the reply is cut off, or is not a JSON object")
    return data


def reported_failure(error: object, status: int | None = None) -> NoAnswerError:
    """Gateways also report a failure inside a 200 reply, with the status as its `code`."""
    fields = error if isinstance(error, dict) else {}
    code = str(status or fields.get("code"))
    kind = "credit" if code == "402" else f"http-{code}" if code.isdecimal() and len(code) == 3 else "error"
    return NoAnswerError(kind, str(fields.get("message") or error))


def _seconds_until(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
