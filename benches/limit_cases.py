"""For each limit of docs/limits.md, an input of any size and the sign of passing the limit."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20


class Job(NamedTuple):
    arguments: list[str]
    # In pieces, because a child starts with its parent's peak of memory.
    stdin: Iterable[str] = ()
    # The job that must have run before, whose output does not count.
    after: Job | None = None


class Limit(NamedTuple):
    name: str
    # Fills the folder for a given size.
    prepare: Callable[[Path, int], Job]
    below: int
    above: int
    # A pattern that the output or the hook's log matches above the limit, and only there.
    sign: str


def source(name: str, text: Callable[[int], str]) -> Callable[[Path, int], Job]:
    def prepare(tree: Path, size: int) -> Job:
        (tree / name).write_text(text(size))
        return Job(["index", "--json", "."])

    return prepare


def repeated(name: str, line: str) -> Limit:
    """Definitions that call each other, and all have one name where the language allows."""

    def prepare(tree: Path, size: int) -> Job:
        (tree / name).write_text(line * (min(size, 4 * MIB) // len(line)))
        if size > 4 * MIB:
            os.truncate(tree / name, size)
        return Job(["index", "--json", "."])

    return Limit(f"Bytes of {name}", prepare, 4 * MIB, 8 << 30, "larger than 4 MiB")


def nested(name: str, before: str, opening: str, closing: str, levels: int = 1) -> Limit:
    """`levels` is how many nodes of the syntax tree one pair of brackets makes."""
    prepare = source(name, lambda n: before + f"{opening}\n" * n + f"{closing}\n" * n + ";\n")
    return Limit(f"Nesting in {name}", prepare, 980 // levels, 200_000, "nested more|too hard")


def manifest(tree: Path, size: int) -> Job:
    (tree / "package.json").write_text("{}".ljust(min(size, 4 * MIB)))
    os.truncate(tree / "package.json", size)
    return Job(["index", "--json", "."])


def many_files(tree: Path, count: int) -> Job:
    for number in range(count):
        if number % 1000 == 0:
            (tree / f"p{number // 1000}").mkdir()
        (tree / f"p{number // 1000}/m{number}.py").touch()
    return Job(["index", "."])


def many_bytes(tree: Path, size: int) -> Job:
    for number in range(size // (4 * MIB)):
        with (tree / f"m{number}.py").open("wb") as file:
            file.truncate(4 * MIB)
    return Job(["index", "."])


def git(tree: Path, *arguments: str, text: str = "") -> str:
    command = ["git", "-c", "user.name=limits", "-c", "user.email=limits@example.invalid"]
    return subprocess.check_output([*command, *arguments], cwd=tree, input=text, text=True).strip()


def commit_of(tree: Path, name: str, doublings: int = 0) -> Job:
    """A commit with one file, under folders that each hold the next one twice."""
    git(tree, "init", "-q")
    blob = git(tree, "hash-object", "-w", "--stdin")
    top = git(tree, "mktree", text=f"100644 blob {blob}\t{name}\n")
    for _ in range(doublings):
        top = git(tree, "mktree", text=f"040000 tree {top}\ta\n040000 tree {top}\tb\n")
    return Job(["index", "--json", "--rev", git(tree, "commit-tree", "-m", "One", top)])


def asked(files: Callable[[int], dict[str, str]], *question: str) -> Callable[[Path, int], Job]:
    def prepare(tree: Path, size: int) -> Job:
        for name, text in files(size).items():
            (tree / name).write_text(text)
        return Job([*question, "--repo", "."])

    return prepare


def resolved(name: str, files: Callable[[int], dict[str, str]], below: int, above: int) -> Limit:
    """The files have one call of `goal`, which has no edge above the limit."""
    return Limit(name, asked(files, "callers", "goal"), below, above, ": 0 callers")


def lines(count: int, pattern: str) -> str:
    """`#` stands for each number from 1, and `%` for the one before."""
    return "".join(
        pattern.replace("#", str(n + 1)).replace("%", str(n)) + "\n" for n in range(count)
    )


BASE = "class C0:\n    def goal(self): pass\n"


def ancestors(count: int) -> dict[str, str]:
    return {"a.py": BASE + lines(count, "class C#(C%): pass") + f"C{count}().goal()\n"}


def java_ancestors(count: int) -> dict[str, str]:
    classes = "class C0 { void goal() {} }\n" + lines(count, "class C# extends C% {}")
    return {"A.java": classes + f"class A {{ void f(C{count} c) {{ c.goal(); }} }}\n"}


def assignments(count: int) -> dict[str, str]:
    return {"a.py": BASE + "v0 = C0()\n" + lines(count, "v# = v%") + f"v{count}.goal()\n"}


def options(count: int) -> dict[str, str]:
    head = "from typing import Union\n" + BASE + lines(count, "class C#(C0): pass")
    return {"a.py": head + f"def f(c: Union[{lines(count, 'C#,')}]): c.goal()\n"}


def globs(count: int) -> dict[str, str]:
    files = {f"m{n + 1}.py": f"from m{n} import *\n" for n in range(count)}
    return files | {"m0.py": "def goal(): pass\n", "a.py": f"from m{count} import *\ngoal()\n"}


def bounds(count: int) -> dict[str, str]:
    traits = "trait T0 { fn goal(&self); }\n" + lines(count, "trait T# {}")
    return {"lib.rs": traits + f"fn f<T: {lines(count, 'T# +')} T0>(t: T) {{ t.goal() }}\n"}


def bindings(count: int) -> dict[str, str]:
    """The types of that name hide the function from the search, and not from the compiler."""
    others = "#[cfg(any())] struct f {}\n" * count
    return {"lib.rs": "fn goal() {}\nuse goal as f;\n" + others + "fn main() { f() }\n"}


def declarations(count: int) -> dict[str, str]:
    return {
        "a.c": "void goal(void) {}\n"
        + lines(count, "struct goal { int a#; };")
        + "void f(void) { goal(); }\n"
    }


def macros(depth: int) -> dict[str, str]:
    body = "m!(\n" * depth + "{ let a = A; a.goal() }" + ")\n" * depth
    return {"lib.rs": f"struct A;\nimpl A {{ fn goal(&self) {{}} }}\nfn f() {{ {body} }}\n"}


def configs(depth: int) -> dict[str, str]:
    def name(number: int) -> str:
        return "tsconfig.json" if number == depth else f"tsconfig.{number}.json"

    files = {name(n + 1): json.dumps({"extends": f"./{name(n)}"}) for n in range(depth)}
    return files | {
        name(0): json.dumps({"compilerOptions": {"paths": {"@b": ["./b.ts"]}}}),
        "a.ts": "import { goal } from '@b';\ngoal();\n",
        "b.ts": "export function goal() {}\n",
    }


ROUTER = """from fastapi import APIRouter, FastAPI
app, r0 = FastAPI(), APIRouter()
@r0.get('/a')
def a(): pass
"""


def routers(depth: int) -> dict[str, str]:
    inner = lines(depth - 1, "r# = APIRouter()\nr#.include_router(r%)")
    return {"a.py": ROUTER + inner + f"app.include_router(r{depth - 1}, prefix='/top')\n"}


def mounts(count: int) -> dict[str, str]:
    others = lines(count - 1, "app.include_router(r0, prefix='/m#')")
    return {"a.py": ROUTER + others + "app.include_router(r0, prefix='/top')\n"}


def lacking(text: str) -> str:
    return rf"(?s)\A(?!.*{text})"


def long_name(tree: Path, size: int) -> Job:
    (tree / "a.py").write_text(f"def {'a' * (size - 3)}end(): pass\n" + "pass\n" * size)
    return Job(["find", "aaa", "--json", "--repo", "."])


def shell_read(tree: Path, size: int) -> Job:
    (tree / "a.py").write_text("def goal(): pass\n")
    fields = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(tree)}
    fields |= {"session_id": "s"}
    command = {"tool_input": {"command": "cat a.py".rjust(size)}}
    return Job(["hook"], [json.dumps(fields | command)], Job(["index", "."]))


def prompt(tree: Path, size: int) -> Job:
    git(tree, "init", "-q")
    fields = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(tree)}
    half = "a word. " * (size // 16)
    event = json.dumps(fields | {"prompt": f"{half}middle {half}"})
    return Job(["memory", "export"], after=Job(["hook"], [event]))


def question(_: Path, size: int) -> Job:
    filler = "the " * (size // 4 - 2)
    return Job(["recall", f"{filler}invoice"], after=Job(["remember", "An invoice is rounded"]))


def remembered(
    count: Callable[[int], int], size: Callable[[int], int]
) -> Callable[[Path, int], Job]:
    def prepare(tree: Path, number: int) -> Job:
        (tree / "notes").mkdir()
        for name in range(count(number)):
            with (tree / f"notes/{name}.md").open("w") as file:
                file.writelines(words(size(number), f"Note {name}\n"))
        return Job(["remember", "notes"])

    return prepare


def imported_id(_: Path, size: int) -> Job:
    return Job(["memory", "import", "-"], [json.dumps({"text": "A note", "id": "a" * size})])


def words(size: int, before: str = "", after: str = "") -> Iterable[str]:
    return [before, *["a note. " * 128] * (size // 1024), after]


def event(_: Path, size: int) -> Job:
    return Job(["hook"], words(size, '{"hook_event_name": "Other", "text": "', '"}'))


def note(_: Path, size: int) -> Job:
    return Job(["remember", "-"], words(size))


def imported(_: Path, size: int) -> Job:
    return Job(["memory", "import", "-"], words(size, '{"text": "', '"}'))


LIMITS = [
    repeated("a.py", "def f(a):\n    return f(a)\n"),
    repeated("a.rs", "fn f(a: u8) { f(a) }\n"),
    repeated("a.ts", "function f(a) { f(a) }\n"),
    repeated("a.go", "func (a A) f() { a.f() }\n"),
    repeated("a.c", "int f(int a) { return f(a); }\n"),
    repeated("a.rb", "a = f(a)\n"),
    nested("a.py", "x = ", "[", "]"),
    nested("a.rs", "const X: u8 = ", "[", "]"),
    nested("a.ts", "x = ", "[", "]"),
    nested("a.cpp", "", "namespace a {", "}", 2),
    nested("a.java", "class A { int[] x = ", "{", "}"),
    Limit("Code on one line", source("a.js", lambda n: "f();" * (n // 4)), 2000, MIB, "minified"),
    Limit("Source files", many_files, 250_000, 400_000, "more than 250000"),
    Limit("Bytes of all source files", many_bytes, 2048 * MIB, 16384 * MIB, "2 GiB of them"),
    Limit(
        "Doublings of a commit's folders",
        lambda tree, n: commit_of(tree, "notes.txt", n),
        20,
        60,
        "more than 250000",
    ),
    Limit(
        "Bytes of a path in a commit",
        lambda tree, n: commit_of(tree, "a" * (n - 3) + ".py"),
        4096,
        MIB,
        "not a valid path",
    ),
    Limit("Bytes of a manifest", manifest, 4 * MIB, 8 << 30, "too large"),
    Limit("Bytes of a name", long_name, 512, 100_000, lacking("aend")),
    resolved("Rust macros inside each other", macros, 8, 900),
    resolved("Depth of a tsconfig's extends", configs, 7, 5000),
    resolved("Lookups along assignments", assignments, 70, 100_000),
    resolved("Lookups along bases in Java", java_ancestors, 44, 20_000),
    resolved("Bindings of one name", bindings, 511, 100_000),
    resolved("Bounds of a type", bounds, 63, 20_000),
    resolved("Options of a union", options, 24, 20_000),
    resolved("Ancestors of a class", ancestors, 95, 20_000),
    resolved("Modules behind globs", globs, 2047, 20_000),
    resolved("Declarations of one name", declarations, 127, 50_000),
    Limit("Routers inside each other", asked(routers, "endpoints"), 16, 5000, lacking("/top/a")),
    Limit(
        "Mounts of a router", asked(mounts, "endpoints", "GET /top/a"), 256, 20_000, lacking("a.py")
    ),
    Limit("Bytes of a shell command", shell_read, 64 << 10, 2 * MIB, lacking("goal")),
    Limit("Bytes of a captured prompt", prompt, 5980, 4 * MIB, lacking("middle")),
    Limit("Bytes of a question", question, 4000, 100_000, lacking("rounded")),
    Limit(
        "Bytes of a remembered file",
        remembered(lambda _: 1, lambda n: n),
        8 * MIB - 1024,
        256 * MIB,
        "8.00 MiB|8 MiB",
    ),
    Limit(
        "Remembered files", remembered(lambda n: n, lambda _: 0), 10_000, 50_000, "more than 10000"
    ),
    Limit("Bytes of an imported id", imported_id, 200, MIB, "200"),
    Limit("Bytes of a hook's event", event, 60 * MIB, 256 * MIB, "64 MiB"),
    Limit("Bytes of a note", note, 16 << 10, 256 * MIB, "16 KiB|8.00 MiB"),
    Limit("Bytes of an imported memory", imported, MIB, 128 * MIB, "1 MiB"),
]
