"""Connections that break in mid-request, which the web server leaves to the application."""

import os
import socket
from functools import cache
from typing import BinaryIO

import psutil

# A client that has vanished is given up after 10 s of silence and three unanswered probes, 5 s apart.
PROBES = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


class WholeBody:
    """A request's body that raises if it ends early. Half a form would otherwise be saved as if it were whole."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.readline = stream, stream.readline

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        if len(data) < size:  # Django never asks for more than the Content-Length.
            raise ConnectionError("The request was cut off.")
        return data


@cache
def probe_silent_clients() -> None:
    """Turn on TCP keep-alive for later connections, so that a client who vanishes does not hold a thread for good."""
    for link in psutil.Process().net_connections("tcp"):
        if link.status == psutil.CONN_LISTEN:
            with socket.socket(fileno=os.dup(link.fd)) as listener:
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for option in PROBES.keys() & vars(socket):
                    listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), PROBES[option])
