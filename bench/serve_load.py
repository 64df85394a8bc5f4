"""Starts `tidegate serve`, and posts one file to it from many connections.

Fails if any answer differs from `tidegate predict`, or if the server's memory grows after the first tenth.
"""

import argparse
import re
import selectors
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Above what the allocator's caches add, and below a leak of 25 bytes a request in 100,000.
MOST_GROWTH_MB = 2.0


@dataclass
class Exchange:
    sent_at: float
    received: bytes = b""

    def body(self) -> bytes | None:
        """Once all of it is here."""
        head, _, body = self.received.partition(b"\r\n\r\n")
        length = re.search(rb"Content-Length: (\d+)", head)
        return body if length and self.received != head and len(body) >= int(length[1]) else None


def answers(port: int, body: bytes, connections: int, requests: int) -> Iterator[tuple[bytes, float]]:
    """Each answer with its seconds. A connection sends its next request as soon as it has one."""
    request = b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    waiting = selectors.DefaultSelector()
    exchanges: dict[int, tuple[socket.socket, Exchange]] = {}

    def send(client: socket.socket) -> None:
        exchanges[client.fileno()] = client, Exchange(time.perf_counter())
        client.sendall(request)

    for _ in range(min(connections, requests)):
        client = socket.create_connection(("127.0.0.1", port))
        waiting.register(client, selectors.EVENT_READ)
        send(client)
    unsent = requests - len(exchanges)
    while exchanges:
        for ready, _ in waiting.select():
            client, exchange = exchanges[ready.fd]
            exchange.received += client.recv(1 << 16) or sys.exit("The server closed a connection.")
            if (answer := exchange.body()) is None:
                continue
            yield answer, time.perf_counter() - exchange.sent_at
            if unsent > 0:
                unsent -= 1
                send(client)
            else:
                del exchanges[ready.fd]
                waiting.unregister(client)
                client.close()


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path, help="a CSV file of recent rows")
    built = Path(__file__).resolve().parent.parent / "build" / "tools" / "tidegate"
    parser.add_argument("--program", default=built, help="default: %(default)s")
    parser.add_argument("--requests", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--connections", type=int, default=32, help="default: %(default)s")
    options = parser.parse_args()
    if options.requests < 10 or options.connections < 1:
        parser.error("give at least 10 requests and 1 connection")

    expected = subprocess.check_output([options.program, "predict", options.model, options.data])
    command = [options.program, "serve", options.model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            port = int(server.stdout.readline().rpartition(":")[2])
            wrong, times, memory, start = 0, [], [], time.perf_counter()
            for answer, seconds in answers(
                port, options.data.read_bytes(), options.connections, options.requests
            ):
                wrong += answer != expected
                times.append(1e3 * seconds)
                if len(times) % (options.requests // 10) == 0:
                    memory.append(resident_mb(server.pid))
            rate = len(times) / (time.perf_counter() - start)
        finally:
            server.terminate()

    percentiles = statistics.quantiles(times, n=100)
    print(f"{len(times)} requests from {options.connections} connections, {wrong} wrong, {rate:.0f} a second")
    print(f"ms: median {percentiles[49]:.2f}, 99th percentile {percentiles[98]:.2f}")
    print("resident MB after each tenth:", *(f"{mb:.1f}" for mb in memory))
    sys.exit(wrong > 0 or server.returncode != 0 or memory[-1] - memory[0] > MOST_GROWTH_MB)


if __name__ == "__main__":
    main()
