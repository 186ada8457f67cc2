"""Have a cheap model draft a change, outside the repository."""

from __future__ import annotations

import shlex
import sys
import tempfile
from pathlib import Path

import click

from tezgah_core.advisors.codegen.drafting import PATCH, Order, check_folder, draft, write_drafts
from tezgah_core.advisors.codegen.sources import read_sources
from tezgah_core.cli import here
from tezgah_core.cli.asking import MisuseIsOne, paid_text, seconds_type
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.sdk.errors import TezgahError


@click.command("codegen", cls=MisuseIsOne)
@click.argument("task", callback=paid_text)
@click.argument("more_files", nargs=-1, type=click.Path(path_type=Path), metavar="--files FILE...")
@click.option("--files", multiple=True, type=click.Path(path_type=Path), help="What to change or create.")
@click.option("--provider", help="An enabled provider. The default is the first that has a key.")
@click.option("--model", help="The default is the provider's cheap one.")
@click.option("--timeout", type=seconds_type, default=300, show_default=True, help="Seconds in all.")
@click.option("--max-tokens", type=click.IntRange(1), help="The most tokens in the reply.")
@click.option("--out-dir", type=click.Path(file_okay=False, path_type=Path), help="Where the drafts go.")
@json_option
def command(
    task: str,
    more_files: tuple[Path, ...],
    files: tuple[Path, ...],
    provider: str | None,
    model: str | None,
    timeout: float,
    max_tokens: int | None,
    out_dir: Path | None,
    as_json: bool,
) -> None:
    """Have a cheap model draft TASK, and print a diff that `git apply` takes. The repository is not touched.

    The task and the named files leave the machine. A file that holds a credential is refused.

    Exits 0 with a draft, 1 on misuse, and 2 if there is no usable draft, so that you do the work yourself.

    \b
    Example:
      tezgah codegen "Add type hints" --files src/cart.py src/tax.py
    """
    if not files:
        raise TezgahError("name the files that the draft may change or create, with --files.")
    scope = here.scope()
    sources = read_sources(scope, (*files, *more_files))
    if out_dir:
        check_folder(scope, out_dir.absolute(), sources)
    if sys.stderr.isatty():
        warn("Waiting for the draft...")
    drafts = draft(scope, Order(task, sources, provider, model, timeout, max_tokens))
    folder = out_dir.absolute() if out_dir else Path(tempfile.mkdtemp(prefix="tezgah-codegen-"))
    patch = write_drafts(scope, folder, drafts, sources)
    for name in drafts.discarded:
        warn(f"Discarded {name}, which was not asked for.")
    syntax = {file.name: "parses" if file.checked else "unchecked" for file in drafts.files}
    if as_json:
        facts = {
            "model": drafts.model,
            "usage": drafts.usage,
            "syntax": syntax,
            "discarded": drafts.discarded,
        }
        print_json(
            {**facts, "folder": folder, "patch": folder / PATCH, "diff": patch.decode(errors="replace")}
        )
        return
    # A pipe gets the exact bytes, and `git apply` skips the lines after them.
    if sys.stdout.isatty():
        say(patch.decode(errors="replace").replace("\r\n", "\n"))
    else:
        click.echo(patch)
    say(f"model: {drafts.model} ({drafts.usage})")
    say(f"syntax: {', '.join(f'{name} {state}' for name, state in syntax.items())}")
    say(f"drafts: {folder}")
    say(f"Review it, then: git -C {shlex.quote(str(scope.root))} apply {shlex.quote(str(folder / PATCH))}")
