#!/usr/bin/env python3
"""Compare outlines with Universal Ctags 6 on real packages, and print the table of languages.md.

A function or type of ctags counts as found if a symbol has the same name on the same line.
Exits 1 if a language is below 97%.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import fetch
import peers

# The language, its package, and the extensions that are compared.
CASES = [
    ("Go", "gin-gonic", ".go"),
    ("Java", "react-native", ".java"),
    ("C", "libgit2", ".c .h"),
    ("C++", "react-native", ".cpp .h"),
    ("C#", "react-native-windows", ".cs"),
    ("Ruby", "rack", ".rb"),
    ("PHP", "twig", ".php"),
    ("Kotlin", "expo-modules-core", ".kt"),
    ("Swift", "expo-modules-core", ".swift"),
    ("Lua", "luarocks", ".lua"),
    ("Sh", "dracut", ".sh"),
    ("Elixir", "snyk-hex-plugin", ".ex .exs"),
]
FUNCTIONS = {"func", "function", "method", "methodSpec", "singletonMethod"}
TYPES = {"annotation", "class", "enum", "interface", "module", "object", "struct", "talias"}
TYPES |= {"trait", "type", "typealias", "typedef", "union"}
# Ctags has no parser for Swift, so it is given the form of a line that declares something.
MODIFIERS = r"^[ \t]*((@[A-Za-z]+|[a-z]+)[ \t]+)*"
KEYWORDS = "(class|struct|enum|protocol|actor|typealias)"
SWIFT = [
    "--langdef=Swift",
    "--map-Swift=.swift",
    rf"--regex-Swift=/{MODIFIERS}func[ \t]+([A-Za-z_][A-Za-z0-9_]*)/\3/f,function/",
    rf"--regex-Swift=/{MODIFIERS}{KEYWORDS}[ \t]+([A-Z]\w*)/\4/t,type/",
]


class Tag(NamedTuple):
    path: str
    line: int
    name: str


def short_name(name: str) -> str:
    """The last part of a name, in the one spelling that both tools can be brought to."""
    return re.sub(r"[\s`~]|^operator", "", re.split(r"::|\.", name)[-1])


def tags_of(ctags: str, tree: Path, language: str, extensions: tuple[str, ...]) -> set[Tag]:
    paths = [
        path for path in tree.rglob("*") if path.name.endswith(extensions) and not path.is_symlink()
    ]
    names = "\n".join(str(path.relative_to(tree)) for path in paths)
    command = [ctags, "--quiet", "--options=NONE", *SWIFT, "--extras=-{anonymous}", "-L", "-"]
    command += [f"--language-force={language}", "-x", "--_xformat=%F\t%n\t%K\t%N"]
    output = subprocess.run(
        command, cwd=tree, input=names.encode(), capture_output=True, check=True
    )
    tags = set()
    for row in output.stdout.decode(errors="replace").splitlines():
        path, line, kind, name = row.split("\t", 3)
        if kind in FUNCTIONS | TYPES and not name.startswith("<"):
            tags.add(Tag(path, int(line), short_name(name)))
    if language != "Kotlin":
        return tags
    # Ctags takes each parameter of a Kotlin lambda for a method.
    declares = re.compile(rb"\b(fun|class|interface|object|typealias)\b")
    lines = {tag.path: (tree / tag.path).read_bytes().splitlines() for tag in tags}
    return {tag for tag in tags if declares.search(lines[tag.path][tag.line - 1])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", help="default: all")
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument("--ctags", default="ctags")
    parser.add_argument("--show", type=int, default=0, help="how many misses to print")
    args = parser.parse_args()
    foreword = str((args.foreword or peers.build()).resolve())
    packages = fetch.read_list(Path(__file__).with_name("outline-packages.tsv"))
    rows = [["Language", "Package", "Ctags finds", "Of those, found", "Call edges"]]
    shares = []
    for language, name, suffixes in CASES:
        if args.languages and language not in args.languages:
            continue
        extensions = tuple(suffixes.split())
        with peers.scratch_copy(fetch.fetch(name, packages)) as tree:
            (tree / ".enola").mkdir()
            patterns = json.dumps([f"*{extension}" for extension in extensions])
            (tree / ".enola/foreword.toml").write_text(f"include = {patterns}\n")
            peers.timed([foreword, "export"], tree)
            export = (tree / ".enola/facts.jsonl").read_bytes()
            facts = [json.loads(line) for line in export.splitlines()]
            expected = tags_of(args.ctags, tree, language, extensions)
        symbols = [fact for fact in facts if fact["kind"] == "symbol"]
        found = {
            Tag(fact["file"], fact["line"], short_name(fact["name"].rsplit(".", 1)[1]))
            for fact in symbols
        }
        kinds = Counter(edge["kind"] for fact in facts for edge in fact.get("relations", []))
        missed = sorted(expected - found)
        if args.show:
            stride = max(1, len(missed) // args.show)
            for tag in missed[::stride]:
                print(f"{tag.path}:{tag.line}: {tag.name}")
        shares.append(1 - len(missed) / len(expected))
        package = f"{name} {packages[name].version}"
        rows.append(
            [language, package, f"{len(expected):,}", f"{shares[-1]:.1%}", f"{kinds['calls']:,}"]
        )
    peers.print_table("Functions and types, by name and line:", rows)
    raise SystemExit(min(shares) < 0.97)


if __name__ == "__main__":
    main()
