"""A panel's members: `provider[:model]` or `cli:name[:model]`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.headless import ask_host, permitted_program
from tezgah_core.advisors.providers import Provider, command_line_hosts, known_providers, permitted_key
from tezgah_core.advisors.spending import Advice, Answer, metered
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.host import HostInfo
from tezgah_core.settings.scope import Scope

_SAME_FAMILY = {"opus": "claude", "sonnet": "claude", "haiku": "claude", "codex": "gpt", "o": "gpt"}


@frozen
class Member:
    """A host with no `model` answers with its own default."""

    via: Provider | HostInfo
    model: str

    def __str__(self) -> str:
        prefix = "cli" if isinstance(self.via, HostInfo) else ""
        return ":".join(filter(None, (prefix, self.via.name, self.model)))

    def obstacle(self, scope: Scope) -> NoAnswerError | None:
        """Why it cannot be asked. Nothing is sent to find out."""
        try:
            if isinstance(self.via, HostInfo):
                permitted_program(scope, self.via)
            else:
                permitted_key(scope, self.via)
        except NoAnswerError as failure:
            return failure
        return None

    async def ask(self, scope: Scope, messages: tuple[str, str], seconds: float) -> Answer:
        if isinstance(self.via, HostInfo):
            answering = ask_host(scope, self.via, self.model, "\n\n".join(messages), seconds)
        else:
            from tezgah_core.advisors.chat import chat

            answering = chat(scope, self.via.at(scope.env.get("CONSULT_URL")), self.model, messages, seconds)
        return await metered(scope, Advice("consult", self.via.name, self.model), answering)

    def is_the_caller(self, scope: Scope) -> bool:
        """A model of the asking agent's own family is no second opinion."""
        if isinstance(self.via, HostInfo) and not self.model and self.via is _caller(scope):
            return True
        own = scope.env.get("CONSULT_SESSION_MODEL")
        return bool(own) and _family(own or "") == _family(self.model or self.via.name)


def _caller(scope: Scope) -> HostInfo | None:
    """A host started from another inherits its variable. The later in the alphabet counts."""
    hosts = sorted(command_line_hosts().values(), key=lambda info: info.name, reverse=True)
    return next((info for info in hosts if info.headless and scope.env.get(info.headless.inside)), None)


def _family(model: str) -> str:
    name = model.rpartition("/")[2].lower()
    first = re.split("[^a-z]", name, maxsplit=1)[0] or name
    return _SAME_FAMILY.get(first, first)


def split_list(text: str | Iterable[str]) -> list[str]:
    parts = text.split(",") if isinstance(text, str) else text
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def parse_members(scope: Scope, names: Iterable[str]) -> list[Member]:
    members = [member for name in names for member in _parse(scope, name)]
    return list({str(member): member for member in members}.values())


def _parse(scope: Scope, spelling: str) -> list[Member]:
    """A bare provider stands for its default panel."""
    name, _, model = spelling.removeprefix("cli:").partition(":")
    providers = {name: provider for name, provider in known_providers(scope).items() if provider.chats}
    if model.startswith("-"):
        raise TezgahError(f"{model!r} is not the name of a model.")
    if name in providers and not spelling.startswith("cli:"):
        if not (model or providers[name].panel):
            raise TezgahError(f"{name} has no default model. Name one, as in {name}:MODEL.")
        return [Member(providers[name], each) for each in ([model] if model else providers[name].panel)]
    if name in (hosts := command_line_hosts()):
        return [Member(hosts[name], model)]
    choices = ", ".join((*providers, *sorted({f"cli:{info.name}" for info in hosts.values()})))
    raise TezgahError(f"there is no member named {spelling!r}. Choose from: {choices}.")


def offers(scope: Scope) -> list[Member]:
    """Every default member that could be asked now."""
    chatting = (provider for provider in known_providers(scope).values() if provider.chats)
    members = [Member(provider, model) for provider in chatting for model in provider.panel]
    members += [Member(info, "") for name, info in command_line_hosts().items() if name == info.name]
    return [member for member in members if not member.obstacle(scope)]
