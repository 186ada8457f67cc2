"""Who may be sent anything, where they are, and their keys."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.evidence.redaction import HIDDEN, redact
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.host import HostInfo
from tezgah_core.settings.features import Endpoint, Providers, enabled_providers
from tezgah_core.settings.files import read_text
from tezgah_core.settings.scope import Scope

_CHAT_PATH = "/chat/completions"
_SHORTEST_KEY = 8


@frozen
class Provider:
    """`providers.toml` explains the fields. With no `key_variable`, it needs no key."""

    name: str
    url: str
    key_variable: str = ""
    url_variable: str = ""
    panel: tuple[str, ...] = ()
    cheap: str = ""
    chats: bool = True
    dollars_per_million_input: float | None = None

    def at(self, url: str | None) -> Provider:
        return evolve(self, url=url) if url else self


@cache
def built_in() -> dict[str, Provider]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: structure({"name": name, **row}, Provider) for name, row in table.items()}


def known_providers(scope: Scope) -> dict[str, Provider]:
    """The built-in ones and those that the user added, enabled or not."""
    known = {name: row.at(scope.env.get(row.url_variable)) for name, row in built_in().items()}
    for name, endpoint in scope.config.read(Providers).endpoints.items():
        known[name] = _with_endpoint(known.get(name) or Provider(name, ""), endpoint)
    return known


def _with_endpoint(provider: Provider, endpoint: Endpoint) -> Provider:
    url = endpoint.url.rstrip("/")
    return evolve(
        provider,
        url=url.removesuffix(_CHAT_PATH) + _CHAT_PATH if provider.chats else url,
        key_variable=endpoint.key_variable or provider.key_variable,
        panel=(endpoint.model,) if endpoint.model else provider.panel,
        cheap=endpoint.model or provider.cheap,
    )


def command_line_hosts() -> dict[str, HostInfo]:
    """The installed hosts that can be asked a question, by their name and by their program's."""
    hosts = [info for info in installed().descriptions() if info.headless]
    return {**{info.program: info for info in hosts}, **{info.name: info for info in hosts}}


def require_consent(scope: Scope, name: str) -> None:
    if name not in enabled_providers(scope):
        words = (
            f"{name} is not enabled, so nothing was sent. The user can run `tezgah providers enable {name}`."
        )
        raise NoAnswerError("key", words)


def key_file(scope: Scope, provider: Provider) -> Path:
    return scope.places.config.with_name(provider.name) / "key"


def stored_key(scope: Scope, provider: Provider) -> str:
    if not provider.key_variable:
        return ""
    files = (key_file(scope, provider), scope.places.home / ".config" / provider.name / "key")
    saved = (read_text(file).strip() for file in files if file.is_file())
    return scope.env.get(provider.key_variable, "").strip() or next(saved, "")


def permitted_key(scope: Scope, provider: Provider) -> str:
    """Every request starts here, so none is made without the user's consent. Empty if it needs no key."""
    require_consent(scope, provider.name)
    key = stored_key(scope, provider)
    where = f"{provider.key_variable} or {key_file(scope, provider)}"
    if provider.key_variable and not key:
        raise NoAnswerError("key", f"{provider.name} has no key, so nothing was sent. Put one in {where}.")
    if not re.fullmatch(r"[!-~]*", key):
        raise NoAnswerError("key", f"the key in {where} must be one word of plain ASCII. Nothing was sent.")
    return key


def is_usable(scope: Scope, provider: Provider) -> bool:
    try:
        permitted_key(scope, provider)
    except NoAnswerError:
        return False
    return True


class Censor:
    """Redacts by shape, and by value for the providers' own keys, which may have any shape."""

    def __init__(self, scope: Scope) -> None:
        keys = {stored_key(scope, provider) for provider in known_providers(scope).values()}
        self.keys = sorted((key for key in keys if len(key) >= _SHORTEST_KEY), key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for key in self.keys:
            text = text.replace(key, HIDDEN)
        return redact(text)
