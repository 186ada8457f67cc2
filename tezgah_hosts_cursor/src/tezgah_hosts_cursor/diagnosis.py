"""What makes Cursor drop the whole of its hooks file, which the CLI does in silence."""

from __future__ import annotations

import json
from collections.abc import Iterator

from tezgah_core.sdk.json_syntax import COMMENT
from tezgah_core.sdk.wires import Finding, Site
from tezgah_hosts_cursor.folders import hooks_path
from tezgah_hosts_cursor.payloads import KNOWN_EVENTS


def findings(site: Site) -> Iterator[Finding]:
    path = hooks_path(site.env)
    try:
        # As Cursor does it: without regard to strings.
        data = json.loads(COMMENT.sub("", path.read_bytes().decode("utf-8-sig")))
    except OSError:
        return
    except ValueError as error:
        yield Finding(
            f"Cursor cannot read {path}, and runs none of its hooks: {error}.",
            "It takes `//` for a comment even inside a command. Move any URL into a script, "
            "and remove any trailing comma.",
        )
        return
    match data:
        case {"version": int(version), "hooks": dict(events)} if version > 0:
            for event in sorted(events.keys() - KNOWN_EVENTS):
                yield Finding(
                    f"`{event}` in {path} is not one of Cursor's events. One unknown event voids every hook.",
                    "Correct that name or remove the entry.",
                )
        case {"hooks": dict()}:
            yield Finding(
                f"{path} has no valid `version`, so Cursor ignores it.", 'Set `"version": 1` in it.'
            )
