"""Team servers on a scratch store, for the benchmarks and checks that need them."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import peers

# Seconds for which a request waits, and is tried again.
TIMEOUT = 600
# Statuses after which a request is tried again.
TRANSIENT_STATUSES = (408, 429, 503)


class Postgres:
    """A scratch PostgreSQL in `folder`, which .ci/postgres runs."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.url = ""

    def run(self, command: str) -> str:
        script = peers.PROJECT / ".ci/postgres"
        return subprocess.check_output([script, command, self.folder], text=True).strip()

    def start(self) -> None:
        self.url = self.run("start")


class Server:
    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        self.command = command
        self.env = env
        self.start()

    def start(self) -> None:
        """Each start takes a new port."""
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(self.command, env=self.env, stdout=pipe, text=True)
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line.startswith("Listening on http://"):
            self.kill()
            raise SystemExit("the server did not start; see its message above")
        self.address = line.strip().removeprefix("Listening on http://")

    def kill(self) -> None:
        with self.process:
            self.process.kill()


@dataclass
class Team:
    """One store, and the servers that run on it."""

    foreword: Path
    env: dict[str, str]
    postgres: Postgres | None = None
    servers: list[Server] = field(default_factory=list)

    def command(self, *words: str) -> list[str]:
        store = ["--database", self.postgres.url] if self.postgres else []
        return [str(self.foreword), *words, *store]

    def key(self, user: str, dataset: str) -> str:
        command = self.command("keys", "add", user, "--write", dataset, "--json")
        return str(json.loads(subprocess.check_output(command, env=self.env))["key"])

    def serve(self, *options: str, rate: int = 0) -> Server:
        command = self.command("serve", "--listen", "127.0.0.1:0", "--rate", str(rate), *options)
        self.servers.append(Server(command, self.env))
        return self.servers[-1]


@contextlib.contextmanager
def scratch_team(foreword: Path, *, on_postgres: bool) -> Iterator[Team]:
    # PostgreSQL leaves our process group, so it would outlive a `timeout`.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The rest of the environment stays, since it says where models come from and are kept.
    env = {name: value for name, value in os.environ.items() if not name.startswith("FOREWORD_")}
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as cleanup:
        team = Team(foreword, {**env, "FOREWORD_HOME": home})
        if on_postgres:
            team.postgres = Postgres(tempfile.mkdtemp())
            cleanup.callback(team.postgres.run, "stop")
            team.postgres.start()
        try:
            yield team
        finally:
            for server in team.servers:
                server.kill()


class Caller:
    """Keeps one connection. After a failure it tries the next server, as a load balancer does."""

    def __init__(self, team: Team, key: str, dataset: str, first_server: int = 0) -> None:
        self.team = team
        self.key = key
        self.dataset = dataset
        self.server = first_server
        self.retries = 0
        self.connection: http.client.HTTPConnection | None = None

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def open(
        self, method: str, route: str, body: bytes | None = None, media: str = "application/json"
    ) -> http.client.HTTPResponse:
        address = self.team.servers[self.server % len(self.team.servers)].address
        self.connection = self.connection or http.client.HTTPConnection(address, timeout=TIMEOUT)
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": media}
        self.connection.request(method, f"/v1/datasets/{self.dataset}/{route}", body, headers)
        response = self.connection.getresponse()
        if response.status >= 300:
            problem = f"{route} answered {response.status}: {response.read().decode()}"
            if response.status in TRANSIENT_STATUSES:
                raise ConnectionError(problem)
            raise SystemExit(problem)
        return response

    def post(self, route: str, body: bytes | dict[str, Any]) -> Any:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        deadline = time.monotonic() + TIMEOUT
        while True:
            try:
                return json.loads(self.open("POST", route, data).read())
            except (OSError, http.client.HTTPException) as error:
                if time.monotonic() > deadline:
                    raise SystemExit(f"no server answered for {TIMEOUT} s: {error}") from error
                self.close()
                self.server += 1
                self.retries += 1
                time.sleep(0.1)
