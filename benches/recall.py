#!/usr/bin/env python3
"""Score recall, and what the prompt hook adds, on coding sessions and on conversations.

The coding sessions in recall/coding.json are replayed through the hook. A file of conversations,
such as LoCoMo's, is a JSON list (gzipped or not) of
{"turns": [{"id", "session", "time", "speaker", "text"}], "questions": [{"question", "evidence"}]}.
"""

from __future__ import annotations

import argparse
import gzip
import json
import statistics
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any

import peers
from session import Project, scratch_project

CODING = json.loads((Path(__file__).parent / "recall/coding.json").read_text(encoding="utf-8"))
ANSWERS = {turn["id"]: turn["answer"] for turn in CODING["turns"]}
# For each measure, the mark from 0 to 1 of each question.
Marks = dict[str, list[float]]


def mark(marks: Marks, found: list[Any], evidence: set[str]) -> None:
    """Adds the share of the evidence that is among the first 5 and the first 10 results."""
    for count in (5, 10):
        top = {result["id"] for result in found[:count]}
        marks[f"top {count}"].append(len(evidence & top) / len(evidence))


def read_conversations(path: Path) -> list[Any]:
    data = path.read_bytes()
    return list(json.loads(gzip.decompress(data) if path.suffix == ".gz" else data))


def ask(project: Project, questions: list[Any], ids: dict[str, str], marks: Marks) -> None:
    """Marks `recall` and the prompt hook. `ids` gives the stored id of each piece of evidence."""
    project.env["FOREWORD_CAPTURE"] = "false"
    for question in questions:
        text = question["question"]
        evidence = {ids.get(name, name) for name in question["evidence"]}
        found = json.loads(project.run("recall", "--json", "--", text))["results"]
        mark(marks, found, evidence)
        told = project.prompt(str(uuid.uuid4()), text)
        # An episode shows an answer under an id of its own.
        signs = [f"[{memory_id}]" for memory_id in evidence]
        signs += [ANSWERS[name] for name in question["evidence"] if name in ids]
        marks["told"].append(any(sign in told for sign in signs))
    for prompt in CODING["unrelated"]:
        marks["silent"].append(not project.prompt(str(uuid.uuid4()), prompt))


def coding(foreword: Path) -> Marks:
    marks: Marks = defaultdict(list)
    with scratch_project(foreword) as project:
        for turn in CODING["turns"]:
            project.prompt(str(turn["session"]), turn["prompt"])
            project.event("Stop", str(turn["session"]), last_assistant_message=turn["answer"])
        project.run("sync")
        stored = {entry["text"]: entry["id"] for entry in project.export()}
        ids = {turn["id"]: stored[turn["answer"]] for turn in CODING["turns"]}
        ask(project, CODING["questions"], ids, marks)
    return marks


def conversations(foreword: Path, path: Path) -> Marks:
    marks: Marks = defaultdict(list)
    for talk in read_conversations(path):
        with scratch_project(foreword) as project:
            lines = [json.dumps({**turn, "author": turn["speaker"]}) for turn in talk["turns"]]
            project.run("memory", "import", "-", stdin="\n".join(lines))
            ask(project, talk["questions"], {}, marks)
    return marks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", nargs="*", type=Path)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    args = parser.parse_args()
    foreword = (args.foreword or peers.build()).resolve()
    scores = {path.name: conversations(foreword, path) for path in args.conversations}
    scores["coding.json"] = coding(foreword)
    rows = [["Set", "Questions", "Top 5", "Top 10", "Hook gives evidence", "Hook is silent"]]
    for name, marks in scores.items():
        means = [
            statistics.mean(marks[measure]) for measure in ("top 5", "top 10", "told", "silent")
        ]
        rows.append([name, str(len(marks["told"])), *(f"{mean:.3f}" for mean in means)])
    peers.print_table("Share of the evidence found, and of unrelated prompts left alone:", rows)


if __name__ == "__main__":
    main()
