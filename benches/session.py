"""A scratch repository and home in which the memory benchmarks play an agent."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Project:
    foreword: Path
    root: Path
    home: Path
    env: dict[str, str]

    def run(self, *words: str, stdin: str = "") -> str:
        command = [str(self.foreword), *words]
        return subprocess.check_output(command, cwd=self.root, env=self.env, input=stdin, text=True)

    def message(self, name: str, session: str, **fields: object) -> str:
        """The JSON of a hook event."""
        event = {"hook_event_name": name, "session_id": session, "cwd": str(self.root)}
        return json.dumps({**event, **fields})

    def event(self, name: str, session: str, **fields: object) -> str:
        """Sends an event, and returns the context that the hook adds."""
        answer = json.loads(self.run("hook", stdin=self.message(name, session, **fields)) or "{}")
        return str(answer.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def prompt(self, session: str, text: str) -> str:
        return self.event("UserPromptSubmit", session, prompt=text)

    def export(self) -> list[Any]:
        return [json.loads(line) for line in self.run("memory", "export").split("\n") if line]


@contextlib.contextmanager
def scratch_project(foreword: Path, homes: Path | None = None) -> Iterator[Project]:
    """A project whose home is a new folder in `homes`, or in the temporary folder.

    Its hook never indexes in the background, and after the first sync starts no other.
    """
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory(dir=homes) as home:
        subprocess.run(["git", "init", "-q", root], check=True)
        env = {"PATH": os.environ["PATH"], "FOREWORD_HOME": home}
        env |= {"FOREWORD_CODE_AUTOINDEX": "off", "FOREWORD_SYNC_COOLDOWN": "9999"}
        yield Project(foreword, Path(root), Path(home), env)
