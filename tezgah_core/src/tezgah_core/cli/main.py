"""The root command. Every subcommand comes from the `commands` spec and is loaded only when it runs."""

from __future__ import annotations

import sqlite3
from typing import Any

import click
from click.shell_completion import CompletionItem

from tezgah_core.runtime.plugins import explain, installed
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.extensions import Command


def _offered() -> dict[str, Command]:
    # Built-ins come first, and a plugin cannot take one's name.
    return {command.name: command for command in reversed(installed().collect("commands"))}


class Failure(click.ClickException):
    def __init__(self, message: str, exit_code: int = 1) -> None:
        from tezgah_core.cli.output import printable

        super().__init__(printable(message, keep="\n"))
        self.exit_code = exit_code  # type: ignore[misc]


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_offered())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        offered = _offered()
        if cmd_name in offered:
            try:
                return offered[cmd_name].load()
            except Exception as error:
                raise Failure(f"`tezgah {cmd_name}` cannot be loaded: {explain(error)}") from error
        if ctx.resilient_parsing:
            return None
        import difflib

        guess = "".join(
            f" Did you mean `{name}`?" for name in difflib.get_close_matches(cmd_name, offered, 1)
        )
        raise click.UsageError(f"No such command {cmd_name!r}.{guess}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.summary) for name, command in sorted(_offered().items())])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        matching = (command for name, command in sorted(_offered().items()) if name.startswith(incomplete))
        names = [CompletionItem(command.name, help=command.summary) for command in matching]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TezgahError as error:
            raise Failure(str(error), error.exit_code) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Failure(str(error)) from error
        except sqlite3.Error as error:
            raise Failure(
                f"a store in the state folder cannot be used: {error}. Run `tezgah doctor`."
            ) from error


@click.group(cls=Root, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tezgah-core", prog_name="tezgah")
@click.option("--watch", is_flag=True, help="Keep the board live until Ctrl-C.")
@click.option("--json", "as_json", is_flag=True, help="Print the board as JSON.")
@click.pass_context
def tezgah(context: click.Context, watch: bool, as_json: bool) -> None:
    """One working contract for every AI coding assistant.

    With no command, shows the board: this repository's state, and every live session on the machine.

    \b
    Example:
      tezgah demo       see it work, with no assistant or key
      tezgah install    wire the assistants on this machine
    """
    if context.invoked_subcommand is None:
        from tezgah_core.cli.board import show_board

        show_board(watch=watch, as_json=as_json)
    elif watch or as_json:
        raise click.UsageError(f"Put the option after `{context.invoked_subcommand}`.")
