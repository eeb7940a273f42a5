"""For each limit of docs/limits.md, an input of any size and the sign of passing the limit."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20


class Job(NamedTuple):
    """One run of foreword."""

    arguments: list[str]
    # Written in pieces: a child inherits its parent's peak memory, so this process must stay small.
    stdin: Iterable[str] = ()
    # The jobs that must have run before, whose output does not count.
    after: Iterable[Job] = ()
    env: tuple[tuple[str, str], ...] = ()


# Fills a project's folder for a given size.
Prepare = Callable[[Path, int], Job]


class Limit(NamedTuple):
    name: str
    prepare: Prepare
    # The two sizes that are tried.
    below: int
    above: int
    # A pattern that the output or the hook's logs match above the limit, and only there.
    sign: str
    # The caps on the time and the peak memory of each run.
    seconds: int = 120
    mib: int = 1536


def git(tree: Path, *arguments: str, text: str = "") -> str:
    command = ["git", "-c", "user.name=limits", "-c", "user.email=limits@example.invalid"]
    command += ["-c", "gc.auto=0", "-c", "maintenance.auto=false"]
    return subprocess.check_output([*command, *arguments], cwd=tree, input=text, text=True).strip()


def lines(count: int, pattern: str) -> str:
    """`count` lines of the pattern, where `#` is the number of the line and `%` the one before."""
    return "".join(
        pattern.replace("#", str(n + 1)).replace("%", str(n)) + "\n" for n in range(count)
    )


def lacking(text: str) -> str:
    """A pattern that matches if the pattern `text` matches nowhere."""
    return rf"(?s)\A(?!.*{text})"


def words(size: int, before: str = "", after: str = "") -> Iterable[str]:
    """About `size` bytes of prose between `before` and `after`, in pieces of 1 KiB."""
    return [before, *["a note. " * 128] * (size // 1024), after]


def asked(files: Callable[[int], dict[str, str]], *question: str) -> Prepare:
    """Writes the files for a size, and asks the question about them."""

    def prepare(tree: Path, size: int) -> Job:
        write(tree, files(size))
        return Job([*question, "--repo", "."])

    return prepare


def write(tree: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (tree / name).write_text(text)


def event(tree: Path, name: str, **fields: object) -> Job:
    head = {"hook_event_name": name, "session_id": "s", "cwd": str(tree)}
    return Job(["hook"], [json.dumps(head | fields)])
