"""Memories and turns, and the server's limits on them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from ._errors import Invalid

Kind = Literal["note", "prompt", "answer", "tool", "fix", "term"]
MAX_TEXT_BYTES = 1 << 20
MAX_NAME_BYTES = 200
MAX_TURNS = 100


@dataclass(frozen=True)
class Memory:
    id: str
    text: str
    kind: Kind
    time: datetime
    session: str = ""
    author: str = ""
    user: str = ""
    """Whose key stored it."""
    tags: tuple[str, ...] = ()
    pinned: bool = False
    score: float | None = None


@dataclass(frozen=True)
class Turn:
    prompt: str
    answer: str
    time: datetime


def read_memory(wire: dict[str, Any]) -> Memory:
    plain = ("id", "text", "kind", "session", "author", "user", "pinned", "score")
    return Memory(
        time=datetime.fromisoformat(wire["time"]),
        tags=tuple(wire.get("tags", ())),
        **{field: wire[field] for field in plain if field in wire},
    )


def pair(memories: Iterable[Memory]) -> list[Turn]:
    """Takes prompts and answers, oldest first. A half that was blank or forgotten stays empty."""
    turns: list[Turn] = []
    for memory in memories:
        if memory.kind == "prompt":
            turns.append(Turn(memory.text, "", memory.time))
        elif turns and not turns[-1].answer:
            turns[-1] = Turn(turns[-1].prompt, memory.text, turns[-1].time)
        else:
            turns.append(Turn("", memory.text, memory.time))
    return turns


def fit(text: str) -> str:
    """The part of a text that the server accepts."""
    return text.encode(errors="replace")[:MAX_TEXT_BYTES].decode(errors="ignore")


def check_names(**names: str | None) -> None:
    """A bad name in a buffered turn would make every later sync fail."""
    for field, name in names.items():
        if name is not None and (
            re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", name)
            or not 1 <= len(name.encode()) <= MAX_NAME_BYTES
        ):
            raise Invalid(f"`{field}` needs 1 to {MAX_NAME_BYTES} bytes, and no control character")


def check_count(field: str, count: int, least: int, most: int) -> None:
    if not least <= count <= most:
        raise Invalid(f"`{field}` must be from {least} to {most}")


class Omitted(str):
    """The default of `end_user`, so that a None from a failed look-up can be refused."""


OMITTED = Omitted()


def read_end_user(end_user: str, default: str | None = None) -> str | None:
    if isinstance(end_user, Omitted):
        return default
    if not isinstance(end_user, str) or not end_user.strip():
        raise Invalid(f"`end_user` is {end_user!r}; give the user's id as text, or leave it out")
    check_names(end_user=end_user)
    return end_user
