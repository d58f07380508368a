"""Runs the desk on loopback until it is stopped."""

import logging
import secrets
import shlex
import signal
import socket
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import waitress

from autograder.desk.app import create_app
from autograder.desk.guards import MAX_REQUEST_BYTES
from autograder.desk.state import Desk
from autograder.errors import SetupError
from autograder.text import for_log

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8470
THREADS = 8


def serve(out: Path, port: int | None, course: Path | None = None) -> None:
    with closing(Desk(out, course)) as desk:
        server, address = listen(desk, port)
        _ = desk.room.view().causes  # So that the first page does not wait for the class.
        import_module("sklearn.feature_extraction.text")  # Nor the first answer for this.
        port = server.effective_port
        tunnel = f"ssh -N -L {port}:{LOOPBACK}:{port} USER@{socket.gethostname()}"
        print(for_log(f"The desk for {out} is at\n\n    {address}\n"))
        print(f"From another machine, first run: {tunnel}")
        print("Give the address to staff only. Ctrl-C stops the desk.", flush=True)
        for stop in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, signal.default_int_handler)
        server.run()
    print(for_log(f"Every decision is stored. To go on: autograder serve {shlex.quote(str(out))}"))


def listen(desk: Desk, port: int | None) -> tuple[Any, str]:
    """A server that is ready to run, and its address with a new token."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(desk, token),
        sockets=[_socket_on(port)],
        threads=THREADS,
        max_request_body_size=MAX_REQUEST_BYTES + 1_000_000,
    )
    return server, f"http://{LOOPBACK}:{server.effective_port}/?token={token}"


def _socket_on(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise SetupError(f"Port {port} is taken or not allowed. Give another --port.") from error
