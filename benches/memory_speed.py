#!/usr/bin/env python3
"""Time the whole hook process beside /bin/true, on a large store of memories.

The memories are seeded random sentences whose words follow Zipf's law, 50 to a session. Half of the
sessions are an agent's, with an episode for each prompt, edit, run and answer. There are 20 notes
on the file that is read, and rules on the command that is run. Each prompt repeats eight words of
one of the memories.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import resource
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import peers
from session import Project, scratch_project

SYLLABLES = [first + second for first in "bdfgklmnprtvz" for second in "aeiou"]
OUTPUT = "tests/test_cart.py::test_total PASSED in 0.02s, token = lexer.next()\n" * 60


def sentences(count: int) -> list[str]:
    rng = random.Random(1)
    words = ["".join(rng.choices(SYLLABLES, k=3)) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lengths = [rng.randint(10, 50) for _ in range(count)]
    return [" ".join(rng.choices(words, cum_weights=weights, k=length)) for length in lengths]


class Cost(NamedTuple):
    """Milliseconds. Time on a core depends less on what else the machine is doing."""

    wall: float
    core: float
    printed: bytes


def core_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_timed(project: Project, command: list[str], stdin: str = "") -> Cost:
    started = time.perf_counter()
    core_before = core_seconds()
    text = subprocess.check_output(command, input=stdin.encode(), cwd=project.root, env=project.env)
    wall = time.perf_counter() - started
    core = core_seconds() - core_before
    return Cost(1000 * wall, 1000 * core, text)


def memory(number: int, text: str) -> dict[str, object]:
    session = number // 50
    line: dict[str, object] = {"text": text, "session": session}
    if session % 2 == 0:
        return line
    edit = {"tool": "Edit", "changed": True, "edit": "added `step()`"}
    run = {"tool": "Bash", "changed": True, "command": "pytest"}
    steps: list[dict[str, object]] = [
        {"kind": "prompt"},
        {"kind": "tool", "call": edit, "anchors": [{"path": f"file{number % 499}.py"}]},
        {"kind": "tool", "call": run},
        {"kind": "answer"},
    ]
    return line | steps[number % len(steps)]


def learn_rules(project: Project) -> None:
    for session in ("first", "second"):
        failed = {"tool_name": "Bash", "tool_input": {"command": "tox"}}
        project.event("PostToolUseFailure", session, **failed, error="tox: command not found")
        passed = {"tool_name": "Bash", "tool_input": {"command": "uv run tox"}}
        project.event("PostToolUse", session, **passed, tool_response={"stdout": ""})
    project.run("sync")


def fill(project: Project, texts: list[str]) -> list[list[str]]:
    """Stores the texts and the notes, and returns a table of what the commands cost."""
    foreword = str(project.foreword)
    functions = [f"def step_{n}(cart):\n    return step_{n + 1}(cart)\n" for n in range(200)]
    (project.root / "cart.py").write_text("".join(functions))

    lines = [json.dumps(memory(number, text)) for number, text in enumerate(texts)]
    imported = run_timed(project, [foreword, "memory", "import", "-"], "\n".join(lines))
    notes = [[foreword, "remember", texts[n], "--on", f"step_{n}"] for n in range(20)]
    median_note = sorted(run_timed(project, note) for note in notes)[len(notes) // 2]
    forgot = run_timed(project, [foreword, "forget", "--yes", "--json", "--matching", texts[-1]])

    learn_rules(project)

    size = sum(path.stat().st_size for path in project.home.rglob("*")) / 2**20
    costs = (imported, median_note, forgot)
    figures = [f"{cost.wall / 1000:.2f} ({cost.core / 1000:.2f})" for cost in costs]
    return [["Import", "`remember`", "`forget`", "On disk"], [*figures, f"{size:.0f} MiB"]]


def latency(project: Project, texts: list[str], runs: int) -> list[list[str]]:
    """Runs of `true` alternate with those of the hook, so that both meet the same load."""
    true = [shutil.which("true") or "/bin/true"]
    hook = [str(project.foreword), "hook"]
    bash = {"tool_name": "Bash", "tool_input": {"command": "pytest -v"}}
    read = {"tool_name": "Read", "tool_input": {"file_path": "cart.py"}}
    tox = {"tool_name": "Bash", "tool_input": {"command": "tox"}}
    change = {"file_path": "cart.py", "old_string": "step_7()", "new_string": "def step_7(cart):"}
    edit = {"tool_name": "Edit", "tool_input": change}
    events = {
        "Before a command, with a rule": [
            project.message("PreToolUse", f"runner {run}", **tox) for run in range(runs)
        ],
        "Capture of an edit of a file of 400 lines": [
            project.message("PostToolUse", "three", **edit, tool_response={})
        ]
        * runs,
        "Capture of a call with 4 KB of output": [
            project.message("PostToolUse", "one", **bash, tool_response={"stdout": OUTPUT})
        ]
        * runs,
        "Prompt: capture and recall": [
            project.message("UserPromptSubmit", "two", prompt=" ".join(text.split()[:8]))
            for text in random.Random(2).sample(texts, runs)
        ],
        "Line map with notes": [
            project.message("PreToolUse", f"reader {run}", **read) for run in range(runs)
        ],
    }
    rows = [["Event", "`/bin/true`", "Median", "95th percentile", "On a core", "Added context"]]
    for name, messages in events.items():
        pairs = [
            (run_timed(project, true, message), run_timed(project, hook, message))
            for message in messages
        ]
        floor = statistics.median(base.wall for base, _ in pairs)
        times = [own.wall - floor for _, own in pairs]
        core = statistics.median(own.core - base.core for base, own in pairs)
        figures = [statistics.median(times), statistics.quantiles(times, n=20)[-1], core]
        answered = f"{sum(bool(own.printed) for _, own in pairs)} of {runs}"
        rows.append([name, f"{floor:.2f}", *(f"+{figure:.2f}" for figure in figures), answered])
        project.run("sync")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=300)
    args = parser.parse_args()
    texts = sentences(args.memories)
    with scratch_project((args.foreword or peers.build()).resolve()) as project:
        peers.print_table("Seconds (and on a core):", fill(project, texts))
        peers.print_table("Milliseconds above /bin/true:", latency(project, texts, args.runs))


if __name__ == "__main__":
    main()
