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

    def wire(self) -> dict[str, Any]:
        fields = {
            it: getattr(self.memory, it) for it in ("id", "text", "kind", "session", "author")
        }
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
            return [it for it in self._items if is_chosen(it)]

    def remove(self, items: Sequence[Pending]) -> None:
        gone = set(items)
        with self._lock:
            self._items = [it for it in self._items if it not in gone]


def count_turns(items: Sequence[Pending]) -> int:
    return len({it.turn for it in items})


def batches(items: Sequence[Pending]) -> Iterator[list[Pending]]:
    """Each fits in one request, which has one audience. The order is kept."""
    batch: list[Pending] = []
    total = 0
    for item in items:
        size = len(json.dumps(item.wire()))
        is_full = len(batch) == BATCH_MEMORIES or total + size > BATCH_BYTES
        if batch and (
            is_full or (item.end_user, item.shared) != (batch[0].end_user, batch[0].shared)
        ):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
