#!/usr/bin/env python3
"""Check that every way to index a package gives the same bytes. Exits 1 if one differs."""

from __future__ import annotations

import argparse
import hashlib
import random
import shutil
from pathlib import Path

import fetch
import peers

WAYS = ["1 thread", "8 threads", "elsewhere", "revision", "updated", "warm cache", "CRLF"]


def digest(foreword: str, tree: Path, *flags: str) -> str:
    """Indexes the tree, and returns the SHA-256 of the snapshot and the export."""
    out = tree.parent / "out"
    peers.timed([foreword, "index", "--out", str(out), *flags], tree)
    content = (out / "foreword.snapshot").read_bytes() + (out / "facts.jsonl").read_bytes()
    return hashlib.sha256(content).hexdigest()


def digests(foreword: str, folder: Path) -> list[str]:
    """One digest for each of `WAYS`, in its order."""
    with peers.scratch_copy(folder) as tree, peers.scratch_copy(folder) as other:
        found = [digest(foreword, tree, "--jobs", "1")]
        found.append(digest(foreword, tree, "--jobs", "8", "--force"))
        found.append(digest(foreword, other))
        found.append(digest(foreword, other, "--rev", "HEAD", "--force"))

        sources = sorted(path for path in other.rglob("*") if path.suffix in (".py", ".rs", ".ts"))
        texts = {path: path.read_bytes() for path in random.Random(1).sample(sources, 8)}
        for path, text in texts.items():
            path.write_bytes(text[: len(text) // 2])
        peers.timed([foreword, "index"], other)
        for path, text in texts.items():
            path.write_bytes(text)
            peers.timed([foreword, "index"], other)
        found.append(digest(foreword, other))

        shutil.rmtree(other.parent / "home")
        found.append(digest(foreword, other, "--warm-cache", str(tree.parent / "out")))
        for path in sources:
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
        found.append(digest(foreword, other, "--force"))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every package")
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    args = parser.parse_args()
    foreword = str((args.foreword or peers.build()).resolve())
    rows = [["Package", *WAYS]]
    for name in args.names or fetch.read_list():
        first, *others = digests(foreword, fetch.fetch(name))
        rows.append(
            [name, first[:12], *("same" if other == first else "DIFFERS" for other in others)]
        )
    peers.print_table("SHA-256 of the snapshot and its export:", rows)
    raise SystemExit(any("DIFFERS" in row for row in rows))


if __name__ == "__main__":
    main()
