#!/usr/bin/env python3
"""Time the whole hook process beside /bin/true, and measure its maps as a share of their files."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import fetch
import peers

TIMED = ["flask", "homeassistant"]
SUFFIXES = (".py", ".rs", ".ts", ".tsx", ".js")


def long_files(tree: Path) -> list[Path]:
    """The source files of 100 lines or more."""
    sources = sorted(it for it in tree.rglob("*") if it.suffix in SUFFIXES and it.is_file())
    return [path for path in sources if path.read_bytes().count(b"\n") >= 100]


def read(command: list[str], tree: Path, path: Path, session: str) -> tuple[float, str]:
    """The milliseconds from starting the process to its end, and the map that it printed."""
    event = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(tree)}
    text = json.dumps({**event, "tool_name": "Read", "tool_input": {"file_path": str(path)}})
    env = {"PATH": os.environ["PATH"], "HOME": str(tree.parent / "home")}
    # An update in the background would take a core from the runs after an edit.
    env["FOREWORD_CODE_AUTOINDEX"] = "off"
    started = time.perf_counter()
    done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, env=env, check=True)
    spent = (time.perf_counter() - started) * 1000
    answer = json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else {}
    return spent, answer.get("additionalContext", "")


def latency(foreword: str, tree: Path, runs: int) -> list[str]:
    """Each run is a new session, and the floor's runs alternate with the hook's."""
    true, hook = [shutil.which("true") or "/bin/true"], [foreword, "hook"]
    times: dict[str, list[float]] = {"floor": [], "map": [], "again": [], "edited": []}
    for run, path in enumerate(random.Random(1).choices(long_files(tree), k=runs)):
        spent, text = read(hook, tree, path, f"first {run}")
        if not text:
            continue
        times["map"].append(spent)
        times["floor"].append(read(true, tree, path, "")[0])
        times["again"].append(read(hook, tree, path, f"first {run}")[0])
        content = path.read_bytes()
        path.write_bytes(b"\n" + content)
        times["edited"].append(read(hook, tree, path, f"edited {run}")[0])
        path.write_bytes(content)
    floor = statistics.median(times["floor"])
    above = [statistics.median(times[kind]) - floor for kind in ("map", "again", "edited")]
    slow = statistics.quantiles(times["map"], n=20)[-1] - floor
    return [f"{floor:.2f}", *(f"+{it:.2f}" for it in (above[0], slow, *above[1:]))]


def shares(foreword: str, tree: Path) -> list[str]:
    maps = {path: read([foreword, "hook"], tree, path, "sizes")[1] for path in long_files(tree)}
    found = [100 * len(text.encode()) / path.stat().st_size for path, text in maps.items() if text]
    high = statistics.quantiles(found, n=10, method="inclusive")[-1]
    return [f"{len(found)} of {len(maps)}", f"{statistics.median(found):.1f}%", f"{high:.1f}%"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every package, and time only two")
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--runs", type=int, default=500)
    args = parser.parse_args()
    foreword = str((args.foreword or peers.build()).resolve())
    timed = [["Package", "`/bin/true`", "A map", "95th percentile", "Served before", "File edited"]]
    sized = [["Package", "Files with a map", "Median", "90th percentile"]]
    for name in args.names or fetch.read_list():
        with peers.scratch_copy(fetch.fetch(name)) as tree:
            peers.timed([foreword, "index"], tree)
            if args.names or name in TIMED:
                timed.append([name, *latency(foreword, tree, args.runs)])
            sized.append([name, *shares(foreword, tree)])
    peers.print_table("Median milliseconds of the hook process, above /bin/true:", timed)
    peers.print_table("Bytes of the map as a share of the file, from 100 lines up:", sized)


if __name__ == "__main__":
    main()
