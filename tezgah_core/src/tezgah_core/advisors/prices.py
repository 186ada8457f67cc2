"""Keeps the routing table honest: which of its models OpenRouter still offers, and at what price."""

from __future__ import annotations

import json
from datetime import date
from pathlib import Path

from attrs import field, frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import known_providers
from tezgah_core.advisors.route import table
from tezgah_core.sdk.codec import ShapeError, structure, unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.scope import Scope

FORMAT = 1
FRESH_DAYS = 60
_SECONDS = 30


@frozen
class Price:
    """In dollars a token."""

    prompt: float
    completion: float


@frozen
class Prices:
    """`models.json`. `flags` names each model that vanished, or was repriced since the refresh before."""

    checked: str
    prices: dict[str, Price] = field(factory=dict)
    flags: list[str] = field(factory=list)
    version: int = FORMAT


def _path(scope: Scope) -> Path:
    return scope.places.config / "models.json"


def stored_prices(scope: Scope) -> Prices:
    if not _path(scope).exists():
        return Prices(table().dated)
    try:
        prices = structure(json.loads(_path(scope).read_bytes()), Prices)
        date.fromisoformat(prices.checked)
    except ValueError as error:
        raise TezgahError(f"{_path(scope)} cannot be read: {error}. Remove it, then refresh.") from error
    return prices


def findings(prices: Prices) -> list[str]:
    age = (date.today() - max(date.fromisoformat(prices.checked), table().day)).days
    stale = f"the model table was last checked {age} days ago. Run `tezgah route --refresh`."
    return [*prices.flags, *([stale] if age > FRESH_DAYS else [])]


def refresh_prices(scope: Scope) -> Prices:
    from tezgah_core.advisors.transport import exchange
    from tezgah_core.advisors.waiting import wait_for

    before, provider = stored_prices(scope).prices, known_providers(scope)["openrouter"]
    listing = provider.at(f"{provider.url.removesuffix('/chat/completions')}/models")
    models = [tier.models[provider.name].partition(",")[0] for tier in table().tiers.values()]
    try:
        rows = wait_for(exchange(scope, listing, None, _SECONDS))["data"]
        now = {row["id"]: structure(row["pricing"], Price) for row in rows if row["id"] in models}
    except (LookupError, TypeError, ShapeError) as error:
        raise NoAnswerError("malformed-reply", f"{listing.url} gave no list of models with prices") from error
    flags = [f"{model} has vanished" for model in models if model not in now]
    flags += [f"{model} was repriced" for model, price in now.items() if before.get(model, price) != price]
    prices = Prices(date.today().isoformat(), now, flags)
    write_atomically(_path(scope), f"{json.dumps(unstructure(prices), indent=2)}\n".encode())
    return prices
