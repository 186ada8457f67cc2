"""The client that command hosts start for each hook: python -I -S command.py ADDRESS REPLIES HOST SPEC

It must cost less than a bare interpreter, so it imports only what is built in and ends with `_exit`.
The protocol is described in `runtime/protocol.py`.
"""

import _socket
import posix
import sys

DEADLINE_SECONDS = 10


def ask(address: str, fields: list[bytes], payload: bytes) -> bytes | None:
    """None when there is no worker, or it declines. Raises `OSError` when it is dead or hung."""
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(DEADLINE_SECONDS)
    try:
        folder = posix.lstat(address.rpartition("/")[0])
        if folder.st_uid != posix.getuid() or folder.st_mode & 0o077:
            return None
        connection.connect(address)
    except (FileNotFoundError, NotADirectoryError, PermissionError, BlockingIOError):
        return None
    head = b"\0".join(fields)
    connection.sendall(b"%d %d\n%b%b" % (len(head), len(payload), head, payload))
    received = b""
    while chunk := connection.recv(65536):
        received += chunk
        size, newline, reply = received.partition(b"\n")
        if newline and len(reply) >= int(size):
            return reply if int(size) >= 0 else None
    raise ConnectionResetError


def run(address: str, replies: str, host: str, spec: str) -> None:
    payload = sys.stdin.buffer.read() if sys.stdin else b""
    env = posix.environ
    request = env.get(b"TEZGAH_REQUEST") or posix.urandom(12).hex().encode()
    try:
        cwd = posix.getcwdb()
    except OSError:
        cwd = env.get(b"PWD", b"/")
    reply = failure = None
    if env.get(b"TEZGAH_WORKER") != b"0":
        fields = [f"{host} {spec}".encode(errors="replace"), request, cwd, *map(b"=".join, env.items())]
        try:
            reply = ask(address, fields, payload)
        except OSError as error:
            failure = error
    try:
        if reply is None:
            if sys.flags.no_site:
                import site

                site.main()
                site.addsitedir(__file__.rpartition("/tezgah_core/")[0])
            from tezgah_core.runtime.local import answer

            reply = answer(host, spec, payload, cwd, request.decode(), address, failure)
    except Exception:
        if not replies:
            raise
        with open(f"{replies}/{host}.{spec}.broken", "rb") as file:
            reply = file.read()
    try:
        while reply:
            reply = reply[posix.write(1, reply) :]
    finally:
        posix._exit(0)


if __name__ == "__main__":
    run(*sys.argv[1:5])
