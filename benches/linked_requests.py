#!/usr/bin/env python3
"""Count how many of a front end's calls to its own back end are linked to their handlers.

The calls are found without foreword, by a pattern for each application: a call of its client or of
one of its hooks, by default with a string or a template as the first argument. One counts as linked
if foreword has a request with a route on its line. `--sample` prints links to check by reading.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import fetch
import peers


class FrontEnd(NamedTuple):
    files: list[str]
    callee: str
    # What the first argument starts with.
    argument: str = "[\"'`]"


FRONT_ENDS = {
    "dispatch": FrontEnd(["src/dispatch/static/**/*"], r"API\s*\.(?:get|post|put|patch|delete)"),
    "gotify": FrontEnd(
        ["ui/src/**/*"],
        r"axios\s*(?:\.create\(\)\s*)?\.(?:get|post|put|patch|delete|request)",
        argument="",
    ),
    "outline": FrontEnd(
        ["app/**/*", "plugins/*/client/**/*", "shared/**/*"], r"client\s*\.(?:get|post)"
    ),
    "umami": FrontEnd(
        ["src/components/**/*", "src/app/**/*.tsx"],
        r"(?<![.\w])(?:(?:get|post|put|del)(?=\(\s*./)|use(?:Update|Delete|Result)Query)",
    ),
}
SUFFIXES = (".js", ".ts", ".tsx", ".vue")
TYPE_ARGUMENTS = r"(?:<[^()]*>)?"

Place = tuple[str, int]


def calls(tree: Path, front_end: FrontEnd) -> set[Place]:
    """Each is on the line where its callee ends."""
    pattern = re.compile(f"({front_end.callee}){TYPE_ARGUMENTS}\\(\\s*{front_end.argument}")
    places = set()
    for file in {file for files in front_end.files for file in tree.glob(files)}:
        if file.suffix not in SUFFIXES or ".test." in file.name or not file.is_file():
            continue
        text = file.read_text()
        for found in pattern.finditer(text):
            places.add((file.relative_to(tree).as_posix(), text.count("\n", 0, found.end(1)) + 1))
    return places


def links(binary: Path, tree: Path) -> list[tuple[Place, str]]:
    """The place and the route of each request that has one."""
    with tempfile.TemporaryDirectory() as home:
        command = [str(binary), "endpoints", "--clients", "--json", "--limit", "100000"]
        answer = subprocess.check_output(
            command, cwd=tree, env=os.environ | {"FOREWORD_HOME": home}
        )
    requests = json.loads(answer)["client_calls"]["items"]
    return [
        ((request["caller"]["path"], request["line"]), request["route"])
        for request in requests
        if request.get("route")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FRONT_ENDS))
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--sample", type=int, default=0, help="print so many links of each")
    parser.add_argument("--missed", action="store_true", help="print the calls with no link")
    args = parser.parse_args()
    binary = (args.foreword or peers.build()).resolve()

    rows = [["Application", "Calls", "Linked", "Share"]]
    for name in args.names:
        with peers.scratch_copy(fetch.fetch(name)) as tree:
            places = calls(tree, FRONT_ENDS[name])
            found = links(binary, tree)
            linked = places & {place for place, _ in found}

            shown = [(place, "no link") for place in sorted(places - linked) if args.missed]
            shown += random.Random(0).sample(found, args.sample)
            for (file, line), link in shown:
                source = " ".join((tree / file).read_text().split("\n")[line - 1 : line + 1])
                print(f"{file}:{line} {' '.join(source.split())[:110]} → {link}")
        share = f"{len(linked) / len(places):.1%}"
        rows.append([name, str(len(places)), str(len(linked)), share])
    peers.print_table("A front end's calls to its own back end", rows)


if __name__ == "__main__":
    main()
