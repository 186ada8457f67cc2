"""Hold an interface to the repository's design tokens."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say
from tezgah_core.sdk.codec import unstructure
from tezgah_core.sdk.errors import MisuseError, TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.workspace import store
from tezgah_core.workspace.design.model import NAME, read_contract, read_measurements

_INPUT_LIMIT = 64 * 2**20
_UNJUDGED_SHOWN = 10


@click.group("design")
def command() -> None:
    """Hold an interface to the repository's design tokens.

    \b
    Example:
      tezgah design derive
      tezgah design measure http://localhost:3000 | tezgah design check --measured -
    """


@command.command()
@click.option("--repo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Where to look.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help=f"By default .tezgah/{NAME}.")
@json_option
def derive(repo: Path | None, out: Path | None, as_json: bool) -> None:
    """Draft the contract from CSS custom properties, else a Tailwind config, else a token file.

    It never replaces a contract. The exit code is 2 where there are no tokens.

    \b
    Example:
      tezgah design derive --repo web
    """
    from tezgah_core.workspace.design import deriving

    scope = here.scope(repo)
    path = out or store.location(scope) / NAME
    if path.exists() or path.is_symlink():
        raise TezgahError(f"{path} exists. Edit it, or write a fresh draft elsewhere with --out.")
    contract = deriving.derive(scope)
    if not out:
        store.open_workspace(scope)
    write_atomically(path, deriving.as_document(contract).encode())
    if not out:
        store.commit(scope, "Draft the design contract", path)
    if as_json:
        print_json({"path": str(path), **unstructure(contract)})
    else:
        tokens = contract.tokens
        say(
            f"Wrote {path}. Colours: {len(tokens.colors)}, type sizes: "
            f"{len(tokens.type_scale)}, unit: {tokens.space_unit}px."
        )


@command.command()
@click.argument("addresses", nargs=-1, required=True, metavar="URL...")
@click.option("--width", type=click.IntRange(200, 7680), default=1280, show_default=True, help="In pixels.")
@click.option("--browser", metavar="PROGRAM", help="Chrome or Chromium, where it is not found.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write here, and print nothing.")
@click.option("--json", is_flag=True, expose_value=False, help="The output is always JSON.")
def measure(addresses: tuple[str, ...], width: int, browser: str | None, out: Path | None) -> None:
    """Measure pages or HTML files in Chromium, for `check`. It needs Playwright, and clicks nothing.

    \b
    Example:
      tezgah design measure http://localhost:3000 --width 375 --out measured.json
    """
    from tezgah_core.workspace.design import measuring

    text = json.dumps(measuring.measure(addresses, here.scope().env, width=width, browser=browser), indent=1)
    if out:
        write_atomically(out, f"{text}\n".encode())
    else:
        click.echo(text)


@command.command()
@click.option("--contract", metavar="FILE", help=f"By default .tezgah/{NAME}.")
@click.option("--measured", required=True, metavar="FILE", help="The measurements, or - for standard input.")
@json_option
def check(contract: str | None, measured: str, as_json: bool) -> None:
    """Check measurements against the contract.

    Exit codes: 0 clean, 1 violations, 2 bad input or nothing that could be judged.

    \b
    Example:
      tezgah design check --measured measured.json
    """
    from tezgah_core.workspace.design.rules import judge

    contract = contract or str(store.location(here.scope()) / NAME)
    terms = read_contract(_read(contract, "`tezgah design derive` drafts a contract."), contract)
    found = judge(terms, read_measurements(_read(measured, "`tezgah design measure` makes it."), measured))
    if as_json:
        print_json(found)
    else:
        for label, findings in (("", found.violations), ("unjudged ", found.unjudged[:_UNJUDGED_SHOWN])):
            for one in findings:
                say(f"{label}{one.rule}: {one.component or 'the contract'}: {one.message}")
        say(
            f"Components judged: {found.judged}, violations: {len(found.violations)}, "
            f"values unjudged: {len(found.unjudged)}."
        )
    if not found.judged:
        raise MisuseError("no component could be judged. Give each its kind and its computed styles.")
    sys.exit(int(bool(found.violations)))


def _read(name: str, advice: str) -> str:
    try:
        with click.open_file(name, "rb") as file:
            content: bytes = file.read(_INPUT_LIMIT + 1)
    except OSError as fault:
        raise MisuseError(f"{name} cannot be read: {fault.strerror}. {advice}") from fault
    if len(content) > _INPUT_LIMIT:
        raise MisuseError(f"{name} is over {_INPUT_LIMIT >> 20} MB. Measure fewer pages at once.")
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
