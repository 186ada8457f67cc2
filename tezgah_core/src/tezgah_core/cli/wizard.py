"""The questions of `tezgah install` on a terminal. A new one is a function, listed in `QUESTIONS`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import click
from attrs import define, field

from tezgah_core.advisors import consent
from tezgah_core.cli.output import say, warn
from tezgah_core.cli.wiring import host_names
from tezgah_core.contract import servers
from tezgah_core.install import adoption
from tezgah_core.install.detection import is_detected, wired_hosts
from tezgah_core.install.installer import Order
from tezgah_core.install.plan import with_config
from tezgah_core.install.record import load_record
from tezgah_core.install.roots import parse_roots
from tezgah_core.install.sites import has_follow_up
from tezgah_core.libraries import shelf
from tezgah_core.libraries.catalog import catalog
from tezgah_core.runtime.plugins import Host, Plugins
from tezgah_core.settings.features import enabled_providers
from tezgah_core.settings.profile import PROFILES, read_profile
from tezgah_core.settings.roots import configured_roots
from tezgah_core.settings.scope import Scope
from tezgah_core.status.settings import ELEMENTS, load_choices

_BYTES_PER_TOKEN = 4


@define
class Interview:
    """Flags fill it first, and a question that one has answered is skipped.

    `config` gains keys for config.json. `afterwards` gains work for when the plan has been carried out.
    """

    here: Scope
    plugins: Plugins
    hosts: tuple[str, ...] = ()
    config: dict[str, object] = field(factory=dict)
    status_line: bool | None = None
    consent: bool | None = None
    adopt: bool = False
    afterwards: list[Callable[[], None]] = field(factory=list)

    @property
    def scope(self) -> Scope:
        """With the answers so far."""
        return with_config(self.here, self.config)

    @property
    def chosen(self) -> list[Host]:
        return [self.plugins.host(name) for name in self.hosts]

    def likely_hosts(self) -> tuple[str, ...]:
        wired, env = wired_hosts(self.here.places), self.here.env
        return tuple(
            one.name for one in self.plugins.hosts() if one.name in wired or is_detected(one.info, env)
        )

    def finds_original(self) -> bool:
        return adoption.is_present(self.here, self.plugins, self.chosen)

    def carry_settings_over(self) -> None:
        self.config = {**adoption.carried_config(self.here, wired=self.finds_original()), **self.config}

    def order(self) -> Order:
        return Order(self.hosts, self.config, self.status_line, self.consent, self.adopt)


def pick(question: str, options: Mapping[str, str], default: Sequence[str]) -> tuple[str, ...]:
    """Any number of the options, by name."""
    width = max(map(len, options), default=0)
    say("\n" + "\n".join(f"  {name:<{width}}  {about}" for name, about in options.items()))
    while True:
        picked = host_names([click.prompt(question, default=",".join(default) or "none")])
        picked = tuple(options) if picked == ("all",) else () if picked == ("none",) else picked
        if not (unknown := [name for name in picked if name not in options]):
            return picked
        warn(f"There is no {unknown[0]!r}. Type names from the list, `all` or `none`.")


def ask_hosts(interview: Interview) -> None:
    if not interview.hosts:
        likely = interview.likely_hosts()
        found = {True: "found", False: "not found"}
        options = {
            one.name: f"{one.info.title}, {found[one.name in likely]}" for one in interview.plugins.hosts()
        }
        interview.hosts = pick("Which assistants", options, likely)
    if not interview.hosts:
        raise click.Abort


def ask_adoption(interview: Interview) -> None:
    if not interview.adopt and interview.finds_original():
        question = "\nThe original tezgah is wired here. Move its wiring aside and keep its settings?"
        interview.adopt = click.confirm(question, default=True)
    if interview.adopt:
        interview.carry_settings_over()


def ask_roots(interview: Interview) -> None:
    if "roots" not in interview.config:
        scope = interview.here
        say("\ntezgah acts only under its roots. Type folders, or * for every repository.")
        answer = click.prompt("Roots", default=",".join(configured_roots({}, scope.config)))
        interview.config["roots"] = parse_roots([answer], scope)


def ask_profile(interview: Interview) -> None:
    say("\n  full   the gate, undo and the evidence check, with style rules, skills and subagents")
    say("  guard  the gate, undo and the evidence check alone")
    current = read_profile(interview.scope).profile
    interview.config["profile"] = click.prompt(
        "Profile", current, type=click.Choice(PROFILES), show_choices=False
    )


def ask_language(interview: Interview) -> None:
    current = read_profile(interview.scope).reply_language or "any"
    answer = click.prompt("\nReply language (a code such as tr, or `any` to follow yours)", current).strip()
    interview.config["reply_language"] = None if answer.lower() == "any" else answer


def ask_status_line(interview: Interview) -> None:
    if interview.status_line is not None or not any(host.info.draws_status for host in interview.chosen):
        return
    say("\nThe status line shows whose turn it is and whether the work is proven. A line of your own still")
    say("runs outside the roots, and comes back at uninstall.")
    earlier = [one for one in load_record(interview.here.places).placements if one.host in interview.hosts]
    interview.status_line = click.confirm("Use it?", default=all(one.choices.status_line for one in earlier))
    if interview.status_line and click.confirm("Choose its elements?", default=False):
        config = interview.scope.config
        hidden = pick("Which to hide", ELEMENTS, sorted(load_choices(config).hidden & ELEMENTS.keys()))
        earlier_line = config.data.get("status")
        kept = earlier_line if isinstance(earlier_line, dict) else {}
        interview.config["status"] = {**kept, "hide": list(hidden)}


def ask_servers(interview: Interview) -> None:
    scope, registry = interview.scope, servers.registry()
    options = {
        name: f"{one.summary}; costs about {one.schema_bytes // _BYTES_PER_TOKEN:,} tokens a request"
        for name, one in registry.items()
    }
    enabled = [name for name, server in registry.items() if servers.is_enabled(scope, server)]
    picked = pick("Which MCP servers", options, enabled)
    if changed := {name: name in picked for name in registry if (name in picked) != (name in enabled)}:
        interview.config["mcp"] = {**scope.config.read(servers.ServerChoices).mcp, **changed}


def ask_libraries(interview: Interview) -> None:
    from tezgah_core.cli.commands.skills import add_library

    options = {
        name: ", ".join(f"{source.repository} ({source.licence})" for source in library.sources)
        for name, library in catalog().items()
        if not shelf.folder_of(interview.here.places, name).exists()
    }
    if options and not read_profile(interview.scope).guard:
        picked = pick("Which skill libraries to fetch from GitHub", options, ())
        interview.afterwards += [partial(add_library, name) for name in picked]


def ask_providers(interview: Interview) -> None:
    found = [offer for offer in consent.offers(interview.scope) if offer.found and not offer.enabled]
    if found:
        say("\nconsult, codegen and the judge send text only to the providers that you enable.")
        options = {offer.name: f"sends to {offer.sends_to}" for offer in found}
        if picked := pick("Which providers to enable", options, ()):
            interview.config["providers"] = sorted({*enabled_providers(interview.scope), *picked})


def ask_consent(interview: Interview) -> None:
    if titles := [host.info.title for host in interview.chosen if has_follow_up(host)]:
        question = f"\n{', '.join(titles)} runs only hooks that you trust. Mark tezgah's own as trusted?"
        interview.consent = click.confirm(question, default=True)


QUESTIONS: tuple[Callable[[Interview], None], ...] = (
    ask_hosts,
    ask_adoption,
    ask_roots,
    ask_profile,
    ask_language,
    ask_status_line,
    ask_servers,
    ask_libraries,
    ask_providers,
    ask_consent,
)
