#!/usr/bin/env python3
"""Send the server requests that schemathesis makes from docs/openapi.json, on both stores.

It fails on any 5xx, on any answer that the description does not allow, and on a path that only ever
refused, since that has not been tested.
"""

from __future__ import annotations

import argparse
import contextlib
import http.client
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import peers
from servers import Caller, Team, scratch_team

DATASET = "shop"
DESCRIPTION = peers.PROJECT / "docs/openapi.json"
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
SOURCE = "def total(prices):\n    return sum(prices)\n\n\ndef checkout():\n    return total([1])\n"


def fill_dataset(team: Team, folder: Path) -> None:
    """Stores snapshots and memories, since an empty answer would fit any schema.

    They belong to another user than the one under test, whose `forget all` then spares them.
    """
    caller = Caller(team, team.key("ann", DATASET), DATASET)
    (folder / "cart.py").write_text(SOURCE)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    index = [str(team.foreword), "index", "--out", "out"]
    subprocess.run(index, cwd=folder, env=team.env, check=True, stdout=subprocess.DEVNULL)
    snapshot = (folder / "out/foreword.snapshot").read_bytes()
    # The second is there to be deleted.
    for commit in ("aaaaaaa", "bbbbbbb"):
        route = f"snapshots?repo=store&commit={commit}"
        caller.open("PUT", route, snapshot, "application/octet-stream").read()
    anchors = [{"path": "cart.py", "symbol": "total"}]
    note = {"id": "first", "text": "The total is in cents", "tags": ["store"], "anchors": anchors}
    turn = {"id": "second", "text": "Why does checkout fail?", "kind": "prompt", "session": "s"}
    caller.post("sync", {"memories": [note, turn], "shared": True})
    caller.close()


def successes(address: str, key: str) -> Counter[str]:
    """How often each route has answered 200, by the server's metrics."""
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {key}"})
        metrics = connection.getresponse().read().decode()
    counts = re.findall(r'route="([^"]+)",status="200"} (\d+)', metrics)
    return Counter({path: int(count) for path, count in counts})


def check(team: Team, options: list[str]) -> bool:
    key = team.key("bob", DATASET)
    address = team.serve().address
    command = [sys.executable, "-m", "schemathesis.cli"]
    command += ["--config-file", str(peers.PROJECT / ".ci/schemathesis.toml")]
    command += ["run", str(DESCRIPTION), "--url", f"http://{address}", "--checks", CHECKS]
    command += ["--header", f"Authorization: Bearer {key}"]
    # The health checks are timed, and would fail on a busy machine.
    command += ["--suppress-health-check", "all", *options]
    with tempfile.TemporaryDirectory() as folder:
        fill_dataset(team, Path(folder))
        before = successes(address, key)
        has_passed = subprocess.run(command, cwd=folder).returncode == 0
    reached = successes(address, key) - before
    paths = json.loads(DESCRIPTION.read_bytes())["paths"]
    rows = [["Path", "Answers"], *([path, str(reached[path])] for path in paths)]
    peers.print_table("Answers with status 200, of which each path needs one:", rows)
    return has_passed and all(reached[path] for path in paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--examples", default="30", help="for each operation")
    parser.add_argument("--seed", default="1")
    args = parser.parse_args()
    foreword = (args.foreword or peers.build()).resolve()
    is_good = True
    for on_postgres in (False, True):
        print("On PostgreSQL:" if on_postgres else "On the embedded store:", flush=True)
        with scratch_team(foreword, on_postgres=on_postgres) as team:
            is_good &= check(team, ["--max-examples", args.examples, "--seed", args.seed])
    raise SystemExit(not is_good)


if __name__ == "__main__":
    main()
