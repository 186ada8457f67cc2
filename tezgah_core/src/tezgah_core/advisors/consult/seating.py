"""Who sits on this run's panel, from the flags, the variables and the saved choice."""

from __future__ import annotations

from attrs import evolve, field, frozen

from tezgah_core.advisors.consult.members import Member, offers, parse_members, split_list
from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import is_usable, known_providers
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.config import update_config
from tezgah_core.settings.features import enabled_providers
from tezgah_core.settings.scope import Scope

FALLBACK = "openrouter"
MEMBER_LIMIT = 16


@frozen
class SavedPanel:
    members: list[str] | str = field(factory=list)
    judge: str | None = None


@frozen
class ConsultKey:
    consult: SavedPanel = field(factory=SavedPanel)


@frozen
class Wishes:
    """The command's flags."""

    use: str | None = None
    judge: str | None = None
    provider: str | None = None
    models: str | None = None
    online: bool = False


@frozen
class Seating:
    """With no `members`, the user has to choose. `skipped` run the caller's own model."""

    members: list[Member]
    referee: Member | None
    one_off: bool = False
    skipped: list[Member] = field(factory=list)


def save_panel(scope: Scope, use: str, judge: str | None) -> list[Member]:
    """Saves nothing unless every one of them can be asked."""
    members = _counted(parse_members(scope, split_list(use)))
    for member in (*members, *parse_members(scope, [judge] if judge else [])):
        if obstacle := member.obstacle(scope):
            raise NoAnswerError(
                obstacle.kind, f"{member} cannot be asked, so nothing was saved: {obstacle.detail}"
            )
    judge = judge or scope.config.read(ConsultKey).consult.judge
    update_config(scope.places, consult={"members": split_list(use), **({"judge": judge} if judge else {})})
    return members


def seat(scope: Scope, wishes: Wishes) -> Seating:
    saved = scope.config.read(ConsultKey).consult
    models = wishes.models or (None if wishes.use else scope.env.get("CONSULT_MODELS"))
    judge = wishes.judge or scope.env.get("CONSULT_JUDGE") or saved.judge
    if wishes.provider or models or wishes.online:
        provider = wishes.provider or _default_provider(scope, online=wishes.online)
        members = _one_off(scope, provider, models, online=wishes.online)
        return Seating(members, _referee(scope, judge, provider), one_off=True)
    referee = _referee(scope, judge, FALLBACK)
    if wishes.use:
        return Seating(save_panel(scope, wishes.use, wishes.judge), referee)
    members = parse_members(scope, split_list(saved.members))
    if not offers(scope):
        raise _nobody(scope, members)
    skipped = [member for member in members if member.is_the_caller(scope)]
    return Seating([member for member in members if member not in skipped], referee, skipped=skipped)


def fallback(scope: Scope, asked: list[Member]) -> list[Member]:
    if any(member.via.name == FALLBACK for member in asked):
        return []
    return [member for member in parse_members(scope, [FALLBACK]) if not member.obstacle(scope)]


def _default_provider(scope: Scope, *, online: bool) -> str:
    usable = (name for name, row in known_providers(scope).items() if row.chats and is_usable(scope, row))
    return FALLBACK if online else next(usable, FALLBACK)


def _one_off(scope: Scope, provider: str, models: str | None, *, online: bool) -> list[Member]:
    if online and provider != FALLBACK:
        raise TezgahError(f"--online works only with {FALLBACK}.")
    names = [f"{provider}:{model}" for model in split_list(models)] if models else [provider]
    members = _counted(parse_members(scope, names))
    if obstacle := members[0].obstacle(scope):
        raise obstacle
    suffix = ":online" if online else ""
    return [evolve(member, model=member.model.removesuffix(suffix) + suffix) for member in members]


def _referee(scope: Scope, judge: str | None, provider: str) -> Member | None:
    """A name that is no member's is a model of `provider`."""
    if not judge:
        return None
    try:
        return parse_members(scope, [judge])[0]
    except TezgahError:
        if judge.startswith("cli:"):
            raise
        return parse_members(scope, [f"{provider}:{judge}"])[0]


def _counted(members: list[Member]) -> list[Member]:
    if not 0 < len(members) <= MEMBER_LIMIT:
        raise TezgahError(f"a panel has from 1 to {MEMBER_LIMIT} members, and this one has {len(members)}.")
    return members


def _nobody(scope: Scope, saved: list[Member]) -> NoAnswerError:
    known = known_providers(scope)
    enabled = sorted(name for name in enabled_providers(scope) if name not in known or known[name].chats)
    for member in saved or parse_members(scope, enabled):
        if obstacle := member.obstacle(scope):
            return obstacle
    return NoAnswerError(
        "key",
        "no provider is enabled, so nothing was sent. The user can run `tezgah providers enable NAME`; "
        "`tezgah providers list` shows the choices.",
    )
