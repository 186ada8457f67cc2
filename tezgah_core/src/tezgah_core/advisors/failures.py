"""Why a model gave no answer."""

from __future__ import annotations

from tezgah_core.sdk.errors import TezgahError


class NoAnswerError(TezgahError):
    """`kind` is the failure's class: key, credit, http-NNN, timeout, network, malformed-reply, empty,
    missing, cli-exit-N, unstructured or error. `retry_after` is the server's wish, in seconds.
    """

    exit_code = 2

    def __init__(self, kind: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(detail if kind == "error" else f"{kind}: {detail}")
        self.kind = kind
        self.detail = detail
        self.retry_after = retry_after

    @property
    def is_server_fault(self) -> bool:
        return self.kind.startswith("http-5")

    @property
    def advice(self) -> str:
        if self.kind in ("key", "http-401", "http-403"):
            return "check the key; `tezgah providers list` shows where it is read from"
        if self.kind == "http-429" or self.is_server_fault:
            return "the provider is busy; try again in a minute"
        known = {
            "credit": "add credit, or choose another provider",
            "timeout": "try again with a larger --timeout",
            "network": "check the connection and the provider's address",
            "missing": "install that program, or choose another member",
        }
        is_cli = self.kind.startswith("cli-exit")
        return known.get(self.kind, "run that program once to log in" if is_cli else "try another model")
