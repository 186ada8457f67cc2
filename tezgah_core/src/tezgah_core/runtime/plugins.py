"""Finds plugins through entry points, and keeps each one's failure to itself."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import importlib_metadata
import pluggy
from attrs import frozen

from tezgah_core import hookspecs
from tezgah_core.sdk import SDK_VERSION
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.host import HostInfo

HOSTS = "tezgah.hosts"
EXTENSIONS = "tezgah.plugins"


class PluginError(TezgahError):
    """An installed plugin cannot run."""


class UnknownHostError(TezgahError):
    """No installed distribution offers that host."""


@frozen
class Host:
    """`hook` is the relay of a manager that holds this host alone."""

    name: str
    info: HostInfo
    hook: Any
    entry_point: importlib_metadata.EntryPoint


class Plugins:
    """`problems` holds one line for each plugin that failed to load, or raised when it was last called."""

    def __init__(self, entry_points: importlib_metadata.EntryPoints) -> None:
        self._entry_points = entry_points
        self._hosts: dict[str, Host] = {}
        self._collected: dict[str, list[Any]] = {}
        self._loading = threading.RLock()
        self.problems: dict[str, str] = {}

    @cached_property
    def host_points(self) -> dict[str, importlib_metadata.EntryPoint]:
        points = self._entry_points.select(group=HOSTS)
        return {point.name: point for point in sorted(points, key=lambda point: point.name)}

    def host(self, name: str) -> Host:
        """Raises `UnknownHostError` or `PluginError`."""
        if name not in self._hosts:
            if name not in self.host_points:
                raise UnknownHostError(_unknown(name, list(self.host_points)))
            with self._loading:
                self._hosts[name] = _load_host(self.host_points[name])
        return self._hosts[name]

    def hosts(self) -> list[Host]:
        """Those that load."""
        loaded = []
        for name in self.host_points:
            try:
                loaded.append(self.host(name))
            except PluginError as error:
                self.problems[name] = str(error)
        return loaded

    def descriptions(self) -> Sequence[HostInfo]:
        return [host.info for host in self.hosts()]

    @cached_property
    def _extensions(self) -> dict[str, pluggy.PluginManager]:
        # A manager each: pluggy abandons a whole call when one implementation raises.
        managers = {}
        for point in sorted(self._entry_points.select(group=EXTENSIONS), key=_built_ins_first):
            try:
                managers[point.value] = _manager(point)
            except PluginError as error:
                self.problems[point.value] = str(error)
        return managers

    def collect(self, spec: str, **arguments: object) -> list[Any]:
        if not arguments and spec in self._collected:
            return self._collected[spec]
        results: list[Any] = []
        for name, manager in self._extensions.items():
            try:
                for result in getattr(manager.hook, spec)(**arguments):
                    results.extend([result] if isinstance(result, str) else result)
            except (Exception, SystemExit) as error:
                self.problems[f"{name}.{spec}"] = f"plugin {name} failed in `{spec}`: {explain(error)}"
            else:
                self.problems.pop(f"{name}.{spec}", None)
        if not arguments:
            self._collected[spec] = results
        return results


@cache
def installed() -> Plugins:
    return Plugins(importlib_metadata.entry_points())


def explain(error: BaseException) -> str:
    return str(error) if isinstance(error, TezgahError) else f"{type(error).__name__}: {error}"


def _built_ins_first(point: importlib_metadata.EntryPoint) -> tuple[bool, str]:
    return not point.value.startswith("tezgah_core."), point.name


def _manager(point: importlib_metadata.EntryPoint) -> pluggy.PluginManager:
    manager = pluggy.PluginManager("tezgah")
    manager.add_hookspecs(hookspecs)
    try:
        plugin = point.load()
        built_for = getattr(plugin, "TEZGAH_SDK", None)
        if built_for != SDK_VERSION:
            raise PluginError(f"it sets TEZGAH_SDK = {built_for}, and this core has SDK {SDK_VERSION}")
        manager.register(plugin, point.name)
        manager.check_pending()
    except (Exception, SystemExit) as error:
        raise PluginError(f"plugin {point.name} ({point.value}) is not run: {explain(error)}") from error
    return manager


def _load_host(point: importlib_metadata.EntryPoint) -> Host:
    hook = _manager(point).hook
    try:
        info = hook.describe()
    except (Exception, SystemExit) as error:
        raise PluginError(f"host {point.name} is not run: `describe` failed: {explain(error)}") from error
    if not isinstance(info, HostInfo):
        raise PluginError(f"host {point.name} is not run: `describe` must return a HostInfo")
    return Host(point.name, info, hook, point)


def _unknown(name: str, known: list[str]) -> str:
    import difflib

    guess = "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(name, known, n=1))
    return (
        f"there is no host named {name!r}.{guess} Installed hosts: {', '.join(known) or 'none'}. "
        f"A host comes in a package of its own, tezgah-hosts-{name}: install it from its folder or URL, "
        f"as in `tezgah plugins add ./tezgah_hosts_{name}`."
    )
