#!/usr/bin/env python3
"""Capture, sync, recall and forget in 16 processes at once, kill some, and check what is left.

With --small-disk, the store lies in that folder, whose file system is filled again and again.
On Linux: unshare -rm sh -c 'mount -t tmpfs -o size=32m none DIR && memory_stress.py ...'
"""

from __future__ import annotations

import argparse
import contextlib
import random
import shutil
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import peers
from session import Project, scratch_project

WORKERS = 16
MAX_SMALL_DISK = 256 << 20


@dataclass
class Record:
    """What one worker was told: texts stored, forgotten, and recalled after being forgotten."""

    kept: set[str] = field(default_factory=set)
    forgotten: set[str] = field(default_factory=set)
    returned: set[str] = field(default_factory=set)
    outcomes: Counter[str] = field(default_factory=Counter)


def work(project: Project, worker: int, deadline: float, on_small_disk: bool) -> Record:
    rng = random.Random(worker)
    record = Record()

    def run(*words: str, stdin: str = "") -> str | None:
        """What it printed, or None if it failed or was killed."""
        command = [str(project.foreword), *words]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=project.root, env=project.env, stdin=pipe, stdout=pipe, stderr=pipe
        ) as child:
            try:
                # One run in five is killed, unless it ends within a moment.
                timeout = rng.uniform(0, 0.1) if rng.random() < 0.2 else 120
                printed, _ = child.communicate(stdin.encode(), timeout=timeout)
            except subprocess.TimeoutExpired:
                child.kill()
                record.outcomes["killed" if timeout < 1 else "hung"] += 1
                return None
        record.outcomes[{0: "done", 2: "refused"}.get(child.returncode, "crashed")] += 1
        return printed.decode() if child.returncode == 0 else None

    while time.monotonic() < deadline:
        text = f"w{worker}n{record.outcomes.total()}x"
        choice = rng.random()
        if choice < 0.4:
            event = project.message("UserPromptSubmit", f"s{worker % 5}", prompt=text)
            is_kept = run("hook", stdin=event) is not None
            # A hook succeeds even on a full disk, so there only a recall acknowledges it.
            if on_small_disk:
                is_kept = text in (run("recall", "--json", text) or "")
            if is_kept:
                record.kept.add(text)
        elif choice < 0.65:
            if run("remember", text):
                record.kept.add(text)
        elif choice < 0.8:
            run("sync")
        elif choice < 0.9 and record.forgotten:
            old = rng.choice(sorted(record.forgotten))
            if old in (run("recall", "--json", old) or ""):
                record.returned.add(old)
        elif record.kept:
            old = record.kept.pop()
            if run("forget", "--yes", "--matching", old):
                record.forgotten.add(old)
    return record


def fill_disk_repeatedly(folder: Path, deadline: float) -> None:
    while time.monotonic() < deadline - 2:
        time.sleep(1)
        with contextlib.suppress(OSError), (folder / "ballast").open("wb", buffering=0) as file:
            while file.write(bytes(65536)):
                pass
        time.sleep(1)
        (folder / "ballast").unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--small-disk", type=Path, metavar="DIR")
    args = parser.parse_args()
    if args.small_disk and shutil.disk_usage(args.small_disk).total > MAX_SMALL_DISK:
        parser.error(f"{args.small_disk} is on a file system of more than 256 MiB")
    with scratch_project((args.foreword or peers.build()).resolve(), args.small_disk) as project:
        deadline = time.monotonic() + args.seconds
        with ThreadPoolExecutor(WORKERS) as pool:
            on_small_disk = args.small_disk is not None
            running = [
                pool.submit(work, project, worker, deadline, on_small_disk)
                for worker in range(WORKERS)
            ]
            if on_small_disk:
                fill_disk_repeatedly(project.home, deadline)
        records = [future.result() for future in running]
        project.run("sync")
        stored = Counter(entry["text"] for entry in project.export())
        listed = project.run("memory", "list", "--limit", "9999999")
        disk = b"".join(path.read_bytes() for path in project.home.rglob("*") if path.is_file())
    gave_up = disk.count(b"gave up after")
    kept = {text for record in records for text in record.kept}
    forgotten = {text for record in records for text in record.forgotten}
    returned = {text for record in records for text in record.returned}
    outcomes = sum((record.outcomes for record in records), Counter[str]())
    faults = {
        "Lost": sum(text not in stored or text not in listed for text in kept),
        "Doubled": sum(count > 1 for count in stored.values()),
        "Came back": len(returned | {text for text in forgotten if text.encode() in disk}),
        "Crashed or hung": outcomes["crashed"] + outcomes["hung"],
    }
    counts = {
        "Runs": outcomes.total(),
        "Killed": outcomes["killed"],
        "Refused": outcomes["refused"],
    }
    counts |= {"Gave up": gave_up, "Kept": len(kept), "Forgotten": len(forgotten), **faults}
    peers.print_table("Processes and entries:", [list(counts), [*map(str, counts.values())]])
    raise SystemExit(any(faults.values()))


if __name__ == "__main__":
    main()
