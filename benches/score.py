#!/usr/bin/env python3
"""Score a code graph's call edges against what the language's compiler front end resolves.

usage: score.py TRUTH.json.gz FACTS.jsonl [--show wrong|missed|undefined]

An edge runs from the outermost function around a call to the function called. A function is a
function, a method (declared or implemented) or a top-level TypeScript variable. Left out: test
code, functions that macros generate, constructors, nested functions as targets, recursion,
functions only passed as values, overrides of the function called, and calls that the compiler
itself could not resolve.

From FACTS.jsonl it reads facts of kind "symbol" (id, name, file, line) and their relations of
kind "calls" (target_id, or else a target that names exactly one symbol).
Prints one JSON object: precision, recall, and the share of functions that were found at all.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Symbol(NamedTuple):
    file: str
    line: int
    name: str


class Function(NamedTuple):
    file: str
    name: str
    # The first and last line of each of its definitions.
    ranges: list[list[int]]


class Truth:
    """A table from oracle/. Its other parts name a function by its index."""

    def __init__(self, path: Path) -> None:
        table = json.loads(gzip.decompress(path.read_bytes()))
        self.functions = [Function(*row) for row in table["functions"]]
        self.calls = set(map(tuple, table["calls"]))
        # Pairs that are no call, but for which an edge is not wrong.
        self.mentions = set(map(tuple, table["mentions"]))
        # A caller, and the name in a call that the compiler did not resolve.
        self.unjudged = set(map(tuple, table["unjudged"]))
        self.ranges: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for number, function in enumerate(self.functions):
            for first, last in function.ranges:
                self.ranges[function.file].append((first, last, number))

    def around(self, symbol: Symbol) -> int | None:
        """The outermost function that holds `symbol`."""
        holding = [
            (first - last, number)
            for first, last, number in self.ranges[symbol.file]
            if first <= symbol.line <= last
        ]
        if not holding:
            return self.named(symbol)
        _, longest = min(holding)
        return longest

    def named(self, symbol: Symbol) -> int | None:
        """The function that `symbol` is. It may start 3 lines early: tools differ on decorators."""
        word = re.split(r"[^\w$]+", symbol.name)[-1]
        near = [
            (max(first - symbol.line, 0), number)
            for first, last, number in self.ranges[symbol.file]
            if self.functions[number].name.lstrip("#") == word and first - 3 <= symbol.line <= last
        ]
        if not near:
            return None
        _, nearest = min(near)
        return nearest

    def describe(self, number: int) -> str:
        function = self.functions[number]
        first_line, _ = function.ranges[0]
        return f"{function.file}:{first_line} {function.name}"


def read_facts(path: Path) -> tuple[list[Symbol], list[tuple[Symbol, Symbol]]]:
    """The symbols of an export, and its calls as pairs of caller and callee."""
    with path.open(encoding="utf-8") as lines:
        facts = [fact for fact in map(json.loads, lines) if fact["kind"] == "symbol"]
    symbols = [Symbol(fact.get("file", ""), fact.get("line", 0), fact["name"]) for fact in facts]
    by_id = {fact.get("id"): symbol for fact, symbol in zip(facts, symbols, strict=True)}
    by_name = defaultdict(list)
    for symbol in symbols:
        by_name[symbol.name].append(symbol)
    edges = []
    for fact, caller in zip(facts, symbols, strict=True):
        for relation in fact.get("relations") or []:
            if relation["kind"] != "calls":
                continue
            if relation.get("target_id", "") in by_id:
                edges.append((caller, by_id[relation["target_id"]]))
            elif len(by_name[relation["target"]]) == 1:
                edges.append((caller, by_name[relation["target"]][0]))
    return symbols, edges


def score(
    truth: Truth,
    symbols: Iterable[Symbol],
    edges: Iterable[tuple[Symbol, Symbol]],
    show: str | None = None,
) -> dict[str, Any]:
    pairs = {(truth.around(caller), truth.named(callee)) for caller, callee in edges}
    claimed = {
        (caller, callee)
        for caller, callee in pairs
        if caller is not None and callee is not None and caller != callee
    }
    right = claimed & truth.calls
    wrong = {
        (caller, callee)
        for caller, callee in claimed - right - truth.mentions
        if (caller, truth.functions[callee].name) not in truth.unjudged
    }
    undefined = set(range(len(truth.functions))) - set(map(truth.named, symbols))
    listed: dict[str, Iterable[tuple[int, ...]]] = {
        "wrong": wrong,
        "missed": truth.calls - right,
        "undefined": {(number,) for number in undefined},
    }
    if show:
        for entry in sorted(listed[show]):
            print(" -> ".join(map(truth.describe, entry)))
    return {
        "precision": round(len(right) / max(len(right) + len(wrong), 1), 4),
        "recall": round(len(right) / len(truth.calls), 4),
        "functions_found": round(1 - len(undefined) / len(truth.functions), 4),
        "right": len(right),
        "wrong": len(wrong),
        "unjudged": len(claimed - right - wrong),
        "true_edges": len(truth.calls),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("truth", type=Path)
    parser.add_argument("facts", type=Path)
    parser.add_argument("--show", choices=["wrong", "missed", "undefined"])
    args = parser.parse_args()
    print(json.dumps(score(Truth(args.truth), *read_facts(args.facts), args.show)))
