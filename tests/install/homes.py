"""A scratch home as the installer sees it, and configs as people edit them."""

import os
from pathlib import Path

from tezgah_core.install import installer
from tezgah_core.runtime.plugins import installed

HOSTS = ("claude", "codex", "cursor", "dsh", "omp", "opencode")

HAND_EDITED = {
    ".claude/settings.json": """{
    "model": "opus",
    "statusLine": { "type": "command", "command": "echo mine", "padding": 0 },
    "attribution": {"commit": "Şükrü's helper"},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}
}
""",
    ".codex/hooks.json": """{
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit.sh"}]}
\t\t]
\t}
}
""",
    ".codex/config.toml": """# my settings
model   = "gpt-5.5"  # aligned

[mcp_servers.docs]
command = 'docs-server'
args = [
  "--stdio",  # keep
]
""",
    ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"notify.sh"}]}}\n',
    ".cursor/cli-config.json": '{\n  "editor": {"vimMode": true}\n}\n',
    ".cursor/mcp.json": '{\n  "mcpServers": {}\n}\n',
    ".config/opencode/opencode.jsonc": """// work machine
{
  "model": "a/b", /* cheap */
  "mcp": {
    "docs": {"type": "local", "command": ["docs"]}, // trailing comma
  },
}
""",
    ".config/opencode/tui.json": '{\n  "plugin": ["./mine.tsx"]\n}\n',
    ".dsh/cordis.patch.yml": """# patches
- insert:
    - id: mine   # keep
      name: /opt/mine.mjs
      config: !!js process.env.MINE
""",
    ".omp/agent/mcp.json": '{ "mcpServers": { "docs": { "command": "docs" } } }\n',
}

VARIANTS = {
    "as typed": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "no final newline": lambda data: data.rstrip(b"\n"),
    "blank lines around": lambda data: b"\n\n" + data + b"\n\n",
    "trailing spaces": lambda data: data.replace(b"\n", b"  \n"),
    "windows": lambda data: b"\xef\xbb\xbf" + data.rstrip(b"\n").replace(b"\n", b"\r\n"),
    "empty": lambda data: b"",
}
SERVERS = {"mcp": {"playwright": True}}


class Home:
    def __init__(self, machine):
        self.machine, self.path = machine, machine.home

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        return self.machine.write(self.path / name, content)

    def furnish(self, variant="as typed"):
        for name, text in HAND_EDITED.items():
            self.write(name, VARIANTS[variant](text.encode()))

    def install(self, *hosts, **order):
        order = installer.Order(hosts or HOSTS, **{"consent": True, **order})
        return installer.install(self.machine.scope(), installed(), order)

    def rewire(self):
        return installer.rewire(self.machine.scope(), installed())

    def uninstall(self, *hosts):
        return installer.uninstall(self.machine.scope(), installed(), hosts)

    def snapshot(self, *, everything=False):
        """Modes, bytes, links and folders. tezgah's own count only with `everything`."""
        skipped = {"Projects"} if everything else {"Projects", ".local", ".config/tezgah", ".cache"}
        found = {}
        for folder, folders, files in os.walk(self.path):
            names = {name: Path(folder, name).relative_to(self.path).as_posix() for name in folders + files}
            folders[:] = [name for name in folders if names[name] not in skipped]
            for name in set(names.values()) - skipped - {".config"}:
                path = self.path / name
                content = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
                found[name] = (path.lstat().st_mode, content)
        return found
