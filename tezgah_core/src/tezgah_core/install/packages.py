"""Changes the packages of tezgah's own environment, whether pip, uv or pipx made it."""

from __future__ import annotations

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence

import importlib_metadata
from attrs import frozen
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tezgah_core.runtime.plugins import EXTENSIONS, HOSTS
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Environment

_OURS = re.compile(r"tezgah(-.*)?")


@frozen
class Package:
    """An installed distribution, and the entry points with which it extends tezgah."""

    name: str
    version: str
    hosts: tuple[str, ...]
    plugins: tuple[str, ...]

    @classmethod
    def of(cls, distribution: importlib_metadata.IDistribution) -> Package:
        points = distribution.entry_points
        hosts, plugins = (tuple(sorted(points.select(group=group).names)) for group in (HOSTS, EXTENSIONS))
        return cls(canonicalize_name(distribution.name), distribution.version, hosts, plugins)


@frozen
class Installer:
    """`uv` is its path, or None for pip."""

    env: Environment
    uv: str | None

    @classmethod
    def find(cls, env: Environment) -> Installer:
        uv = shutil.which("uv", path=env.get("PATH"))
        by_uv = (importlib_metadata.distribution("tezgah-core").read_text("INSTALLER") or "").strip() == "uv"
        if importlib.util.find_spec("pip") and not (by_uv and uv):
            return cls(env, None)
        if uv is None:
            raise TezgahError(f"{sys.prefix} has no pip, and uv is not on the PATH. Put uv on the PATH.")
        return cls(env, uv)

    def command(self, verb: str, *arguments: str) -> list[str]:
        if self.uv:
            return [self.uv, "pip", verb, "--python", sys.executable, *arguments]
        agreed = ["--yes"] if verb == "uninstall" else []
        return [sys.executable, "-P", "-m", "pip", verb, "--disable-pip-version-check", *agreed, *arguments]

    def renewing(self, names: Sequence[str], requirements: Sequence[str]) -> list[str]:
        """The arguments that rebuild these even where the version is the same. pip always does."""
        return [*(f"--reinstall-package={name}" for name in names if self.uv), *requirements]

    def run(self, verb: str, *arguments: str) -> None:
        """Its progress goes to stderr."""
        done = subprocess.run(self.command(verb, *arguments), env=self.env, stdout=sys.stderr, check=False)
        if done.returncode:
            raise TezgahError(f"{'uv' if self.uv else 'pip'} could not {verb} it; its message is above.")


def extensions() -> list[Package]:
    packages = {Package.of(distribution) for distribution in importlib_metadata.distributions()}
    offering = (one for one in packages if (one.hosts or one.plugins) and one.name != "tezgah-core")
    return sorted(offering, key=lambda package: package.name)


def add(installer: Installer, source: str, *, editable: bool) -> Package:
    """It is first built aside, to see what it would pull in."""
    _refuse_our_name(source)
    with tempfile.TemporaryDirectory() as aside:
        installer.run("install", "--quiet", "--no-deps", "--target", aside, source)
        distribution = next(iter(importlib_metadata.distributions(path=[aside])))
        package, needs = Package.of(distribution), [Requirement(text) for text in distribution.requires or ()]
    if package.name == "tezgah-core" or not (package.hosts or package.plugins):
        raise TezgahError(f"{package.name} is no plugin: it has no entry point in {HOSTS} or {EXTENSIONS}.")
    needs = [need for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    for need in filter(_is_ours, needs):
        _require_installed(package, need)
    if others := [str(need) for need in needs if not _is_ours(need)]:
        # With the core's own needs, so that they cannot be traded away for the plugin's.
        installer.run("install", "--quiet", *others, *(importlib_metadata.requires("tezgah-core") or ()))
    chosen = ["--editable", source] if editable else [source]
    installer.run("install", "--no-deps", *installer.renewing([package.name], chosen))
    return package


def _is_ours(need: Requirement) -> bool:
    return bool(_OURS.fullmatch(canonicalize_name(need.name)))


def _refuse_our_name(source: str) -> None:
    try:
        need = Requirement(source)
    except InvalidRequirement:
        return
    if _is_ours(need) and not need.url and not source.endswith((".whl", ".tar.gz", ".zip")):
        raise TezgahError(
            f"{need.name} would be looked up in a package index, where anyone can claim that name. "
            f"Give its folder, wheel or git URL, as in ./{need.name.replace('-', '_')}."
        )


def _require_installed(package: Package, need: Requirement) -> None:
    try:
        version = importlib_metadata.version(need.name)
    except importlib_metadata.PackageNotFoundError as error:
        raise TezgahError(
            f"{package.name} needs {need.name}. Add that first, from its folder or URL."
        ) from error
    if not need.specifier.contains(version, prereleases=True):
        raise TezgahError(f"{package.name} needs {need}, and {version} is installed. Run `tezgah update`.")
