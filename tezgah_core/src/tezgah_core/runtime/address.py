"""Where the worker listens. `tezgah hook` imports this on every call, so it stays this light."""

import os
import stat
import sys
import zlib

# The shortest limit on a socket's path is macOS's 104 bytes.
_PATH_LIMIT = 100


def worker_address(state: str) -> str:
    """One for each interpreter and state folder."""
    name = f"{zlib.crc32(os.fsencode(sys.prefix)):08x}{zlib.crc32(os.fsencode(state)):08x}.sock"
    address = os.path.join(state, "run", name)
    return address if len(os.fsencode(address)) <= _PATH_LIMIT else os.path.join(spare_folder(), name)


def own_address() -> str:
    """The address for this process's environment."""
    base = os.environ.get("XDG_STATE_HOME") or ".local/state"
    state = os.path.join(os.path.expanduser("~"), base.removeprefix("~/"), "tezgah")
    return worker_address(os.path.normpath(state))


def spare_folder() -> str:
    """A place for this user when the state folder will not do. It must not depend on the caller's TMPDIR."""
    if sys.platform == "win32":
        return os.path.join(os.environ.get("TEMP", ""), "tezgah")
    return f"/tmp/tezgah-{os.getuid()}"


def make_private(folder: str) -> None:
    """Raises `PermissionError` if someone else made the folder first."""
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if sys.platform != "win32":
        found = os.lstat(folder)
        if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
            raise PermissionError(f"{folder} belongs to another user")
        os.chmod(folder, 0o700)
