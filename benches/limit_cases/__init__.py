"""For each limit of docs/limits.md, an input of any size and the sign of passing the limit."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20


class Job(NamedTuple):
    arguments: list[str]
    # In pieces, because a child starts with its parent's peak of memory.
    stdin: Iterable[str] = ()
    # The jobs that must have run before, whose output does not count.
    after: Iterable[Job] = ()
    env: tuple[tuple[str, str], ...] = ()


# Fills a project's folder for a given size.
Prepare = Callable[[Path, int], Job]


class Limit(NamedTuple):
    name: str
    prepare: Prepare
    below: int
    above: int
    # A pattern that the output or the hook's logs match above the limit, and only there.
    sign: str
    seconds: int = 120
    mib: int = 1536


def git(tree: Path, *arguments: str, text: str = "") -> str:
    command = ["git", "-c", "user.name=limits", "-c", "user.email=limits@example.invalid"]
    command += ["-c", "gc.auto=0", "-c", "maintenance.auto=false"]
    return subprocess.check_output([*command, *arguments], cwd=tree, input=text, text=True).strip()


def lines(count: int, pattern: str) -> str:
    """`#` stands for each number from 1, and `%` for the one before."""
    return "".join(
        pattern.replace("#", str(n + 1)).replace("%", str(n)) + "\n" for n in range(count)
    )


def lacking(text: str) -> str:
    return rf"(?s)\A(?!.*{text})"


def words(size: int, before: str = "", after: str = "") -> Iterable[str]:
    return [before, *["a note. " * 128] * (size // 1024), after]


def asked(files: Callable[[int], dict[str, str]], *question: str) -> Prepare:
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
