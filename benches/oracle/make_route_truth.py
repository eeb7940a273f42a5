#!/usr/bin/env python3
"""usage: make_route_truth.py NAME FOLDER OUT_DIR    (NAME is gotify, apollo, eshop or jellyfin)

Writes the table of an application's routes that accuracy.py reads: a method and a path, and the
handler's file and name where the source of the table tells them.

gotify and eshop commit an API description. apollo and jellyfin do not, so their annotations are
read with patterns, which cover only the forms that these two use.
"""

import contextlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
STRING = r'"(?:[^"\\\n]|\\.)*"'
ARGUMENTS = rf'(?:\(((?:{STRING}|[^()"])*)\))?'
METHOD_NAME = re.compile(r"^\s*(?:public|protected|private)\s[^=;{]*?(\w+)\(", re.M)


class Route(NamedTuple):
    method: str
    path: str
    file: str = ""
    handler: str = ""


def joined(*parts: str) -> str:
    return "/" + "/".join(part.strip("/") for part in parts if part.strip("/"))


def code_of(file: Path) -> str:
    """The text without its comments."""
    return re.sub(rf"({STRING})|//[^\n]*|/\*.*?\*/", r"\1", file.read_text(), flags=re.S)


def method_after(code: str, offset: int) -> str:
    found = METHOD_NAME.search(code, offset)
    if not found:
        raise SystemExit(f"no method follows {code[offset - 80 : offset]!r}")
    return found[1]


def described(description: Path) -> Iterator[Route]:
    for path, operations in json.loads(description.read_text("utf-8-sig"))["paths"].items():
        yield from (Route(method, path) for method in METHODS if method.lower() in operations)


def gotify() -> Iterator[Route]:
    """The description is generated from comments, and most of those stand above their handler."""
    comment = re.compile(
        r"^// swagger:operation (\w+) (\S+).*\n(?://.*\n)*func \(.*?\) (\w+)", re.M
    )
    handlers = {
        (method, path): (file.as_posix(), name)
        for file in Path().rglob("*.go")
        for method, path, name in comment.findall(file.read_text())
    }
    for method, path, *_ in described(Path("docs/spec.json")):
        yield Route(method, path, *handlers.get((method, path), ("", "")))


def eshop() -> Iterator[Route]:
    """Only the catalog service has a description, one for each of its versions."""
    for description in Path("src/Catalog.API").glob("Catalog.API*.json"):
        yield from described(description)


def spring_paths(arguments: str) -> list[str]:
    strings = rf"{STRING}(?:\s*[+,]\s*{STRING})*"
    found = re.search(rf"(?:^|\b(?:value|path)\s*=)\s*\{{?\s*({strings})", arguments)
    return re.findall(r'"(.*?)"', re.sub(r'"\s*\+\s*"', "", found[1])) if found else [""]


def apollo() -> Iterator[Route]:
    """Lacks most of /openapi, whose mappings are on interfaces that the build generates."""
    mapping = re.compile(rf"@(Get|Post|Put|Patch|Delete|Request)Mapping\b{ARGUMENTS}")
    for file in Path().glob("**/src/main/**/*.java"):
        code = code_of(file)
        declaration = re.search(r"^(?:public )?class ", code, re.M)
        if not declaration:
            continue
        outer = mapping.search(code, 0, declaration.start())
        prefixes = spring_paths(outer[2] or "") if outer else [""]
        for found in mapping.finditer(code, declaration.start()):
            kind, arguments = found.groups("")
            listed = re.findall(r"RequestMethod\.(\w+)", arguments) or ["*"]
            handler = method_after(code, found.end())
            yield from (
                Route(method, joined(prefix, path), file.as_posix(), handler)
                for method in (listed if kind == "Request" else [kind.upper()])
                for prefix in prefixes
                for path in spring_paths(arguments)
            )


def jellyfin() -> Iterator[Route]:
    """A controller with no route of its own inherits `[controller]` from the common base class."""
    attribute = re.compile(r'^\s*\[Http(Get|Head|Post|Put|Patch|Delete)\b(?:\("(.*?)")?', re.M)
    for file in Path("Jellyfin.Api/Controllers").glob("*.cs"):
        code = code_of(file)
        own = re.search(r'^\[Route\("(.*?)"\)\]', code, re.M)
        prefix = own[1] if own else "[controller]"
        prefix = prefix.replace("[controller]", file.stem.removesuffix("Controller"))
        for found in attribute.finditer(code):
            method, template = found.groups("")
            path = template if template.startswith("/") else joined(prefix, template)
            yield Route(method.upper(), path, file.as_posix(), method_after(code, found.end()))


# What reads each application's routes, and the folder whose routes those are.
APPLICATIONS = {
    "gotify": (gotify, ""),
    "apollo": (apollo, ""),
    "eshop": (eshop, "src/Catalog.API/"),
    "jellyfin": (jellyfin, "Jellyfin.Api/"),
}


def main() -> None:
    if len(sys.argv) != 4 or sys.argv[1] not in APPLICATIONS:
        raise SystemExit(__doc__)
    name, tree, out = sys.argv[1:]
    read, folder = APPLICATIONS[name]
    with contextlib.chdir(tree):
        rows = ["\t".join(route).rstrip() for route in sorted(set(read()))]
    lines = [f"# under {folder} mounted at ", *rows, ""]
    (Path(out) / f"{name}.endpoints.tsv").write_text("\n".join(lines))
    print(name, len(rows))


if __name__ == "__main__":
    main()
