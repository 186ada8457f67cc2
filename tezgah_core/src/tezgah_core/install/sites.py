"""Makes the `Site` that a host is shown, and asks the host for its wires."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from tezgah_core.contract.kit import build_kit
from tezgah_core.install.record import Choices, Placement
from tezgah_core.runtime.launcher import MARKER, hook_command, javascript_client
from tezgah_core.runtime.plugins import Host, PluginError, explain
from tezgah_core.sdk.kit import Kit
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.sdk.wires import Finding, FollowUp, Site, Wire
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.team import Stance, user_attribution

# A host may look at these, but they do not say where it keeps its files.
_NOT_LOCATIONS = frozenset(("HOME", "USERPROFILE", "PATH"))


class _Watched(Mapping[str, str]):
    """An environment that notes the variables which are asked for by name."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._copied = False
        self.asked: dict[str, str | None] = {}

    def __getitem__(self, name: str) -> str:
        if not self._copied and name not in _NOT_LOCATIONS:
            self.asked[name] = self._env.get(name)
        return self._env[name]

    def __iter__(self) -> Iterator[str]:
        # A copy of the whole would put every API key into the record.
        self._copied = True
        return iter(self._env)

    def __len__(self) -> int:
        return len(self._env)


class Sites:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @cached_property
    def _kit(self) -> Kit:
        return build_kit(self.scope)

    def current(self, choices: Choices, hosts: tuple[str, ...]) -> Choices:
        """The same answers, with what the config says today."""
        forbids = user_attribution(self.scope).stance is Stance.FORBID
        return evolve(choices, forbids_attribution=forbids, hosts=hosts, servers=self._kit.servers)

    def locate(self, host: Host) -> Placement:
        """Where the host would be wired in this environment."""
        watched = _Watched(self.scope.env)
        placement = Placement(host.name, host.info.folder(watched))
        _call(host, "wiring", evolve(self.site(host, placement), env=watched))
        return evolve(placement, variables=dict(sorted(watched.asked.items())))

    def environment(self, placement: Placement) -> dict[str, str]:
        """With the host's variables as they were when it was wired."""
        merged = {**self.scope.env, **placement.variables}
        return {name: value for name, value in merged.items() if value is not None}

    def site(self, host: Host, placement: Placement) -> Site:
        places, choices = self.scope.places, placement.choices
        return Site(
            env=self.environment(placement),
            commands={spec: hook_command(places, host.name, spec) for spec in Spec},
            marker=MARKER,
            javascript_client=javascript_client(places, self.scope.env, host.info),
            kit=evolve(self._kit, servers=choices.servers),
            hosts=choices.hosts,
            status_line=choices.status_line,
            forbids_attribution=choices.forbids_attribution,
            consent=choices.consent,
            project=self.scope.root,
        )

    def wires(self, host: Host, placement: Placement) -> Sequence[Wire]:
        wires = list(_call(host, "wiring", self.site(host, placement)) or ())
        if not all(isinstance(wire, Wire) and wire.path.is_absolute() for wire in wires):
            raise PluginError(f"host {host.name}: `wiring` must return wires with absolute paths.")
        return wires

    def follow_up(self, host: Host, placement: Placement) -> FollowUp:
        return _call(host, "follow_up", self.site(host, placement)) or FollowUp()

    def diagnose(self, host: Host, placement: Placement) -> Sequence[Finding]:
        return _call(host, "diagnose", self.site(host, placement)) or ()


def has_follow_up(host: Host) -> bool:
    return bool(host.hook.follow_up.get_hookimpls())


def _call(host: Host, spec: str, site: Site) -> Any:
    try:
        result = getattr(host.hook, spec)(site=site)
        return list(result) if isinstance(result, Iterator) else result
    except (Exception, SystemExit) as error:
        raise PluginError(f"host {host.name} failed in `{spec}`: {explain(error)}") from error
