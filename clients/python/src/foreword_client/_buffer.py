"""Turns that the server has not acknowledged yet."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ._records import Memory

# A server with a model embeds this many before it answers, so they can be recalled at once.
BATCH_MEMORIES = 100
BATCH_BYTES = 4 << 20


@dataclass(frozen=True, eq=False)
class Pending:
    memory: Memory
    turn: str
    end_user: str | None
    shared: bool
    source: object
    """The wrapper that recorded it, whose `promote_every` it obeys."""

    def has_audience_of(self, other: Pending) -> bool:
        return self.end_user == other.end_user and self.shared == other.shared

    def wire(self) -> dict[str, Any]:
        """The memory as the server takes it."""
        names = ("id", "text", "kind", "session", "author")
        fields = {name: getattr(self.memory, name) for name in names}
        return {**fields, "time": self.memory.time.isoformat()}


class Buffer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._items: list[Pending] = []

    def add(self, items: Sequence[Pending]) -> None:
        with self._lock:
            self._items += items

    def select(self, is_chosen: Callable[[Pending], bool]) -> list[Pending]:
        with self._lock:
            return [item for item in self._items if is_chosen(item)]

    def remove(self, items: Sequence[Pending]) -> None:
        gone = set(items)
        with self._lock:
            self._items = [item for item in self._items if item not in gone]


def count_turns(items: Sequence[Pending]) -> int:
    return len({item.turn for item in items})


def batches(items: Sequence[Pending]) -> Iterator[list[Pending]]:
    """Each fits in one request, which has one audience. The order is kept."""
    batch: list[Pending] = []
    total = 0
    for item in items:
        size = len(json.dumps(item.wire()))
        is_full = len(batch) == BATCH_MEMORIES or total + size > BATCH_BYTES
        if batch and (is_full or not item.has_audience_of(batch[0])):
            yield batch
            batch = []
            total = 0
        batch.append(item)
        total += size
    if batch:
        yield batch
