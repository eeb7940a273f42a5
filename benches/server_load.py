#!/usr/bin/env python3
"""Load two servers on one PostgreSQL, then kill them and the database while clients write.

All clients fill one dataset and share their sessions, so every recall searches all of it. Each
sends its next request as soon as it has an answer, so a latency includes the wait for a core.
The exit status is 1 if a write is lost or doubled, recall misses, or its p95 grows too much.
PostgreSQL comes from .ci/postgres, where POSTGRES_BUFFERS sets its cache (by default 128MB).
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import corpus
import peers
from servers import Caller, Postgres, Team, scratch_team

DATASET = "load"
BATCH = 25 * corpus.SESSION
MAX_GROWTH = 3
MIN_FOUND = 0.95
Job = TypeVar("Job")
Result = TypeVar("Result")
Request = tuple[str, bytes]


class Figures(NamedTuple):
    bulk: float
    single: float
    recalls: float
    p50: float
    p95: float
    found: float
    retries: int


def spread(
    callers: list[Caller], jobs: Sequence[Job], work: Callable[[Caller, Job], Result]
) -> tuple[list[Result], float]:
    """The results in no order, and the seconds that all took."""
    waiting = iter(jobs)
    reconnect(callers)
    started = time.perf_counter()
    with ThreadPoolExecutor(len(callers)) as pool:
        results = list(pool.map(lambda caller: [work(caller, it) for it in waiting], callers))
    return [it for part in results for it in part], time.perf_counter() - started


def reconnect(callers: list[Caller]) -> None:
    """Half go to each server, and none keeps a connection that may have idled out."""
    for number, caller in enumerate(callers):
        caller.close()
        caller.server = number


def request(numbers: range) -> Request:
    memories = [corpus.memory(it) for it in numbers]
    if [it["kind"] for it in memories] == ["note"]:
        return "remember", json.dumps({it: memories[0][it] for it in ("id", "text")}).encode()
    return "sync", json.dumps({"memories": memories, "shared": True}).encode()


def split(numbers: range, size: int) -> list[range]:
    return [numbers[at : at + size] for at in range(0, len(numbers), size)]


def write(callers: list[Caller], numbers: range, size: int) -> float:
    """Memories per second, with `size` in each request. One caller writes a whole session."""
    parts = split(numbers, max(size, corpus.SESSION))
    jobs = [[request(it) for it in split(part, size)] for part in parts]
    seconds = spread(callers, jobs, lambda caller, job: [caller.post(*it) for it in job])[1]
    return len(numbers) / seconds


def recall(callers: list[Caller], numbers: Sequence[int]) -> tuple[list[float], float, float]:
    """The latencies, the share whose source was in the top 10, and recalls per second."""

    def ask(caller: Caller, job: tuple[int, str]) -> tuple[float, bool]:
        started = time.perf_counter()
        results = caller.post("recall", {"query": job[1], "limit": 10})["results"]
        return time.perf_counter() - started, any(it["id"] == f"m{job[0]}" for it in results)

    answers, seconds = spread(callers, [(it, corpus.query(it)) for it in numbers], ask)
    found = statistics.mean(is_found for _, is_found in answers)
    return [latency for latency, _ in answers], found, len(answers) / seconds


def measure(callers: list[Caller], new: range, singles: int, queries: int) -> Figures:
    retries = sum(it.retries for it in callers)
    bulk, single = write(callers, new[:-singles], BATCH), write(callers, new[-singles:], 1)
    asked = random.Random(new.stop).choices(range(new.stop), k=queries + queries // 10 + 1)
    recall(callers, asked[queries:])
    latencies, found, rate = recall(callers, asked[:queries])
    cuts = statistics.quantiles(latencies, n=100, method="inclusive")
    retries = sum(it.retries for it in callers) - retries
    return Figures(bulk, single, rate, 1000 * cuts[49], 1000 * cuts[94], found, retries)


def disturb(team: Team, postgres: Postgres, callers: list[Caller], first: int, gap: int) -> range:
    """Writes on through the faults, which are `gap` requests apart. Gives what was acknowledged."""
    sessions, done = itertools.count(first, corpus.SESSION), threading.Event()
    acknowledged: list[range] = []

    def work(caller: Caller) -> None:
        try:
            while not done.is_set():
                start = next(sessions)
                for part in split(range(start, start + corpus.SESSION), random.choice((1, 5, 20))):
                    caller.post(*request(part))
                    acknowledged.append(part)
        finally:
            done.set()

    def go_on() -> None:
        goal = len(acknowledged) + gap
        while len(acknowledged) < goal and not done.wait(0.01):
            pass

    reconnect(callers)
    with ThreadPoolExecutor(len(callers)) as pool:
        running = [pool.submit(work, it) for it in callers]
        try:
            for server in team.servers:
                go_on()
                server.kill()
                go_on()
                server.start()
                go_on()
                postgres.run("crash")
                postgres.start()
            go_on()
        finally:
            done.set()
    for it in running:
        it.result()
    return range(first, first + sum(map(len, acknowledged)))


def audit(caller: Caller, stored: range) -> dict[str, int]:
    """Compares the export with every acknowledged write, the timed ones too."""
    ids, texts, intact = Counter[str](), Counter[int](), set[tuple[str, int]]()
    caller.close()
    for line in caller.open("GET", "export"):
        memory = json.loads(line)
        ids[memory["id"]] += 1
        texts[hash(memory["text"])] += 1
        intact.add((memory["id"], hash(memory["text"])))
    sent = [(f"m{it}", hash(corpus.text(it))) for it in stored]
    expected = Counter(text for _, text in sent)
    return {
        "Lost": sum(it not in intact for it in sent),
        "Doubled": sum(ids[id] > 1 or texts[text] > expected[text] for id, text in sent),
    }


def check_faults(
    team: Team, postgres: Postgres, callers: list[Caller], first: int, gap: int
) -> bool:
    retries = sum(it.retries for it in callers)
    written = disturb(team, postgres, callers, first, gap)
    retries = sum(it.retries for it in callers) - retries
    # The export would not show a write whose words never reached the index.
    found = recall(callers, random.Random(0).sample(written, min(gap, len(written))))[1]
    faults = audit(callers[0], range(written.stop))
    counts = {"Written meanwhile": len(written), "Retries": retries, "Checked": written.stop}
    counts |= faults
    rows = [[*counts, "Source found"], [*(f"{it:,}" for it in counts.values()), f"{found:.3f}"]]
    peers.print_table("Each server killed once, and the database crashed twice:", rows)
    if not retries:
        print("No client met a fault, so this proves nothing; raise --gap.", file=sys.stderr)
    return retries > 0 and found >= MIN_FOUND and not any(faults.values())


def report(figures: dict[int, Figures], clients: int) -> bool:
    rows = [["Memories", f"Writes/s, {BATCH} a request", "Writes/s, singly", "Recalls/s"]]
    rows[0] += ["p50 ms", "p95 ms", "p95 growth", "Source found", "Retries"]
    base = figures[min(figures)].p95
    for size, it in figures.items():
        whole = [
            f"{figure:,.0f}" for figure in (size, it.bulk, it.single, it.recalls, it.p50, it.p95)
        ]
        rows.append([*whole, f"{it.p95 / base:.2f}", f"{it.found:.3f}", str(it.retries)])
    peers.print_table(f"Two servers and {clients} clients on {os.cpu_count()} cores:", rows)
    return all(it.p95 <= MAX_GROWTH * base and it.found >= MIN_FOUND for it in figures.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foreword", type=Path, help="default: build a release binary")
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[100_000, 1_000_000], help="none: time nothing"
    )
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--singles", type=int, default=2000, help="single writes at each size")
    parser.add_argument("--queries", type=int, default=2000, help="recalls at each size")
    parser.add_argument(
        "--gap", type=int, default=500, help="requests between faults; 0: no faults"
    )
    args = parser.parse_args()
    steps = [range(*it) for it in itertools.pairwise([0, *args.sizes])]
    if min(args.clients, args.singles, args.queries) < 2 or not (steps or args.gap > 0):
        parser.error("give 2 or more clients, singles and queries, and a size or a gap")
    if any(len(it) <= args.singles for it in steps):
        parser.error("each size must exceed the one before by more than --singles")
    is_good = True
    with scratch_team((args.foreword or peers.build()).resolve(), on_postgres=True) as team:
        keys = [team.key(f"user{it}", DATASET) for it in range(args.clients)]
        callers = [Caller(team, key, DATASET) for key in keys]
        for _ in range(2):
            team.serve()
        figures = {}
        for step in steps:
            figures[step.stop] = measure(callers, step, args.singles, args.queries)
            print(f"{step.stop:,}: {figures[step.stop]}", file=sys.stderr)
        if figures:
            is_good &= report(figures, args.clients)
        if args.gap > 0 and team.postgres:
            is_good &= check_faults(team, team.postgres, callers, max([0, *args.sizes]), args.gap)
    raise SystemExit(not is_good)


if __name__ == "__main__":
    main()
