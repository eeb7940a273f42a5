"""Invented memories with the word frequencies of prose. Each follows from its number alone."""

from __future__ import annotations

import itertools
import random
from datetime import UTC, datetime, timedelta
from typing import Any

SESSION = 20
KINDS = ("prompt", "answer", "prompt", "answer", "note")
START = datetime(2025, 1, 1, tzinfo=UTC)
# As in English, the first ranks say nothing. The commonest other word is in 7% of the memories.
FUNCTION_WORDS = (
    "the of and to a in is it that for on with as was be at by this are from or an not but we "
    "have if so which when"
)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
INVENTED = ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)]
WORDS = FUNCTION_WORDS.split() + random.Random(0).sample(INVENTED, 50_000)
RANKS = {word: rank for rank, word in enumerate(WORDS)}
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def text(number: int) -> str:
    chance = random.Random(number)
    while True:
        words = chance.choices(WORDS, cum_weights=ZIPF, k=chance.randint(10, 40))
        if len(telling(words)) >= 4:
            return " ".join(words)


def telling(words: list[str]) -> list[str]:
    """The invented words, commonest first."""
    first = FUNCTION_WORDS.count(" ") + 1
    return sorted({it for it in words if RANKS[it] >= first}, key=RANKS.__getitem__)


def memory(number: int) -> dict[str, Any]:
    kind, time = KINDS[number % len(KINDS)], START + timedelta(seconds=30 * number)
    session = "" if kind == "note" else f"s{number // SESSION}"
    fields = {"kind": kind, "session": session, "time": time.isoformat()}
    return {"id": f"m{number}", "text": text(number), **fields}


def query(number: int) -> str:
    """A memory's commonest and rarest invented words, and two others of its own."""
    commonest, *others, rarest = telling(text(number).split())
    return " ".join([commonest, *random.Random(number).sample(others, 2), rarest])
