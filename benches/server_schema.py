#!/usr/bin/env python3
"""Send the server requests that schemathesis makes from docs/openapi.json, on both stores.

It fails on any 5xx, and on any answer that the description does not allow.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import peers
from servers import Caller, Team, scratch_team

DATASET = "shop"
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
SOURCE = "def total(prices):\n    return sum(prices)\n\n\ndef checkout():\n    return total([1])\n"


def stock(team: Team, folder: Path) -> None:
    """Empty answers fit any schema. Another user stores these, so they outlive `forget all`."""
    caller = Caller(team, team.key("ann", DATASET), DATASET)
    (folder / "cart.py").write_text(SOURCE)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    index = [str(team.foreword), "index", "--out", "out"]
    subprocess.run(index, cwd=folder, env=team.env, check=True, stdout=subprocess.DEVNULL)
    snapshot = (folder / "out/foreword.snapshot").read_bytes()
    route = f"snapshots?repo=store&commit={'a' * 40}"
    caller.open("PUT", route, snapshot, "application/octet-stream").read()
    anchors = [{"path": "cart.py", "symbol": "total"}]
    note = {"id": "first", "text": "The total is in cents", "tags": ["store"], "anchors": anchors}
    turn = {"id": "second", "text": "Why does checkout fail?", "kind": "prompt", "session": "s"}
    caller.post("sync", {"memories": [note, turn], "shared": True})
    caller.close()


def check(team: Team, options: list[str]) -> bool:
    url = f"http://{team.serve().address}"
    command = [sys.executable, "-m", "schemathesis.cli"]
    command += ["--config-file", str(peers.PROJECT / ".ci/schemathesis.toml")]
    command += ["run", str(peers.PROJECT / "docs/openapi.json"), "--url", url, "--checks", CHECKS]
    command += ["--header", f"Authorization: Bearer {team.key('bob', DATASET)}"]
    # The health checks are timed, and would fail on a busy machine.
    command += ["--suppress-health-check", "all", *options]
    with tempfile.TemporaryDirectory() as folder:
        stock(team, Path(folder))
        return subprocess.run(command, cwd=folder).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--examples", default="30", help="for each operation")
    parser.add_argument("--seed", default="1")
    args = parser.parse_args()
    foreword, is_good = (args.foreword or peers.build()).resolve(), True
    for on_postgres in (False, True):
        print("On PostgreSQL:" if on_postgres else "On the embedded store:", flush=True)
        with scratch_team(foreword, on_postgres=on_postgres) as team:
            is_good &= check(team, ["--max-examples", args.examples, "--seed", args.seed])
    raise SystemExit(not is_good)


if __name__ == "__main__":
    main()
