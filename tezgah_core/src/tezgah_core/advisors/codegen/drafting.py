"""Asks for the drafts, checks them, and writes them with their patch."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from tezgah_core.advisors.chat import chat
from tezgah_core.advisors.codegen.sources import Source
from tezgah_core.advisors.codegen.syntax import syntax_error
from tezgah_core.advisors.codegen.wording import INSTRUCTIONS, request_text, returned_files
from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import Censor, Provider, is_usable, known_providers, permitted_key
from tezgah_core.advisors.spending import Advice, Usage, metered
from tezgah_core.advisors.waiting import wait_for
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.features import enabled_providers
from tezgah_core.settings.git import git
from tezgah_core.settings.scope import Scope

PATCH = "codegen.patch"


@frozen
class Order:
    task: str
    sources: Sequence[Source]
    provider: str | None
    model: str | None
    seconds: float
    max_tokens: int | None


@frozen
class Draft:
    name: str
    content: bytes
    checked: bool


@frozen
class Drafts:
    """`discarded` are the paths in the reply that were not asked for."""

    files: list[Draft]
    discarded: list[str]
    model: str
    usage: Usage


def draft(scope: Scope, order: Order) -> Drafts:
    provider = _provider(scope, order.provider)
    model = order.model or scope.env.get("CODEGEN_MODEL") or provider.cheap
    if not model:
        raise TezgahError(f"{provider.name} has no default model. Name one with --model.")
    messages = (INSTRUCTIONS, request_text(Censor(scope)(order.task), order.sources))
    limit = {"max_tokens": order.max_tokens} if order.max_tokens else {}
    answering = chat(scope, provider, model, messages, order.seconds, temperature=0, **limit)
    answer = wait_for(metered(scope, Advice("codegen", provider.name, model), answering))
    if answer.cut_off:
        raise NoAnswerError("error", "the reply reached its length limit. Raise --max-tokens, or send less.")
    returned = returned_files(answer.text, order.sources)
    wanted = [(source, returned.pop(source.name)) for source in order.sources if source.name in returned]
    if not wanted:
        others = f" It named: {', '.join(returned)}." if returned else ""
        raise NoAnswerError("error", f"the reply holds none of the requested files.{others}")
    changed = [
        _checked(scope, source, text) for source, text in wanted if source.encode(text) != source.content
    ]
    if not changed:
        raise NoAnswerError("error", "the model changed nothing.")
    return Drafts(changed, list(returned), answer.model, answer.usage)


def _provider(scope: Scope, name: str | None) -> Provider:
    known = {name: provider for name, provider in known_providers(scope).items() if provider.chats}
    if name and name not in known:
        raise TezgahError(f"there is no provider named {name!r}. Choose from: {', '.join(known)}.")
    enabled = enabled_providers(scope)
    best = min(known.values(), key=lambda row: (not is_usable(scope, row), row.name not in enabled))
    provider = known[name] if name else best
    permitted_key(scope, provider)
    return provider.at(scope.env.get("CODEGEN_URL"))


def _checked(scope: Scope, source: Source, text: str) -> Draft:
    error = syntax_error(source.name, text, scope.env)
    # A parser that refuses the original too, as JSON's does a tsconfig with comments, proves nothing.
    if error and (
        source.name.endswith(".py") or not (source.text and syntax_error(source.name, source.text, scope.env))
    ):
        raise NoAnswerError("error", f"the draft of {source.name} does not parse: {error}")
    return Draft(source.name, source.encode(text), error == "")


def check_folder(scope: Scope, folder: Path, sources: Sequence[Source]) -> None:
    """Before anything is sent: no draft may land on the project, or leave the folder through a link."""
    real = Path(os.path.realpath(folder))
    for name in (PATCH, *(source.name for source in sources)):
        target = Path(os.path.realpath(folder / name))
        if not target.is_relative_to(real):
            raise TezgahError(f"{folder / name} leads out of --out-dir through a link.")
        if (scope.worktree and target.is_relative_to(scope.root)) or target == scope.root / name:
            raise TezgahError(f"--out-dir must lie outside {scope.root}.")


def write_drafts(scope: Scope, folder: Path, drafts: Drafts, sources: Sequence[Source]) -> bytes:
    """Returns the patch, which is also written beside them."""
    patch = _patch(scope, drafts.files, {source.name: source.content for source in sources})
    for name, content in (*((file.name, file.content) for file in drafts.files), (PATCH, patch)):
        _write(folder / name, content)
    return patch


def _patch(scope: Scope, files: Sequence[Draft], before: dict[str, bytes | None]) -> bytes:
    """git's own diff, so that `git apply` takes any name, line ending or missing last newline."""
    with tempfile.TemporaryDirectory(prefix="tezgah-") as scratch:
        old, new = Path(scratch, "a"), Path(scratch, "b")
        old.mkdir()
        for file in files:
            _write(new / file.name, file.content)
            if (content := before[file.name]) is not None:
                _write(old / file.name, content)
                for copy in (old, new):
                    (copy / file.name).chmod((scope.root / file.name).stat().st_mode | 0o600)
        plain = {**scope.env, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        compare = ("diff", "--no-index", "--no-prefix", "--no-renames", "--text", "a", "b")
        return git(Path(scratch), plain, *compare, accept=(1,))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
