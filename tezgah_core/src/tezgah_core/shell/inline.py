"""Code given to an interpreter on the command line."""

from tezgah_core.shell.state import Shell


def read_code(language: str, code: str, shell: Shell) -> None:
    shell.found.read_only = False
