"""What keeps dsh from starting, or from loading an intact plugin."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.wires import Finding
from tezgah_hosts_dsh.folders import patch_path
from tezgah_hosts_dsh.patch import inserted, parse, scalar

_FALSE = ("", "false", "null", "~")


def findings(env: Environment) -> Iterator[Finding]:
    path = patch_path(env)
    if not path.is_file():
        return
    try:
        root = parse(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        yield Finding(f"dsh cannot start, because {path} cannot be read: {error}", "Correct that file.")
        return
    if root is None:
        yield Finding(f"dsh cannot start, because {path} holds no list.", "Run `tezgah install --hosts dsh`.")
        return
    for row in (*root.value, *inserted(root)):
        if scalar(row, "id") == "tezgah" and scalar(row, "disabled").lower() not in _FALSE:
            place = f"{path}, line {row.start_mark.line + 1}"
            yield Finding(f"{place} disables tezgah's plugin.", "Remove `disabled` from that entry.")
