#!/usr/bin/env python3
"""Try the team server's limits just below and far above, on PostgreSQL. It takes five minutes.

Exits 1 if an answer has another status than docs/limits.md gives, or the server passes its cap
on memory. It needs Linux, and psql.
"""

from __future__ import annotations

import argparse
import contextlib
import http.client
import json
import re
import select
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import peers
from limit_cases import MIB
from servers import Team, scratch_team

MAX_MIB = 1536


@dataclass
class Client:
    team: Team
    key: str
    dataset: str
    answer: Any = None

    def send(self, route: str, body: bytes, method: str = "POST", pause: int = 0) -> int:
        """The status. The body follows the head after `pause` seconds, unless that is refused."""
        connection = http.client.HTTPConnection(self.team.servers[0].address, timeout=120)
        with contextlib.closing(connection):
            connection.putrequest(method, f"/v1/datasets/{self.dataset}/{route}")
            connection.putheader("Authorization", f"Bearer {self.key}")
            connection.putheader("Content-Length", str(len(body)))
            connection.endheaders()
            if not select.select([connection.sock], [], [], pause)[0]:
                with contextlib.suppress(ConnectionError):
                    connection.send(body)
            response = connection.getresponse()
            self.answer = json.loads(response.read())
            return response.status

    def post(self, route: str, **fields: object) -> int:
        return self.send(route, json.dumps(fields).encode())


def notes(count: int, text: str = "A note", **fields: object) -> list[dict[str, object]]:
    return [{"id": f"{text}{n}", "kind": "note", "text": text, **fields} for n in range(count)]


def numbered(count: int) -> list[str]:
    return [f"t{number}" for number in range(count)]


def named(client: Client, size: int) -> int:
    client.dataset = "a" * size
    return client.post("list")


def snapshot(client: Client, size: int) -> int:
    """What is no snapshot is refused for that, once its size has passed."""
    status = client.send("snapshots?repo=a&commit=1234567", bytes(size), "PUT")
    return 200 if status == 400 else status


def burst(client: Client, count: int) -> int:
    return max(client.post("list") for _ in range(count))


def places(client: Client, count: int) -> int:
    """Storing that many would take ten hours, so the counter is set."""
    client.post("remember", text="First")
    change = f"UPDATE foreword.shelves SET places = {count - 1}, indexed = {count - 1}"
    url = client.team.postgres.url if client.team.postgres else ""
    subprocess.run(["psql", url, "-qc", f"{change} WHERE dataset = '{client.dataset}'"], check=True)
    return client.post("remember", text="Last")


def lapsed_matches(client: Client, count: int) -> int:
    """Each of them matches better than the one note that holds. 404 stands for not finding it."""
    client.post("remember", text="An invoice")
    for batch in range(count // 100):
        lapsed = notes(100, f"Invoice, invoice {batch} ", expires="2020-01-01")
        client.post("sync", memories=lapsed)
    status = client.post("recall", query="invoice")
    return status if status != 200 or client.answer["results"] else 404


class Limit(NamedTuple):
    name: str
    attempt: Callable[[Client, int], int]
    below: int
    above: int
    status: int = 413


LIMITS = [
    Limit("Seconds of a request", lambda it, n: it.send("list", b"{}", pause=n), 290, 3600, 408),
    Limit("Bytes of a body", lambda it, n: it.send("list", b"{}".ljust(n)), 8 * MIB, 512 * MIB),
    Limit("Bytes of a snapshot", snapshot, 128 * MIB, 1024 * MIB),
    Limit("Memories in a batch", lambda it, n: it.post("sync", memories=notes(n)), 1000, 100_000),
    Limit("Ids to forget", lambda it, n: it.post("forget", ids=numbered(n)), 1000, 500_000),
    Limit(
        "Bytes of a text",
        lambda it, n: it.post("sync", memories=[{"id": "a", "kind": "note", "text": "a" * n}]),
        MIB,
        7 * MIB,
    ),
    Limit("Tags", lambda it, n: it.post("remember", text="A", tags=numbered(n)), 256, 500_000),
    Limit("Bytes of a tag", lambda it, n: it.post("remember", text="A", tags=["a" * n]), 1000, MIB),
    Limit("Bytes of an id", lambda it, n: it.post("remember", text="A", id="a" * n), 200, MIB, 400),
    Limit("Bytes of a dataset's name", named, 64, 10_000, 400),
    Limit("Results", lambda it, n: it.post("list", limit=n), 200, 1 << 40, 400),
    Limit("Requests at once", burst, 500, 5000, 429),
    Limit("Memories ever stored", places, 1 << 28, 1 << 30),
    Limit("Matches that no longer hold", lapsed_matches, 3900, 30_000, 404),
]


def attempt(team: Team, limit: Limit, size: int) -> str:
    dataset = f"d{LIMITS.index(limit)}-{size}"
    client, started = Client(team, team.key(dataset, "*"), dataset), time.perf_counter()
    status, seconds = limit.attempt(client, size), time.perf_counter() - started
    is_right = status == (200 if size == limit.below else limit.status)
    verdict = "" if is_right else f" FAILED with {status}: {str(client.answer)[:200]}"
    return f"{size:,}: {seconds:.1f} s{verdict}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    foreword = (parser.parse_args().foreword or peers.build()).resolve()
    # Two of the workers wait out the first limit, while the third tries the others.
    with scratch_team(foreword, on_postgres=True) as team, ThreadPoolExecutor(3) as pool:
        server = team.serve(rate=100)
        cells = [
            [pool.submit(attempt, team, limit, size) for size in (limit.below, limit.above)]
            for limit in LIMITS
        ]
        rows = [
            [limit.name, *(cell.result() for cell in row)]
            for limit, row in zip(LIMITS, cells, strict=True)
        ]
        status = Path(f"/proc/{server.process.pid}/status").read_text()
    mib = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) >> 10
    title = f"Each size, with its time. The server's peak memory was {mib} MiB."
    peers.print_table(title, [["Limit", "Just below", "Far above"], *rows])
    raise SystemExit(mib > MAX_MIB or any("FAILED" in cell for row in rows for cell in row))


if __name__ == "__main__":
    main()
