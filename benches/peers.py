"""Builds foreword, installs its peers enola and codegraph, and runs any of them on a scratch copy.

Peers live under $PEERS (default ~/.cache/foreword-peers), and run with a scratch home and with
telemetry and update checks off.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import fetch

PROJECT = Path(__file__).resolve().parent.parent
PEERS = Path(os.environ.get("PEERS", Path.home() / ".cache/foreword-peers"))
ENOLA = str(PEERS / "venv/bin/enola")
CODEGRAPH = str(PEERS / "node_modules/.bin/codegraph")
QUIET = {
    "ENOLA_NO_UPDATE_CHECK": "1",
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_DAEMON": "1",
}


class Tool(NamedTuple):
    """The commands that index the current folder: for the first time, and after a change."""

    first: list[str]
    later: list[str]


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


TOOLS = {
    "enola": Tool([ENOLA, "--generate", "."], [ENOLA, "--generate", "."]),
    "codegraph": Tool([CODEGRAPH, "init"], [CODEGRAPH, "sync"]),
}


def install() -> None:
    PEERS.mkdir(parents=True, exist_ok=True)
    if not Path(ENOLA).exists():
        fetch.run(sys.executable, "-m", "venv", "venv", cwd=PEERS)
        fetch.run("venv/bin/pip", "install", "-q", "enola-cli==0.4.36", cwd=PEERS)
    if not Path(CODEGRAPH).exists():
        package = "@colbymchenry/codegraph@1.6.1"
        fetch.run("npm", "install", "--silent", "--prefix", ".", package, cwd=PEERS)


def build(package: str = "foreword") -> Path:
    """The binary, built as for a release, of one of this workspace's packages."""
    cargo = ["cargo", "build", "--profile=dist", "--locked", "--package", package]
    cargo += ["--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(cargo, cwd=PROJECT).splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


@contextlib.contextmanager
def scratch_copy(folder: Path) -> Iterator[Path]:
    """A copy of a package beside an empty home, so that no cache is warm."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "home").mkdir()
        leftovers = shutil.ignore_patterns(".enola", ".codegraph")
        yield Path(
            shutil.copytree(folder, Path(scratch) / folder.name, symlinks=True, ignore=leftovers)
        )


def timed(command: list[str], tree: Path) -> Cost:
    """Runs a command in a folder from `scratch_copy`, with that copy's home. Exits if it fails."""
    env = {**QUIET, "PATH": os.environ["PATH"], "HOME": str(tree.parent / "home")}
    null = subprocess.DEVNULL
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=tree, env=env, stdin=null, stdout=null, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        if child.returncode:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed on {tree.name}:\n{errors.read()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def print_table(title: str, rows: list[list[str]]) -> None:
    """Prints Markdown. The first row is the heading."""
    print(f"\n{title}\n")
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(row)} |", flush=True)
