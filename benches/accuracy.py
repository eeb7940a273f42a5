#!/usr/bin/env python3
"""Score foreword's call edges and routes, beside its peers, against the tables in truth/."""

from __future__ import annotations

import argparse
import contextlib
import json
import re
import sqlite3
import statistics
from pathlib import Path

import fetch
import peers
import score

TRUTH = Path(__file__).with_name("truth")
SETS = {
    "Python": ["flask", "rich", "django"],
    "Rust": ["ignore", "axum", "tokio"],
    "TypeScript": ["rxjs", "trpc", "tiptap"],
    "Second set": [
        *["httpx", "pytest", "werkzeug"],
        *["clap_builder", "hyper", "rustls"],
        *["query-core", "mobx", "prosemirror-view"],
    ],
    "Held out": ["tornado", "toml_edit", "redux-toolkit"],
    "Applications": ["dispatch", "wger", "yazi", "gitui", "outline", "umami"],
    "Go": ["gin", "caddy"],
    "Go, second set": ["gorm", "dex"],
    "Java": ["gson", "apollo"],
    "Java, second set": ["jsoup", "dropwizard"],
    "C#": ["dapper", "eshop"],
    "C#, second set": ["yamldotnet", "jellyfin"],
}
Graph = tuple[list[score.Symbol], list[tuple[score.Symbol, score.Symbol]]]


def codegraph_edges(tree: Path) -> Graph:
    with contextlib.closing(sqlite3.connect(tree / ".codegraph/codegraph.db")) as db:
        columns = "id, file_path, start_line, name"
        rows = db.execute(f"select {columns} from nodes where kind not in ('file', 'import')")
        nodes = {node: score.Symbol(file, line, name) for node, file, line, name in rows}
        pairs = db.execute("select source, target from edges where kind = 'calls'").fetchall()
    edges = [
        (nodes[source], nodes[target])
        for source, target in pairs
        if source in nodes and target in nodes
    ]
    return list(nodes.values()), edges


def scores(name: str, tool: str, command: list[str]) -> list[float]:
    """Precision, recall and the share of functions found, in percent."""
    with peers.scratch_copy(fetch.fetch(name)) as tree:
        peers.timed(command, tree)
        facts = tree / ".enola/facts.jsonl"
        graph = codegraph_edges(tree) if tool == "codegraph" else score.read_facts(facts)
    result = score.score(score.Truth(TRUTH / f"{name}.json.gz"), *graph)
    return [100 * result[key] for key in ("precision", "recall", "functions_found")]


def print_call_scores(sets: dict[str, list[str]], tools: dict[str, list[str]]) -> None:
    def row(title: str, results: list[list[float]]) -> list[str]:
        return [title, *(" / ".join(f"{share:.1f}" for share in result) for result in results)]

    rows = [["Package", *tools]]
    for title, names in sets.items():
        results = []
        for name in names:
            results.append([scores(name, tool, command) for tool, command in tools.items()])
            rows.append(row(name, results[-1]))
        means = []
        for results_of_tool in zip(*results, strict=True):
            measures = zip(*results_of_tool, strict=True)
            means.append([statistics.mean(shares) for shares in measures])
        rows.append(row(f"**{title}, mean**", means))
    peers.print_table("Precision / recall / functions found, in percent", rows)


def routes(table: Path, command: list[str], show: bool) -> list[str]:
    """Counts the operations of a table, and the routes found, with a handler, and extra.

    Where a row names the handler, only that one counts. Parameter names and constraints, a trailing
    slash and the outer mount point are ignored.
    """
    header, *lines = table.read_text().splitlines()
    folder, _, mount = header.removeprefix("# under ").partition(" mounted at ")

    def normalised(path: str) -> str:
        return re.sub(r"\{[^}]*\}|<[^>]*>|(?<=/):\w+", "{}", path.removeprefix(mount)).rstrip("/")

    truth = {(method, normalised(path), *rest) for method, path, *rest in map(str.split, lines)}
    with peers.scratch_copy(fetch.fetch(table.name.split(".")[0])) as tree:
        peers.timed(command, tree)
        facts = list(map(json.loads, (tree / ".enola/facts.jsonl").read_text().splitlines()))
    symbols = {fact.get("id"): fact for fact in facts if fact["kind"] == "symbol"}
    served: set[tuple[str, ...]] = set()
    handled: set[tuple[str, ...]] = set()
    for fact in facts:
        props = fact.get("props", {})
        is_served = fact["kind"] == "route" and props.get("role") != "client"
        if not is_served or not fact["file"].startswith(folder):
            continue
        route = (props.get("method", ""), normalised(fact["name"]))
        served.add(route)
        for relation in fact.get("relations") or []:
            if relation["kind"] == "handled_by":
                handled.add(route)
                if handler := symbols.get(relation.get("target_id", "")):
                    name = re.findall(r"\.(\w+)", handler["name"])[-1]
                    handled.add((*route, handler["file"], name))
    found = {row for row in truth if row[:2] in served}
    extra = served - {row[:2] for row in truth}
    if show:
        faults = {"missed": truth - found, "no handler": found - handled, "extra": extra}
        for fault, rows in faults.items():
            for row in sorted(rows):
                print(f"{table.name}: {fault}:", *row)
    return [str(len(part)) for part in (truth, found, handled & truth, extra)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="such as Go, Java, 'C#' or Routes; default: all")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    parser.add_argument("--foreword", type=Path, help="default: build the release binary")
    parser.add_argument("--show", action="store_true", help="list foreword's faults in routes")
    args = parser.parse_args()
    known = dict.fromkeys([*(title.split(",")[0] for title in SETS), "Routes"])
    chosen = args.sets or list(known)
    if not known.keys() >= set(chosen):
        parser.error(f"choose sets from: {', '.join(known)}")
    tools = {"foreword": [str((args.foreword or peers.build()).resolve()), "--generate", "."]}
    if not args.alone:
        peers.install()
        tools |= {name: tool.first for name, tool in peers.TOOLS.items()}
    if sets := {title: names for title, names in SETS.items() if title.split(",")[0] in chosen}:
        print_call_scores(sets, tools)
    if "Routes" not in chosen:
        return
    rows = [["Application", "Tool", "Operations", "Found", "With handler", "Extra"]]
    for table in sorted(TRUTH.glob("*.endpoints.tsv")):
        for tool in sorted(tools.keys() - {"codegraph"}, reverse=True):
            counts = routes(table, tools[tool], args.show and tool == "foreword")
            rows.append([table.name.split(".")[0], tool, *counts])
    peers.print_table("Routes against each application's API description or annotations", rows)


if __name__ == "__main__":
    main()
