"""A `tidegate serve` of the test's own, on a free port of the loopback interface."""

import http.client
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str


def read_answer(client: socket.socket) -> Answer:
    response = http.client.HTTPResponse(client)
    response.begin()
    return Answer(response.status, response.headers, response.read().decode())


@dataclass
class Server:
    process: subprocess.Popen[str]
    port: int

    def ask(self, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Answer:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)


@contextmanager
def serving(model: Path, *flags: str) -> Iterator[Server]:
    command = ["tidegate", "serve", str(model), "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            announced = process.stdout.readline()
            assert announced.startswith("Serving on http://127.0.0.1:")
            yield Server(process, int(announced.rpartition(":")[2]))
        finally:
            process.terminate()
    assert process.returncode == 0
