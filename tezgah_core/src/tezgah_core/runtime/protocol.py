"""The worker's side of the socket. A connection carries any number of exchanges.

    request   "HEAD_BYTES PAYLOAD_BYTES\\n", the head, the payload
    head      "HOST SPEC", request id, directory and each NAME=VALUE of the environment, joined by NUL
    reply     "BYTES\\n" and the reply, or "-1\\n": run this one yourself

`tezgah worker` sends "- status" or "- stop" in place of a host and spec.
"""

from __future__ import annotations

import os
from typing import BinaryIO

DECLINED = b"-1\n"
CONTROL = "-"


def read_request(stream: BinaryIO) -> tuple[list[str], bytes] | None:
    """The head's fields and the payload, or None once the client has left."""
    sizes = stream.readline(64).split()
    if not sizes:
        return None
    head_size, payload_size = map(int, sizes)
    head, payload = stream.read(head_size), stream.read(payload_size)
    if len(head) + len(payload) < head_size + payload_size:
        return None
    return os.fsdecode(head).split("\0"), payload


def frame(reply: str) -> bytes:
    body = reply.encode(errors="replace")
    return b"%d\n%b" % (len(body), body)
