#!/usr/bin/env python3
"""Score memory on recorded Claude Code sessions, those of SWE-ContextBench Lite.

`related` asks whether a later issue brings back the earlier session that it is linked to. LINKS is
a gzipped JSON list of tasks, each with its `project`, its `text`, the ids of the `earlier` issues
and the `files` that its fix changed. The projects hold no code.

`warned` imports each project's sessions one by one, in the order of their times. It counts the
sessions in which a command failed for want of set-up, and those in which the hook would have warned
of such a command, from the sessions before.

`learnt` prints every fix and rule, to be read against the transcripts.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import fetch
from session import Project, scratch_project

SOURCE = {
    "sessions": fetch.Package(
        "git", "jiayuanz3/SWEContextBench", "31bb04155f52b184bf31b220e3cff0607ac9c953"
    )
}
FOLDER = "cases/SWEContextBench Lite Past Experience"
# These stay untouched, for checks by others.
HELD_BACK = ("scikit-learn", "sympy")
# Where the recorded agent kept its checkout.
CHECKOUT = re.compile(r"\./swebench_\d+_\d+/testbed")
SET_UP_ERROR = re.compile(
    r"No module named|ImportError|command not found|SyntaxError: invalid syntax"
    r"|ImproperlyConfigured|requires a different Python|has no attribute 'lru_cache'"
)


class Session(NamedTuple):
    issue: str
    text: str

    def records(self, root: Path) -> list[dict[str, Any]]:
        """The records, moved to `root`. One file has a torn line."""
        lines = CHECKOUT.sub(str(root), self.text).split("\n")
        records = [json.loads(line) for line in lines if line.startswith("{")]
        return [record | {"cwd": str(root)} if "cwd" in record else record for record in records]


def sessions_by_project() -> dict[str, list[Session]]:
    """Each project's sessions, oldest first."""
    found = defaultdict(list)
    for path in sorted((fetch.fetch("sessions", SOURCE) / FOLDER).glob("*.jsonl")):
        text = path.read_text()
        issue = re.search(r"instance_id: ([\w.-]+)", text)
        started = re.search(r'"timestamp": ?"([^"]+)"', text)
        if issue and started and not issue[1].startswith(HELD_BACK):
            found[issue[1].rsplit("-", 1)[0]].append((started[1], Session(issue[1], text)))
    return {name: [session for _, session in sorted(found[name])] for name in sorted(found)}


def import_sessions(project: Project, sessions: list[Session]) -> tuple[dict[str, str], float]:
    """Returns the issue of each session's id, and the seconds that the import took."""
    folder = project.home / f"transcripts-{uuid.uuid4()}"
    folder.mkdir()
    issue_of = {}
    for session in sessions:
        records = session.records(project.root)
        name = next(record["sessionId"] for record in records if "sessionId" in record)
        issue_of[name] = session.issue
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in records))
    start = time.perf_counter()
    project.run("memory", "import", "--transcripts", str(folder))
    return issue_of, time.perf_counter() - start


def related(foreword: Path, links: Path) -> None:
    tasks = json.loads(gzip.decompress(links.read_bytes()))
    marks: dict[str, list[float]] = defaultdict(list)
    seconds = 0.0
    for name, sessions in sessions_by_project().items():
        with scratch_project(foreword) as project:
            issue_of, took = import_sessions(project, sessions)
            seconds += took
            project.env["FOREWORD_CAPTURE"] = "false"
            for task in tasks:
                told = project.prompt(str(uuid.uuid4()), task["text"])
                if task["project"] != name:
                    marks["hook is silent on another project"].append(not told)
                    continue
                answer = project.run("recall", "--json", "--limit", "30", "--", task["text"])
                issues = [issue_of.get(hit.get("session")) for hit in json.loads(answer)["results"]]
                found = list(dict.fromkeys(issues))
                for count in (1, 3):
                    is_found = any(issue in task["earlier"] for issue in found[:count])
                    marks[f"related session in the first {count}"].append(is_found)
                marks["hook names a fixed file"].append(any(file in told for file in task["files"]))
                marks["hook's bytes"].append(len(told.encode()))
    for name, values in sorted(marks.items()):
        print(f"{name:36} {mean(values):.3f}")
    print(f"{'seconds to import all':36} {seconds:.1f}")


def commands_without_set_up(records: list[dict[str, Any]]) -> Iterator[str]:
    commands = {}
    for record in records:
        content = record.get("message", {}).get("content", [])
        for block in content if isinstance(content, list) else []:
            if block["type"] == "tool_use" and block["name"] == "Bash":
                commands[block["id"]] = block["input"].get("command", "")
            elif block.get("is_error") and block.get("tool_use_id") in commands:
                # Python prints a traceback as it starts on that machine, and then goes on.
                output = re.sub(r"(?s)Error processing line.*?ignored", "", str(block["content"]))
                if SET_UP_ERROR.search(output):
                    yield commands[block["tool_use_id"]]


def warned(foreword: Path) -> None:
    failing = 0
    told = 0
    for sessions in sessions_by_project().values():
        with scratch_project(foreword) as project:
            for session in sessions:
                commands = list(commands_without_set_up(session.records(project.root)))
                window = str(uuid.uuid4())
                warnings = [
                    project.event(
                        "PreToolUse", window, tool_name="Bash", tool_input={"command": command}
                    )
                    for command in commands
                ]
                failing += bool(commands)
                told += any(warnings)
                import_sessions(project, [session])
    print(f"a command fails for want of set-up in {failing} sessions; a rule warns in {told}")


def learnt(foreword: Path) -> None:
    for name, sessions in sessions_by_project().items():
        with scratch_project(foreword) as project:
            issue_of, _ = import_sessions(project, sessions)
            fixes = project.run("memory", "list", "--kind", "fix", "--limit", "1000", "--json")
            for fix in json.loads(fixes)["results"]:
                print(json.dumps({"fix": fix["text"], "issue": issue_of[fix["session"]]}))
            for rule in json.loads(project.run("memory", "rules", "--json"))["rules"]:
                issues = [issue_of[evidence["session"]] for evidence in rule["evidence"]]
                print(json.dumps({"rule": rule["text"], "project": name, "issues": issues}))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--foreword", type=Path, default=Path("target/release/foreword"))
    modes = parser.add_subparsers(dest="mode", required=True)
    modes.add_parser("related").add_argument("links", type=Path, metavar="LINKS")
    modes.add_parser("warned")
    modes.add_parser("learnt")
    args = parser.parse_args()

    foreword = args.foreword.resolve()
    if args.mode == "related":
        related(foreword, args.links)
    elif args.mode == "warned":
        warned(foreword)
    else:
        learnt(foreword)


if __name__ == "__main__":
    main()
