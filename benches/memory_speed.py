#!/usr/bin/env python3
"""Time the whole hook process beside /bin/true, on a large store of memories.

The memories are seeded random sentences whose words follow Zipf's law, 50 to a session, with
20 notes on the file that is read. Each prompt repeats eight words of one of them.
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
    chance = random.Random(1)
    words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lengths = [chance.randint(10, 50) for _ in range(count)]
    return [" ".join(chance.choices(words, cum_weights=weights, k=it)) for it in lengths]


class Cost(NamedTuple):
    """Milliseconds. Time on a core depends less on what else the machine is doing."""

    wall: float
    core: float
    printed: bytes


def spent(project: Project, command: list[str], stdin: str = "") -> Cost:
    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = clocks()
    text = subprocess.check_output(command, input=stdin.encode(), cwd=project.root, env=project.env)
    wall, core = (1000 * (end - start) for start, end in zip(before, clocks(), strict=True))
    return Cost(wall, core, text)


def fill(project: Project, texts: list[str]) -> list[list[str]]:
    foreword = str(project.foreword)
    source = "".join(f"def step_{it}(cart):\n    return step_{it + 1}(cart)\n" for it in range(200))
    (project.root / "cart.py").write_text(source)
    lines = [json.dumps({"text": text, "session": at // 50}) for at, text in enumerate(texts)]
    imported = spent(project, [foreword, "memory", "import", "-"], "\n".join(lines))
    notes = [[foreword, "remember", texts[it], "--on", f"step_{it}"] for it in range(20)]
    remembered = sorted(spent(project, note) for note in notes)[len(notes) // 2]
    forgot = spent(project, [foreword, "forget", "--yes", "--json", "--matching", texts[-1]])
    size = sum(it.stat().st_size for it in project.home.rglob("*")) / 2**20
    figures = [
        f"{it.wall / 1000:.2f} ({it.core / 1000:.2f})" for it in (imported, remembered, forgot)
    ]
    return [["Import", "`remember`", "`forget`", "On disk"], [*figures, f"{size:.0f} MiB"]]


def latency(project: Project, texts: list[str], runs: int) -> list[list[str]]:
    """The floor's runs alternate with the hook's."""
    true, hook = [shutil.which("true") or "/bin/true"], [str(project.foreword), "hook"]
    bash = {"tool_name": "Bash", "tool_input": {"command": "pytest -v"}}
    read = {"tool_name": "Read", "tool_input": {"file_path": "cart.py"}}
    events = {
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
        pairs = [(spent(project, true, it), spent(project, hook, it)) for it in messages]
        floor = statistics.median(base.wall for base, _ in pairs)
        times = [own.wall - floor for _, own in pairs]
        core = statistics.median(own.core - base.core for base, own in pairs)
        figures = [statistics.median(times), statistics.quantiles(times, n=20)[-1], core]
        answered = f"{sum(bool(own.printed) for _, own in pairs)} of {runs}"
        rows.append([name, f"{floor:.2f}", *(f"+{it:.2f}" for it in figures), answered])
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
