"""Codex runs a hook only while `config.toml` holds that hook's hash under its place in `hooks.json`."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve, frozen

from tezgah_core.sdk import documents
from tezgah_core.sdk.wires import EditWire, Finding, FollowUp, Site
from tezgah_hosts_codex import config_file
from tezgah_hosts_codex.app_server import listed_hashes
from tezgah_hosts_codex.folders import codex_home, config_path, hooks_path
from tezgah_hosts_codex.wiring import EVENTS, handler

STATE = ("hooks", "state")
HOW_TO_TRUST = "Run `tezgah install --hosts codex --yes`, or trust them under /hooks in Codex."


@frozen
class Hook:
    """One of tezgah's, where it stands now. `file` is the path as Codex spells it in a key."""

    file: str
    event: str
    group: int
    index: int
    hash: str

    @property
    def place(self) -> str:
        return f"{self.event}:{self.group}:{self.index}"

    @property
    def key(self) -> str:
        return f"{self.file}:{self.place}"


@frozen
class Survey:
    """`loaded` says whether Codex would load the hooks at all; it is None if Codex could not be asked."""

    hooks: tuple[Hook, ...]
    loaded: bool | None


def survey(site: Site) -> Survey:
    try:
        document = hooks_path(site.env).read_bytes()
        hooks = tuple(_ours(site, document))
    except (OSError, ValueError):
        return Survey((), None)
    if (listed := listed_hashes(site.env, document)) is None:
        return Survey(hooks, None)
    # Codex's own answer holds even if a later version computes the hash in another way.
    confirmed = tuple(evolve(hook, hash=listed.get(hook.place, hook.hash)) for hook in hooks)
    return Survey(confirmed, all(hook.place in listed for hook in hooks))


def obtain(site: Site) -> FollowUp:
    found, notes = survey(site), []
    if found.loaded is False:
        notes.append(not_loaded(site))
    if not site.consent:
        return FollowUp(findings=(*notes, *untrusted(site, found.hooks)))
    if found.loaded is None:
        problem = "Trust in tezgah's hooks is recorded, but Codex could not be asked to confirm it."
        notes.append(Finding(problem, "Run `tezgah doctor` once `codex` is on the PATH."))
    edit = EditWire(config_path(site.env), partial(_grant, found.hooks), partial(_withdraw, found.hooks))
    return FollowUp((edit,), tuple(notes))


def untrusted(site: Site, hooks: Sequence[Hook]) -> list[Finding]:
    state = config_file.table_at(read_config(site), *STATE)
    events = [
        hook.event for hook in hooks if config_file.table_at(state, hook.key).get("trusted_hash") != hook.hash
    ]
    problem = f"Codex does not trust tezgah's hooks ({', '.join(events)}), and skips them in silence."
    return [Finding(problem, HOW_TO_TRUST)] if events else []


def not_loaded(site: Site) -> Finding:
    return Finding(
        f"Codex cannot read {hooks_path(site.env)}, so none of its hooks runs and none can be trusted.",
        "Start `codex`, which names the entry at fault, and mend that.",
    )


def read_config(site: Site) -> config_file.Table:
    try:
        return config_file.load(config_path(site.env).read_bytes())
    except (OSError, ValueError):
        return {}


def _ours(site: Site, document: bytes) -> Iterator[Hook]:
    """Only handlers exactly as tezgah writes them: the user's yes covers nothing else."""
    # Codex resolves links in the variable, but not in its default.
    home = codex_home(site.env).resolve() if site.env.get("CODEX_HOME") else codex_home(site.env)
    for event in EVENTS:
        name, ours = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower(), handler(site, event)
        identity = {"event_name": name, "hooks": [{**ours, "async": False}]}
        spelled = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        digest = f"sha256:{hashlib.sha256(spelled.encode(errors='replace')).hexdigest()}"
        groups = documents.get(document, ("hooks", event))
        for place, group in enumerate(groups if isinstance(groups, list) else ()):
            match group:
                case {"hooks": list(handlers)} if ours in handlers:
                    yield Hook(str(home / "hooks.json"), name, place, handlers.index(ours), digest)


def _grant(hooks: Sequence[Hook], document: bytes) -> bytes:
    for hook in hooks:
        entry = config_file.table_at(config_file.load(document), *STATE, hook.key)
        granted = {name: value for name, value in entry.items() if name != "enabled"}
        document = config_file.set_table(document, (*STATE, hook.key), {**granted, "trusted_hash": hook.hash})
    return document


def _withdraw(hooks: Sequence[Hook], document: bytes) -> bytes:
    state = config_file.table_at(config_file.load(document), *STATE)
    hashes = {hook.hash for hook in hooks}
    theirs = {
        key: entry
        for key, entry in state.items()
        if config_file.table_at(state, key).get("trusted_hash") not in hashes
    }
    if len(theirs) == len(state):
        return document
    wanted = {key: entry for key, entry in theirs.items() if _moved_up(key, hooks) == key}
    wanted |= {moved: entry for key, entry in theirs.items() if (moved := _moved_up(key, hooks)) != key}
    for key in (*reversed(list(state)), *wanted):
        if state.get(key) != wanted.get(key):
            document = config_file.set_table(document, (*STATE, key), wanted.get(key))
    return document


def _moved_up(key: str, hooks: Sequence[Hook]) -> str:
    """Groups that were added after ours move up when ours goes, and their trust has to move with them."""
    for hook in hooks:
        prefix = f"{hook.file}:{hook.event}:"
        group, _, index = key.removeprefix(prefix).partition(":")
        if key.startswith(prefix) and group.isdecimal() and int(group) > hook.group:
            return f"{prefix}{int(group) - 1}:{index}"
    return key
