#!/usr/bin/env python3
"""Try the limits of docs/limits.md just below and far above, under a cap on time and memory.

Exits 1 if a run passes a cap, crashes, or does not say what the limit promises.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from itertools import chain
from pathlib import Path

import peers
from limit_cases import MIB, Job, Limit, agents, files, lookups, memory

LIMITS = [*files.LIMITS, *lookups.LIMITS, *agents.LIMITS, *memory.LIMITS]


def run(foreword: str, job: Job, scratch: Path, seconds: int) -> tuple[int, float]:
    """The exit status and the peak memory in MiB. What it prints goes to the file `output`."""
    env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "FOREWORD_HOME": str(scratch / "home")}
    # A hook would otherwise leave a child at work in a folder that is about to go.
    env |= {"FOREWORD_CODE_AUTOINDEX": "off", "FOREWORD_SYNC_COOLDOWN": "9999", **dict(job.env)}
    command = [foreword, *job.arguments]
    tree = scratch / "project"
    pipe = subprocess.PIPE
    with (scratch / "output").open("wb") as out:
        child = subprocess.Popen(command, cwd=tree, env=env, stdin=pipe, stdout=out, stderr=out)
    timer = threading.Timer(seconds, child.kill)
    timer.start()
    if child.stdin:
        # A command that refuses its input may exit before it has read all of it.
        with contextlib.suppress(BrokenPipeError), child.stdin:
            child.stdin.writelines(piece.encode() for piece in job.stdin)
    _, status, usage = os.wait4(child.pid, 0)
    timer.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage.ru_maxrss / (MIB if sys.platform == "darwin" else 1 << 10)


def attempt(foreword: str, limit: Limit, size: int) -> str:
    """Tries a limit at one size. Returns its cell of the table, which says FAILED if it did."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "project").mkdir()
        last = limit.prepare(scratch / "project", size)
        started = time.perf_counter()
        runs = [run(foreword, job, scratch, limit.seconds) for job in chain(last.after, [last])]
        seconds = time.perf_counter() - started
        logs = [scratch / "output", *scratch.glob("home/state/hook.log*")]
        output = "".join(path.read_text(errors="replace") for path in logs)
    statuses = {status for status, _ in runs}
    mib = max(peak for _, peak in runs)

    is_above = size == limit.above
    allowed_statuses = {0, 1, 2} if is_above else {0}
    has_crashed = not statuses <= allowed_statuses or re.search(r"\b(fault|bug)\b", output)
    shows_limit = re.search(limit.sign, output) is not None
    is_right = not has_crashed and shows_limit == is_above and mib <= limit.mib
    verdict = "" if is_right else f" FAILED with {statuses}: {output[:200]!r}"
    return f"{size:,}: {seconds:.1f} s, {mib:.0f} MiB{verdict}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the limits with one of these in their name")
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    args = parser.parse_args()
    foreword = str((args.foreword or peers.build()).resolve())
    rows = [["Limit", "Just below", "Far above"]]
    for limit in LIMITS:
        if not args.words or any(word in limit.name for word in args.words):
            sizes = (limit.below, limit.above)
            rows.append([limit.name, *(attempt(foreword, limit, size) for size in sizes)])
            print(*rows[-1], sep=" | ", file=sys.stderr)
    peers.print_table("Each size, with the time and the peak memory that it took:", rows)
    raise SystemExit(any("FAILED" in cell for row in rows for cell in row))


if __name__ == "__main__":
    main()
