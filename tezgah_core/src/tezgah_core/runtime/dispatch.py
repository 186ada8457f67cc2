"""One payload in, one reply out: the only way to a host's hooks, with or without the worker."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Fault
from tezgah_core.runtime.harness import CoreHarness
from tezgah_core.runtime.plugins import Plugins, explain
from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.host import MESSAGE, Verb
from tezgah_core.sdk.native import Environment, Payload, Spec

_MESSAGE_LIMIT = 400


@frozen
class Request:
    """`id` stays the same when a client retries. `trouble` is what the client has to tell the user."""

    host: str
    spec: Spec
    payload: bytes
    cwd: Path
    env: Environment
    id: str
    trouble: str = ""


def dispatch(plugins: Plugins, request: Request) -> str:
    """Raises only when the host itself cannot be loaded, since then its reply format is unknown."""
    host = plugins.host(request.host)
    verb = host.info.verbs.get(request.spec) or Verb("nothing")
    harness = CoreHarness(plugins, host, request)
    try:
        payload = Payload(_parse(request.payload), request.cwd, request.env)
        reply = getattr(host.hook, request.spec)(payload=payload, harness=harness)
        return (reply and reply.text) or verb.silent
    except (Exception, SystemExit) as error:
        cause = f"the {request.spec} hook was skipped: {explain(error)}"
        if harness.visit:
            with suppress(Exception):
                visit = harness.visit
                visit.ledger.add(visit.origin, Fault(cause))
                if not visit.dry:
                    visit.tell(cause)
                    if cause not in visit.notices:
                        return verb.silent
        return fault_reply(verb, cause)


def fault_reply(verb: Verb, cause: str) -> str:
    message = " ".join(f"tezgah: {excerpt(cause, _MESSAGE_LIMIT)}".split())
    return verb.fault.replace(MESSAGE, json.dumps(message, ensure_ascii=False)[1:-1])


def _parse(raw: bytes) -> dict[str, Any]:
    if not raw.strip():
        raise PayloadError("the payload is empty")
    try:
        data = json.loads(raw.decode(errors="replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        raise PayloadError(f"the payload is cut off or is not JSON ({error})") from error
    if not isinstance(data, dict):
        raise PayloadError("the payload is not a JSON object")
    return data
