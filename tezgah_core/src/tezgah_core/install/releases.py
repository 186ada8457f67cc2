"""Where this copy of tezgah came from, and which releases are there."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import importlib_metadata
from attrs import field, frozen
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from tezgah_core.evidence.redaction import redact
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.git import git

_DEADLINE_SECONDS = 60


class ManagedElsewhereError(TezgahError):
    """Only the user can update this copy."""


@frozen
class _DirectUrl:
    """An installer's `direct_url.json`."""

    url: str
    subdirectory: str = ""
    vcs_info: dict[str, str] | None = None
    dir_info: dict[str, bool] | None = None


@frozen
class Origin:
    """`parts` gives the folder under `url` of each distribution that came from it."""

    url: str
    parts: Mapping[str, str] = field(factory=dict)
    is_git: bool = True

    def tags(self, env: Environment) -> list[str]:
        if not self.is_git:
            return []
        command = ["git", "ls-remote", "--tags", "--refs", "--", self.url]
        try:
            done = subprocess.run(
                command, env=env, capture_output=True, timeout=_DEADLINE_SECONDS, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise TezgahError(redact(f"git could not list the tags of {self.url}: {error}")) from error
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise TezgahError(redact(f"git could not list the tags of {self.url}: {cause}"))
        return [line.partition("refs/tags/")[2] for line in done.stdout.decode(errors="replace").splitlines()]

    def requirements(self, tag: str | None) -> list[str]:
        """Each names its source, so that no index is asked. With no tag, the folder as it is now."""
        if tag is None:
            return [str(_folder(self.url) / part) for part in self.parts.values()]
        source = f"git+{self.url}@{tag}"
        return [f"{source}#subdirectory={part}" if part else source for part in self.parts.values()]


def find_origin(env: Environment) -> Origin:
    sources = {
        str(canonicalize_name(distribution.name)): structure(json.loads(text), _DirectUrl)
        for distribution in reversed(list(importlib_metadata.distributions()))
        if (text := distribution.read_text("direct_url.json"))
    }
    # With the root project, the others name a folder that the installer cloned and then deleted.
    lead = "tezgah-all" if "tezgah-all" in sources else "tezgah-core"
    source = sources.get(lead)
    if source is None or (source.vcs_info is None and source.dir_info is None):
        raise ManagedElsewhereError(
            "this copy was installed from wheels, which do not say where newer ones are. "
            "Install the new wheels the same way, then run `tezgah install --rewire --yes`."
        )
    url, part = _split(source, lead)
    if source.dir_info and source.dir_info.get("editable"):
        raise ManagedElsewhereError(
            f"this copy runs from the checkout {_folder(url)}. "
            f"Update that with git, then run `tezgah install --rewire --yes`."
        )
    parts = {lead: part}
    if lead == "tezgah-core":
        beside = {
            name: _split(other, name) for name, other in sources.items() if name.startswith("tezgah-hosts-")
        }
        # A plugin of the user's own may lie in the same folder, and is in no release.
        parts |= {
            name: its for name, (base, its) in beside.items() if base == url and _is_tracked(url, its, env)
        }
    return Origin(url, parts, source.vcs_info is not None or (_folder(url) / ".git").exists())


def newer_tag(tags: Iterable[str], current: str) -> str | None:
    releases = {version: tag for version, tag in versions(tags).items() if not version.is_prerelease}
    newest = max(releases, default=None)
    return releases[newest] if newest and newest > Version(current) else None


def versions(tags: Iterable[str]) -> dict[Version, str]:
    found = {}
    for tag in tags:
        with suppress(InvalidVersion):
            found[Version(tag)] = tag
    return found


def _split(source: _DirectUrl, name: str) -> tuple[str, str]:
    if source.vcs_info is not None or name == "tezgah-all":
        return source.url.rstrip("/"), source.subdirectory
    base, _, part = source.url.rstrip("/").rpartition("/")
    return base, part


def _is_tracked(url: str, part: str, env: Environment) -> bool:
    is_checkout = url.startswith("file:") and (_folder(url) / ".git").exists()
    return not is_checkout or bool(git(_folder(url), env, "ls-files", "--", part))


def _folder(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))
