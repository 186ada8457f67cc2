"""List, show, create or check host plugins."""

from __future__ import annotations

import re
from pathlib import Path

import click
from attrs import field, frozen

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.install.detection import is_detected, wired_hosts
from tezgah_core.runtime.plugins import PluginError, explain, installed
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Spec
from tezgah_core.settings.scope import Scope


@frozen
class Listed:
    """`problem` says why a plugin is not run."""

    name: str
    distribution: str
    version: str
    wired: bool
    title: str = ""
    detected: bool = False
    verified: bool = False
    folder: str = ""
    verbs: dict[str, str] = field(factory=dict)
    limits: tuple[str, ...] = ()
    problem: str = ""


@frozen
class Checked:
    name: str
    title: str
    passed: bool
    problem: str = ""


@click.group("hosts")
def command() -> None:
    """List, show, create or check host plugins. A host is one assistant.

    \b
    Example:
      tezgah hosts list
    """


@command.command("list")
@json_option
def list_hosts(as_json: bool) -> None:
    """List the installed hosts, and what each verb can do there.

    \b
    Example:
      tezgah hosts list --json
    """
    scope = here.scope()
    wired = wired_hosts(scope.places)
    hosts = [_listed(name, scope, name in wired) for name in installed().host_points]
    if as_json:
        print_json(hosts)
    elif hosts:
        header = ("name", "distribution", "version", "detected", "wired", "tested", *Spec)
        print_table(header, map(_row, hosts))
    else:
        say("No host is installed. Add one from its folder, as in `tezgah plugins add ./tezgah_hosts_NAME`.")
    for host in hosts:
        if host.problem:
            warn(host.problem)


@command.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show one host: what it can do, its limits, and where it is wired.

    \b
    Example:
      tezgah hosts show codex
    """
    from tezgah_core.install.record import load_record

    scope = here.scope()
    placements = [one for one in load_record(scope.places).placements if one.host == name]
    host = _listed(installed().host(name).name, scope, bool(placements))
    if as_json:
        print_json(host)
        return
    say(f"{host.title} ({host.distribution} {host.version})")
    facts = [("folder", host.folder), ("detected", _yes(host.detected)), ("wired", _yes(host.wired))]
    facts += [
        ("tested", "in the real program" if host.verified else "unverified: never run in the real program")
    ]
    facts += [*host.verbs.items(), *(("limit", limit) for limit in host.limits)]
    for wired in (placement.wired for placement in placements):
        paths = [*(file.path for file in wired.files if file.vital), *sorted(wired.shared)]
        facts += [("wiring", str(path)) for path in paths]
    for label, fact in facts:
        say(f"  {label:<9}{fact}")


@command.command()
@click.argument("name")
def new(name: str) -> None:
    """Write tezgah_hosts_NAME/ here: an installable package with tests, which conforms as it stands.

    \b
    Example:
      tezgah hosts new acme
    """
    from tezgah_core.testing.scaffold import write_package

    if name in installed().host_points:
        raise TezgahError(f"a host named {name} is installed already. Choose another name.")
    folder = write_package(name, Path.cwd())
    say(f"Wrote {folder.name}/. Next:")
    say(f"  tezgah plugins add --editable ./{folder.name}\n  tezgah hosts check {name}")


@command.command()
@click.argument("name")
@json_option
def check(name: str, as_json: bool) -> None:
    """Run the conformance kit on a host, in a throwaway home.

    \b
    Example:
      tezgah hosts check claude
    """
    from tezgah_core.testing.conformance import CHECKS
    from tezgah_core.testing.trial import NonconformanceError

    installed().host(name)
    results = []
    for one in CHECKS:
        problem = ""
        try:
            one.run(name)
        except (Exception, SystemExit) as error:
            problem = str(error) if isinstance(error, NonconformanceError) else explain(error)
        results.append(Checked(str(one), one.title, not problem, problem))
        if not as_json:
            say(f"FAIL  {one.title}\n      {problem}" if problem else f"ok    {one.title}")
    failed = sum(not result.passed for result in results)
    if as_json:
        print_json({"name": name, "conforms": not failed, "checks": results})
    elif not failed:
        say(f"{name} conforms: {len(results)} checks passed.")
    if failed:
        raise TezgahError(f"{name} does not conform: {failed} of {len(results)} checks failed.")


def _listed(name: str, scope: Scope, wired: bool) -> Listed:
    package = _package(name)
    try:
        info = installed().host(name).info
        detected, folder = is_detected(info, scope.env), str(info.folder(scope.env))
    except Exception as error:
        cause = str(error) if isinstance(error, PluginError) else f"host {name}: {explain(error)}"
        return Listed(name, *package, wired, problem=cause)
    verbs = {str(spec): verb.support for spec, verb in info.verbs.items()}
    return Listed(name, *package, wired, info.title, detected, info.verified, folder, verbs, info.limits)


def _package(name: str) -> tuple[str, str]:
    """Its distribution and version. The library's parser would take a tenth of this command's time."""
    distribution = installed().host_points[name].dist
    text = (distribution and (distribution.read_text("METADATA") or distribution.read_text("PKG-INFO"))) or ""
    fields = dict(reversed(re.findall(r"^(Name|Version): (\S+)", text, re.MULTILINE)))
    return fields.get("Name", ""), fields.get("Version", "")


def _row(host: Listed) -> tuple[str, ...]:
    tested = "broken" if host.problem else "real host" if host.verified else "unverified"
    verbs = (host.verbs.get(spec, "-") for spec in Spec)
    return host.name, host.distribution, host.version, _yes(host.detected), _yes(host.wired), tested, *verbs


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"
