"""The limits of the hook, of MCP and of the agents' settings."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from pathlib import Path

from . import MIB, Job, Limit, event, git, lacking, lines, words, write

INDEX = [Job(["index", "."])]


def shell(tree: Path, command: str) -> Job:
    job = event(tree, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    return job._replace(after=INDEX)


def long_command(tree: Path, size: int) -> Job:
    write(tree, {"a.py": "def goal(): pass\n"})
    return shell(tree, "cat a.py".rjust(size))


def many_reads(tree: Path, count: int) -> Job:
    write(tree, {"a.py": "def goal(): pass\n"})
    return shell(tree, "cat " + "other.py " * (count - 1) + "a.py")


def large_maps(tree: Path, count: int) -> Job:
    """Each map takes 3,100 bytes, or for a large count all of its 9,000."""
    text = lines(170 if count < 4 else count, "def name#(): pass")
    write(tree, {f"{name}.py": text for name in "abc"})
    return shell(tree, "cat a.py b.py c.py")._replace(env=(("FOREWORD_MAP_BUDGET", "9000"),))


def slow_event(tree: Path, milliseconds: int) -> Job:
    def pieces() -> Iterable[str]:
        for _ in range(milliseconds // 100):
            time.sleep(0.1)
            yield " " * 16384
        yield from event(tree, "Other").stdin

    return Job(["hook"], pieces())


def large_event(_: Path, size: int) -> Job:
    return Job(["hook"], words(size, '{"hook_event_name": "Other", "text": "', '"}'))


def faults(tree: Path, count: int) -> Job:
    """Logs one "bad flags", and then `count` other faults of 73 bytes each, to push it out."""
    others = [Job(["hook"], ["x"])] * count
    return event(tree, "Other")._replace(after=[Job(["hook", "--bad"]), *others])


def tool_call(name: str, **arguments: object) -> Job:
    client = {"name": "limits", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
    ]
    return Job(
        ["mcp"], [json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages], INDEX
    )


def long_answer(tree: Path, count: int) -> Job:
    write(tree, {"a.py": lines(count, "def name#(): pass")})
    return tool_call("find", query="name", limit=count)


def settings(tree: Path, text: Iterable[str]) -> Job:
    git(tree, "init", "-q")
    with (tree / ".mcp.json").open("w") as file:
        file.writelines(text)
    return Job(["install", "claude", "--project"])


LIMITS = [
    Limit("Milliseconds of a hook", slow_event, 800, 100_000, "gave up"),
    Limit("Bytes of a hook's event", large_event, 60 * MIB, 256 * MIB, "64 MiB"),
    Limit("Added context", large_maps, 3, 50_000, lacking("c.py, ")),
    Limit("Bytes of a shell command", long_command, 64 << 10, 2 * MIB, lacking("goal")),
    Limit("Files of a shell command", many_reads, 4, 5000, lacking("goal")),
    Limit("Faults in the hook's logs", faults, 1700, 6000, lacking("bad flags")),
    Limit("Lines of an MCP answer", long_answer, 600, 100_000, "cut here"),
    Limit(
        "Bytes of an MCP argument",
        lambda _, size: tool_call("recall", query="a" * size),
        64 << 10,
        32 * MIB,
        "within 64 KiB|-32600",
    ),
    Limit(
        "Nesting in an agent's settings",
        lambda tree, n: settings(tree, ['{"a":' * n, "1", "}" * n]),
        100,
        MIB,
        "nested more",
    ),
    Limit(
        "Bytes of an agent's settings",
        lambda tree, n: settings(tree, words(n, '{"a": "', '"}')),
        63 * MIB,
        512 * MIB,
        "up to 64 MiB",
    ),
]
