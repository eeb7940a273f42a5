#!/usr/bin/env python3
"""usage: make_typed_truth.py NAME FOLDER OUT_DIR

Asks the compiler of a Go, Java or C# repository which function calls which, and writes the table
that score.py reads. Libraries are not fetched: a call that needs one is left unjudged.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import compilers

TEST_CODE = re.compile(
    r"(^|/|\.)(\w*tests?|testdata|testutil|testconsole|benchmarks|examples?)([.-][^/]*)?/"
    r"|_test\.go$|(^|/)(\.|vendor/)|module-info",
    re.I,
)
GENERATED = re.compile(
    rb"^// Code generated .* DO NOT EDIT|<auto-?generated|^@(\w+\.)*Generated\b", re.M
)

# The fields of the rows that compilers.py describes, by their kind.
Rows = defaultdict[str, set[tuple[str, ...]]]


def ask_compiler(tree: Path) -> Rows:
    """Compiles the files outside tests, of the language that has the most of them."""
    patterns = [f"*{suffix}" for suffix in compilers.BUILDERS]
    listed = subprocess.check_output(["git", "ls-files", "-z", *patterns], cwd=tree, text=True)
    paths = [path for path in listed.split("\0") if path and not TEST_CODE.search(path)]
    if not paths:
        raise SystemExit(f"{tree} has no Go, Java or C# outside tests")
    [(suffix, _)] = Counter(Path(path).suffix for path in paths).most_common(1)
    sources = "".join(f"{path}\n" for path in paths if path.endswith(suffix))
    with tempfile.TemporaryDirectory() as scratch:
        command, env = compilers.BUILDERS[suffix](Path(scratch))
        printed = subprocess.check_output(command, cwd=tree, env=env, input=sources, text=True)
    rows: Rows = defaultdict(set)
    for line in printed.splitlines():
        kind, *fields = line.split("\t")
        rows[kind].add(tuple(fields))
    return rows


def relatives(rows: Rows) -> defaultdict[str, set[str]]:
    """What each method overrides or is overridden by. A library's method has no relatives."""
    declared = {key for key, *_ in rows["function"]}
    related = defaultdict(set)
    for method, base in rows["overrides"]:
        if method in declared and base in declared:
            related[method].add(base)
            related[base].add(method)
    return related


def table_of(rows: Rows, tree: Path) -> dict[str, list[Any]]:
    files = {file for _, file, *_ in rows["function"]}
    authored = {file for file in files if not GENERATED.search((tree / file).read_bytes()[:4000])}
    functions = sorted(
        (file, int(first), int(last), name, key)
        for key, file, name, first, last in rows["function"]
        if file in authored
    )
    numbers = {key: number for number, (*_, key) in enumerate(functions)}
    names = {name for *_, name, _ in functions}

    def edges(pairs: Iterable[tuple[str, ...]]) -> set[tuple[int, int]]:
        return {
            (numbers[caller], numbers[callee])
            for caller, callee in pairs
            if caller in numbers and callee in numbers and caller != callee
        }

    related = relatives(rows)
    calls = edges(rows["call"])
    mentions = edges(rows["mention"])
    mentions |= edges(
        (caller, other) for caller, callee in rows["call"] for other in related[callee]
    )
    return {
        "functions": [[file, name, [[first, last]]] for file, first, last, name, _ in functions],
        "calls": sorted(calls),
        "mentions": sorted(mentions - calls),
        "unjudged": sorted(
            (numbers[caller], name)
            for caller, name in rows["unjudged"]
            if caller in numbers and name in names
        ),
    }


def main(name: str, folder: str, out: str) -> None:
    table = table_of(ask_compiler(Path(folder)), Path(folder))
    text = json.dumps(table, separators=(",", ":"))
    Path(out).mkdir(exist_ok=True)
    (Path(out) / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(name, {part: len(rows) for part, rows in table.items()})


if __name__ == "__main__":
    if len(sys.argv) != 4:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
