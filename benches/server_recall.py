#!/usr/bin/env python3
"""Score recall through the server, on both stores, without a model and with one.

It takes the files of conversations that recall.py describes. Each conversation is one dataset.
"""

from __future__ import annotations

import argparse
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

import peers
from recall import Marks, mark, read_conversations
from servers import Caller, Team, scratch_team

# The server embeds this many before it answers, so no question meets a memory without a vector.
BATCH = 100


def score(team: Team, model: str | None, conversations: list[Any]) -> Marks:
    marks: Marks = defaultdict(list)
    key = team.key("reader", "*")
    team.serve(*(["--model", model] if model else []))
    for number, conversation in enumerate(conversations):
        caller = Caller(team, key, f"talk-{number}")
        memories = [
            {name: str(turn[name]) for name in ("id", "session", "time", "text")}
            | {"kind": "note", "author": turn["speaker"]}
            for turn in conversation["turns"]
        ]
        for start in range(0, len(memories), BATCH):
            caller.post("sync", {"memories": memories[start : start + BATCH]})
        for question in conversation["questions"]:
            found = caller.post("recall", {"query": question["question"], "limit": 10})["results"]
            mark(marks, found, set(question["evidence"]))
        caller.close()
    return marks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--model", help="a name or a folder; needs the `meaning` feature")
    stores = ["embedded", "postgres"]
    parser.add_argument("--stores", nargs="+", choices=stores, default=stores)
    args = parser.parse_args()
    if args.model and not args.foreword:
        parser.error("--model needs --foreword: `cargo build --release --features meaning`")
    foreword = (args.foreword or peers.build()).resolve()
    conversations = read_conversations(args.conversations)
    rows = [["Store", "Model", "Questions", "Top 5", "Top 10"]]
    for model in [None, args.model] if args.model else [None]:
        for store in args.stores:
            with scratch_team(foreword, on_postgres=store == "postgres") as team:
                marks = score(team, model, conversations)
            means = [f"{statistics.mean(marks[measure]):.3f}" for measure in ("top 5", "top 10")]
            rows.append([store, model or "none", str(len(marks["top 10"])), *means])
    peers.print_table("Share of the evidence found:", rows)


if __name__ == "__main__":
    main()
