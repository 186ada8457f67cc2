"""The `tezgah` script. A hook skips click, whose import alone costs more than the whole hook."""

import os
import sys

_SPECS = ("arm", "gate", "record", "stop", "render")


def main() -> None:
    match sys.argv[1:]:
        case ["hook", host, spec] if spec in _SPECS and not host.startswith("-"):
            run_hook(host, spec)
        case _:
            from tezgah_core.cli.main import tezgah

            tezgah(prog_name="tezgah")


def run_hook(host: str, spec: str) -> None:
    """Exits 0, or 1 when the host cannot be loaded. Never 2, which hosts read as a refusal."""
    try:
        if sys.platform == "win32":
            from tezgah_core.runtime.local import answer

            request = os.environ.get("TEZGAH_REQUEST") or os.urandom(12).hex()
            sys.stdout.buffer.write(
                answer(host, spec, sys.stdin.buffer.read(), os.getcwdb(), request, "", None)
            )
        else:
            from tezgah_core.runtime.address import own_address
            from tezgah_core.runtime.clients.command import run

            run(own_address(), "", host, spec)
    except Exception as error:
        sys.exit(f"tezgah: {error}")
