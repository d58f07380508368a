"""Length-prefixed messages over a socket."""

import socket
import struct
import time
from typing import Any

from autograder.sandbox.protocol import wire

MAX_REPLY_BYTES = 2 * 2**20
_ANY_SIZE = 2**32
_LENGTH = struct.Struct("!I")


class Channel:
    """A peer that may be student code is given a `max_bytes`. Any other is trusted."""

    def __init__(self, connection: socket.socket, max_bytes: int = _ANY_SIZE) -> None:
        self.connection = connection
        self._max_bytes = max_bytes
        self._received = bytearray()
        self._unsent = bytearray()

    def send(self, *fields: Any) -> None:
        self.queue(*fields)
        self._flush()

    def queue(self, *fields: Any) -> None:
        """Leave the sending to `receive`, so that a peer that never reads cannot block us."""
        body = wire.encode(list(fields))
        self._unsent += _LENGTH.pack(len(body))
        self._unsent += body

    def receive(self) -> Any:
        """The next message. Raises EOFError, WireError, or TimeoutError, which loses nothing."""
        timeout = self.connection.gettimeout()
        give_up = None if timeout is None else time.monotonic() + timeout
        self._flush()
        while (body := self._next_body()) is None:
            if give_up and time.monotonic() > give_up:
                raise TimeoutError
            if not (chunk := self.connection.recv(2**16)):
                raise EOFError
            self._received += chunk
        return wire.decode(body, is_ours=self._max_bytes == _ANY_SIZE)

    def _flush(self) -> None:
        while self._unsent:
            del self._unsent[: self.connection.send(self._unsent)]

    def _next_body(self) -> memoryview | None:
        if len(self._received) < _LENGTH.size:
            return None
        (length,) = _LENGTH.unpack_from(self._received)
        if length > self._max_bytes:
            raise wire.WireError("the message is too large")
        end = _LENGTH.size + length
        if len(self._received) < end:
            return None
        # The buffer is handed over, not copied: fresh pages are slow to come by after a fork.
        whole, self._received = self._received, self._received[end:]
        return memoryview(whole)[_LENGTH.size : end]
