#!/usr/bin/env python3
"""Time whole processes that ask about an up-to-date django, beside codegraph's same question."""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path

import fetch
import peers

# Each question as foreword's arguments, and as codegraph's.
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
    foreword = str((args.foreword or peers.build()).resolve())
    peers.install()
    rows = [["Question", "foreword", "codegraph", "Share"]]
    with peers.scratch_copy(fetch.fetch("django")) as tree:
        peers.timed(peers.TOOLS["codegraph"].first, tree)
        peers.timed([foreword, "index"], tree)
        for our_words, peer_words in QUESTIONS:
            our_times = []
            peer_times = []
            for _ in range(args.runs):
                our_times.append(peers.timed([foreword, *our_words.split()], tree).seconds)
                peer_times.append(peers.timed([peers.CODEGRAPH, *peer_words.split()], tree).seconds)
            ours = 1000 * statistics.median(our_times)
            peer = 1000 * statistics.median(peer_times)
            rows.append([f"`{our_words}`", f"{ours:.1f}", f"{peer:.0f}", f"{ours / peer:.1%}"])
    peers.print_table("Median milliseconds:", rows)


if __name__ == "__main__":
    main()
