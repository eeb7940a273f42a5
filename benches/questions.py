#!/usr/bin/env python3
"""Time whole processes that ask about an up-to-date django, beside codegraph's same question."""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path

import fetch
import peers

# Each as foreword and as codegraph takes it.
QUESTIONS = [
    ("find get_object_or_404", "query get_object_or_404"),
    ("find queryset", "query queryset"),
    ("callers import_string", "callers import_string"),
    ("callees call_command", "callees call_command"),
    ("impact import_string", "impact import_string"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    tools = [str((args.foreword or peers.build()).resolve()), peers.CODEGRAPH]
    peers.install()
    rows = [["Question", "foreword", "codegraph", "Share"]]
    with peers.scratch_copy(fetch.fetch("django")) as tree:
        peers.timed(peers.TOOLS["codegraph"].first, tree)
        peers.timed([tools[0], "index"], tree)
        for question in QUESTIONS:
            commands = [[tool, *words.split()] for tool, words in zip(tools, question, strict=True)]
            runs = [[peers.timed(it, tree).seconds for it in commands] for _ in range(args.runs)]
            ours, peer = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
            rows.append([f"`{question[0]}`", f"{ours:.1f}", f"{peer:.0f}", f"{ours / peer:.1%}"])
    peers.print_table("Median milliseconds:", rows)


if __name__ == "__main__":
    main()
