#!/usr/bin/env python3
"""Time foreword beside the parse floor and its peers, and print the tables of docs/speed.md.

Each figure is the best of several whole processes, each on a fresh copy with an empty home.
Run it on a quiet machine.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import fetch
import peers

SNAPSHOT = ".enola/foreword/snapshot"
# On a larger package, one round of the peers takes over ten minutes.
MAX_PEER_FILES = 5000
PACKAGES = ["django", "tokio", "effect", "caddy", "dropwizard", "jellyfin", "homeassistant"]
SUFFIXES = (".py", ".rs", ".ts", ".go", ".java", ".cs")


class Function(NamedTuple):
    file: str
    line: int
    name: str
    calling_files: int


class Figures(NamedTuple):
    """The seconds of each run of a round, and the peak memory of its cold run."""

    cold: float
    unchanged: float
    edit: float
    rename: float
    new_file: float
    peak_mib: float


class Round(NamedTuple):
    figures: Figures
    floor_seconds: float


class Survey(NamedTuple):
    files: int
    snapshot_mib: float
    most_called: Function


def source_to_edit(tree: Path) -> Path:
    """The file outside tests that is larger than three quarters of them."""
    sources = [path for path in tree.rglob("*") if path.suffix in SUFFIXES]
    sources = [path for path in sources if "test" not in str(path.relative_to(tree))]
    return sorted(sources, key=lambda path: (path.stat().st_size, path))[len(sources) * 3 // 4]


def survey(folder: Path, foreword: str) -> Survey:
    """Indexes a package to learn its size, and the function that the most files call."""
    with peers.scratch_copy(folder) as tree:
        peers.timed([foreword, "export"], tree)
        functions: dict[str, tuple[str, int, str]] = {}
        callers: set[tuple[str, str]] = set()
        with (tree / ".enola/facts.jsonl").open(encoding="utf-8") as lines:
            for fact in map(json.loads, lines):
                props = fact["props"]
                # Java and C# have no functions outside a class.
                kind = "method" if props.get("language") in ("java", "csharp") else "function"
                if props.get("symbol_kind") == kind and "definition" not in props:
                    name = fact["name"].rsplit(".", 1)[1]
                    functions[fact["id"]] = (fact["file"], fact["line"], name)
                calls = [
                    relation
                    for relation in fact.get("relations", [])
                    if relation["kind"] == "calls"
                ]
                callers.update((call["target_id"], fact["file"]) for call in calls)
        counts = Counter(target for target, _ in callers)
        winner = max(functions, key=lambda fact_id: (counts[fact_id], fact_id))
        files = json.loads((tree / ".enola/receipt.json").read_text())["counts"]["files"]
        size = (tree / SNAPSHOT).stat().st_size / 2**20
        return Survey(files, size, Function(*functions[winner], counts[winner]))


def rename(tree: Path, function: Function) -> None:
    """Renames the definition alone, so that every call of it has to be looked at again."""
    lines = (tree / function.file).read_bytes().split(b"\n")
    word = rb"\b" + re.escape(function.name.encode()) + rb"\b"
    row = function.line - 1
    lines[row], count = re.subn(word, rb"\g<0>_renamed", lines[row], count=1)
    if count == 0:
        raise SystemExit(f"{function.file}:{function.line} does not hold {function.name}")
    (tree / function.file).write_bytes(b"\n".join(lines))


def measure(folder: Path, tool: peers.Tool, function: Function, floor: str) -> Round:
    """One round of a tool, after a run of the parse floor on the same copy."""
    with peers.scratch_copy(folder) as tree:
        source = source_to_edit(tree)
        os.sync()
        parse = peers.timed([floor, "."], tree)
        cold = peers.timed(tool.first, tree)
        unchanged = peers.timed(tool.later, tree)
        source.write_bytes(b"\n" + source.read_bytes())
        edit = peers.timed(tool.later, tree)
        source.write_bytes(source.read_bytes()[1:])
        peers.timed(tool.later, tree)
        rename(tree, function)
        renamed = peers.timed(tool.later, tree)
        # A copy has the imports and the calls of a real file.
        source.with_stem(f"{source.stem}_copy").write_bytes(source.read_bytes())
        added = peers.timed(tool.later, tree)
    seconds = [cost.seconds for cost in (cold, unchanged, edit, renamed, added)]
    figures = Figures._make([*seconds, cold.peak_mib])
    return Round(figures, parse.seconds)


def best(rounds: list[Figures]) -> Figures:
    """The lowest value of each figure."""
    return Figures._make(map(min, zip(*rounds, strict=True)))


def leads(ours: Figures, rivals: list[Figures]) -> list[str]:
    """How many times faster than the best peer: cold, with nothing changed, and after a rename."""
    if not rivals:
        return ["", "", ""]
    rival = best(rivals)
    ratios = [rival.cold / ours.cold, rival.unchanged / ours.unchanged, rival.rename / ours.rename]
    return [f"{ratio:.0f}x" for ratio in ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=PACKAGES)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--floor", type=Path, help="default: build benches/floor")
    parser.add_argument("--runs", type=int, default=5, help="rounds for foreword")
    parser.add_argument("--peer-runs", type=int, default=1, help="rounds for each peer; 0 for none")
    args = parser.parse_args()
    foreword = str((args.foreword or peers.build()).resolve())
    floor = str((args.floor or peers.build("foreword-floor")).resolve())
    tools = {"foreword": peers.Tool([foreword, "index"], [foreword, "index"])}
    if args.peer_runs:
        peers.install()
        tools |= peers.TOOLS

    updates = ["Rename", "A new file", "A blank line", "Nothing changed"]
    times = [["Package", "Tool", "Cold", *updates, "Peak memory"]]
    ratios = [
        [
            "Package",
            "Cold / floor",
            "Rename / floor",
            "Cold",
            "Nothing changed",
            "Rename",
        ]
    ]
    sizes = [["Package", "Files", "Parse floor", "Snapshot", "Function renamed", "Calling files"]]
    for name in args.names:
        folder = fetch.fetch(name)
        files, snapshot_mib, function = survey(folder, foreword)
        results = {}
        floors = []
        for label, tool in tools.items():
            if label != "foreword" and files > MAX_PEER_FILES:
                continue
            print(f"{name}: {label}", file=sys.stderr)
            runs = args.runs if label == "foreword" else args.peer_runs
            rounds = [measure(folder, tool, function, floor) for _ in range(runs)]
            floors += [one_round.floor_seconds for one_round in rounds]
            result = best([one_round.figures for one_round in rounds])
            results[label] = result
            durations = (result.cold, result.rename, result.new_file, result.edit, result.unchanged)
            cells = [f"{seconds:.3f} s" for seconds in durations]
            times.append([name, label, *cells, f"{result.peak_mib:.0f} MiB"])
        ours = results.pop("foreword")
        parse = min(floors)
        shares = [f"{ours.cold / parse:.2f}", f"{ours.rename / parse:.2f}"]
        ratios.append([name, *shares, *leads(ours, list(results.values()))])
        about = [f"{files:,}", f"{parse:.3f} s", f"{snapshot_mib:.1f} MiB"]
        sizes.append([name, *about, f"`{function.name}`", f"{function.calling_files:,}"])

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    peers.print_table("As a share of the parse floor, and times faster than the best peer:", ratios)
    peers.print_table("Whole processes:", times)
    peers.print_table("The packages:", sizes)


if __name__ == "__main__":
    main()
