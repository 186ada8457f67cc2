"""The user's say over who is sent anything."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from attrs import frozen

from tezgah_core.advisors.providers import command_line_hosts, key_file, known_providers, stored_key
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.settings.config import update_config
from tezgah_core.settings.features import Endpoint, Providers, enabled_providers, find_program
from tezgah_core.settings.scope import Scope


@frozen
class Offer:
    """`found` says that what it `needs`, a key or a program, is here."""

    name: str
    enabled: bool
    found: bool
    needs: str
    sends_to: str


def offers(scope: Scope) -> list[Offer]:
    enabled = enabled_providers(scope)
    found = []
    for name, provider in known_providers(scope).items():
        needs = (
            f"a key in {provider.key_variable} or {key_file(scope, provider)}"
            if provider.key_variable
            else ""
        )
        has_key = not needs or bool(stored_key(scope, provider))
        found.append(Offer(name, name in enabled, has_key, needs or "nothing", provider.url))
    for name, host in command_line_hosts().items():
        if name == host.name:
            present = find_program(scope.env, host.program) is not None
            needs = f"{host.program} on the PATH"
            found.append(Offer(name, name in enabled, present, needs, f"the model behind {host.title}"))
    return found


def enable(scope: Scope, spelling: str, endpoint: Endpoint | None) -> Offer:
    name = _name(spelling)
    changes: dict[str, object] = {"providers": sorted({*enabled_providers(scope), name})}
    if endpoint:
        _check(name, endpoint)
        changes["endpoints"] = {**scope.config.read(Providers).endpoints, name: endpoint}
    else:
        _require_known(scope, name)
    update_config(scope.places, **changes)
    return next(offer for offer in offers(Scope(scope.cwd, scope.env)) if offer.name == name)


def disable(scope: Scope, spelling: str) -> str:
    name = _name(spelling)
    if name in enabled_providers(scope):
        update_config(scope.places, providers=sorted(enabled_providers(scope) - {name}))
    else:
        _require_known(scope, name)
    return name


def _name(spelling: str) -> str:
    name = spelling.lower().removeprefix("cli:")
    host = command_line_hosts().get(name)
    return host.name if host else name


def _require_known(scope: Scope, name: str) -> None:
    names = [offer.name for offer in offers(scope)]
    if name not in names:
        raise MisuseError(
            f"there is no provider named {name!r}. Choose from {', '.join(names)}, or add one with --url."
        )


def _check(name: str, endpoint: Endpoint) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name) or name in command_line_hosts():
        raise MisuseError(f"{name!r} will not do. Use letters, digits and hyphens, and no host's name.")
    if not re.fullmatch(r"https?://[^\s\[\]/]+(?:/\S*)?|https?://\[[0-9a-fA-F:]+\]\S*", endpoint.url):
        raise MisuseError("--url must be an address that starts with http:// or https://.")
    address = urlsplit(endpoint.url)
    if "@" in address.netloc or address.query:
        raise MisuseError(
            "--url may hold no login and no query. Name the key's variable with --key-variable."
        )
    if not re.fullmatch(r"(?:[A-Z_][A-Z0-9_]*)?", endpoint.key_variable):
        raise MisuseError(
            "--key-variable takes the name of a variable, such as LOCAL_API_KEY, and not the key."
        )
