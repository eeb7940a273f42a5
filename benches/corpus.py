"""Invented memories with the word frequencies of prose. A memory's number is its only seed."""

from __future__ import annotations

import itertools
import random
from datetime import UTC, datetime, timedelta
from typing import Any

# How many memories in a row share a session.
SESSION_LENGTH = 20
KINDS = ("prompt", "answer", "prompt", "answer", "note")
START = datetime(2025, 1, 1, tzinfo=UTC)
# As in English, the commonest words are function words. The next one is in 7% of the memories.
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
    rng = random.Random(number)
    while True:
        words = rng.choices(WORDS, cum_weights=ZIPF, k=rng.randint(10, 40))
        if len(content_words(words)) >= 4:
            return " ".join(words)


def content_words(words: list[str]) -> list[str]:
    """The invented words, commonest first."""
    first = FUNCTION_WORDS.count(" ") + 1
    return sorted({word for word in words if RANKS[word] >= first}, key=RANKS.__getitem__)


def memory(number: int) -> dict[str, Any]:
    kind = KINDS[number % len(KINDS)]
    time = START + timedelta(seconds=30 * number)
    session = "" if kind == "note" else f"s{number // SESSION_LENGTH}"
    fields = {"kind": kind, "session": session, "time": time.isoformat()}
    return {"id": f"m{number}", "text": text(number), **fields}


def query(number: int) -> str:
    """A memory's commonest and rarest invented words, and two others of its own."""
    commonest, *others, rarest = content_words(text(number).split())
    return " ".join([commonest, *random.Random(number).sample(others, 2), rarest])
