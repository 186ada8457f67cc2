"""One module for each command: its name, its first docstring line and its `command`."""
