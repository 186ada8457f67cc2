"""What this package adds through the collecting hook specs."""

from pathlib import Path

from tezgah_core.sdk import hookimpl

TEZGAH_SDK = 1


@hookimpl
def checks() -> list[Path]:
    return sorted(Path(__file__).parent.glob("checks/runners/*.toml"))
