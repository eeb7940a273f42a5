#!/usr/bin/env python3
"""Try the limits of docs/limits.md just below and far above, under a cap on time and memory.

Exits 1 if a run passes a cap, crashes, or does not say what the limit promises.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import peers

MAX_SECONDS = 120
MAX_MIB = 1536
MIB = 1 << 20


class Job(NamedTuple):
    arguments: list[str]
    # In pieces, because a child starts with its parent's peak of memory.
    stdin: Iterable[str] = ()


class Limit(NamedTuple):
    name: str
    # Fills the folder for a given size.
    prepare: Callable[[Path, int], Job]
    below: int
    above: int
    # What the output or the hook's log says above the limit, and only there.
    sign: str


def source(name: str, text: Callable[[int], str]) -> Callable[[Path, int], Job]:
    def prepare(tree: Path, size: int) -> Job:
        (tree / name).write_text(text(size))
        return Job(["index", "--json", "."])

    return prepare


def repeated(name: str, line: str) -> Limit:
    """Definitions that call each other, and all have one name where the language allows."""

    def prepare(tree: Path, size: int) -> Job:
        (tree / name).write_text(line * (min(size, 4 * MIB) // len(line)))
        if size > 4 * MIB:
            os.truncate(tree / name, size)
        return Job(["index", "--json", "."])

    return Limit(f"Bytes of {name}", prepare, 4 * MIB, 8 << 30, "larger than 4 MiB")


def nested(name: str, before: str, opening: str, closing: str, levels: int = 1) -> Limit:
    """`levels` is how many nodes of the syntax tree one pair of brackets makes."""
    prepare = source(name, lambda n: before + f"{opening}\n" * n + f"{closing}\n" * n + ";\n")
    return Limit(f"Nesting in {name}", prepare, 980 // levels, 200_000, "nested more|too hard")


def many_files(tree: Path, count: int) -> Job:
    for number in range(count):
        if number % 1000 == 0:
            (tree / f"p{number // 1000}").mkdir()
        (tree / f"p{number // 1000}/m{number}.py").touch()
    return Job(["index", "."])


def doubled_folders(tree: Path, depth: int) -> Job:
    """A commit in which each folder holds the next one twice."""

    def git(*arguments: str, text: str = "") -> str:
        command = ["git", "-c", "user.name=limits", "-c", "user.email=limits@example.invalid"]
        output = subprocess.check_output([*command, *arguments], cwd=tree, input=text, text=True)
        return output.strip()

    git("init", "-q")
    top = git("mktree", text=f"100644 blob {git('hash-object', '-w', '--stdin')}\tnotes.txt\n")
    for _ in range(depth):
        top = git("mktree", text=f"040000 tree {top}\ta\n040000 tree {top}\tb\n")
    return Job(["index", "--rev", git("commit-tree", "-m", "Doubled", top)])


def words(size: int, before: str = "", after: str = "") -> Iterable[str]:
    return [before, *["a note. " * 128] * (size // 1024), after]


def event(_: Path, size: int) -> Job:
    return Job(["hook"], words(size, '{"hook_event_name": "Other", "text": "', '"}'))


def note(_: Path, size: int) -> Job:
    return Job(["remember", "-"], words(size))


def imported(_: Path, size: int) -> Job:
    return Job(["memory", "import", "-"], words(size, '{"text": "', '"}'))


LIMITS = [
    repeated("a.py", "def f(a):\n    return f(a)\n"),
    repeated("a.rs", "fn f(a: u8) { f(a) }\n"),
    repeated("a.ts", "function f(a) { f(a) }\n"),
    repeated("a.go", "func (a A) f() { a.f() }\n"),
    repeated("a.c", "int f(int a) { return f(a); }\n"),
    repeated("a.rb", "a = f(a)\n"),
    nested("a.py", "x = ", "[", "]"),
    nested("a.rs", "const X: u8 = ", "[", "]"),
    nested("a.ts", "x = ", "[", "]"),
    nested("a.cpp", "", "namespace a {", "}", 2),
    nested("a.java", "class A { int[] x = ", "{", "}"),
    Limit("Code on one line", source("a.js", lambda n: "f();" * (n // 4)), 2000, MIB, "minified"),
    Limit("Source files", many_files, 250_000, 400_000, "more than 250000"),
    Limit("Doublings of a commit's folders", doubled_folders, 20, 60, "more than 250000"),
    Limit("Bytes of a hook's event", event, 60 * MIB, 256 * MIB, "64 MiB"),
    Limit("Bytes of a note", note, 16 << 10, 256 * MIB, "16 KiB|8.00 MiB"),
    Limit("Bytes of an imported memory", imported, MIB, 128 * MIB, "1 MiB"),
]


def attempt(foreword: str, limit: Limit, size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as stdin:
        tree, home = Path(scratch, "project"), Path(scratch, "home")
        tree.mkdir()
        job = limit.prepare(tree, size)
        stdin.writelines(job.stdin)
        stdin.seek(0)
        command, env = [foreword, *job.arguments], {"FOREWORD_HOME": str(home)}
        with Path(scratch, "output").open("w+b") as out:
            started = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=tree, env=env, stdin=stdin, stdout=out, stderr=out
            )
            timer = threading.Timer(MAX_SECONDS, child.kill)
            timer.start()
            _, status, usage = os.wait4(child.pid, 0)
            timer.cancel()
            child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        logs = [Path(scratch, "output"), *home.glob("state/hook.log")]
        said = "".join(path.read_text(errors="replace") for path in logs)
    mib = usage.ru_maxrss / (MIB if sys.platform == "darwin" else 1 << 10)
    is_refused = any(sign in said for sign in limit.sign.split("|"))
    is_sound = child.returncode in ((0,) if size == limit.below else (0, 2)) and "fault" not in said
    is_right = is_sound and is_refused == (size == limit.above) and mib <= MAX_MIB
    verdict = "" if is_right else f" FAILED with {child.returncode}: {said[:200]!r}"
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
    peers.print_table("Each size, with the time and the peak memory that it took:", rows)
    raise SystemExit(any("FAILED" in cell for row in rows for cell in row))


if __name__ == "__main__":
    main()
