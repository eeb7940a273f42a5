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
BATCH = 25 * corpus.SESSION_LENGTH
MAX_GROWTH = 3
MIN_FOUND = 0.95
Job = TypeVar("Job")
Result = TypeVar("Result")


class Request(NamedTuple):
    route: str
    body: bytes


class Recalls(NamedTuple):
    # In seconds.
    latencies: list[float]
    # The share of queries whose source memory was in the top 10.
    found: float
    per_second: float


class Figures(NamedTuple):
    """What was measured at one size of the dataset."""

    bulk_writes_per_second: float
    single_writes_per_second: float
    recalls_per_second: float
    p50_ms: float
    p95_ms: float
    found: float
    retries: int


def spread(
    callers: list[Caller], jobs: Sequence[Job], work: Callable[[Caller, Job], Result]
) -> tuple[list[Result], float]:
    """Shares the jobs among the callers. Returns the results, unordered, and the seconds taken."""
    waiting = iter(jobs)

    def take_jobs(caller: Caller) -> list[Result]:
        return [work(caller, job) for job in waiting]

    reconnect(callers)
    started = time.perf_counter()
    with ThreadPoolExecutor(len(callers)) as pool:
        parts = list(pool.map(take_jobs, callers))
    seconds = time.perf_counter() - started
    return [result for part in parts for result in part], seconds


def total_retries(callers: list[Caller]) -> int:
    return sum(caller.retries for caller in callers)


def reconnect(callers: list[Caller]) -> None:
    """Half go to each server, and none keeps a connection that may have idled out."""
    for number, caller in enumerate(callers):
        caller.close()
        caller.server = number


def request(numbers: range) -> Request:
    """The request that stores these memories: `remember` for a single note, or else `sync`."""
    memories = [corpus.memory(number) for number in numbers]
    if len(memories) == 1 and memories[0]["kind"] == "note":
        note = {"id": memories[0]["id"], "text": memories[0]["text"]}
        return Request("remember", json.dumps(note).encode())
    return Request("sync", json.dumps({"memories": memories, "shared": True}).encode())


def split(numbers: range, size: int) -> list[range]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


def write(callers: list[Caller], numbers: range, size: int) -> float:
    """Memories per second, with `size` in each request. One caller writes a whole session."""

    def send(caller: Caller, requests: list[Request]) -> None:
        for route, body in requests:
            caller.post(route, body)

    parts = split(numbers, max(size, corpus.SESSION_LENGTH))
    jobs = [[request(batch) for batch in split(part, size)] for part in parts]
    _, seconds = spread(callers, jobs, send)
    return len(numbers) / seconds


def recall(callers: list[Caller], numbers: Sequence[int]) -> Recalls:
    """Asks for each of these memories, with a query made of its words."""

    def ask(caller: Caller, job: tuple[int, str]) -> tuple[float, bool]:
        number, query = job
        started = time.perf_counter()
        results = caller.post("recall", {"query": query, "limit": 10})["results"]
        latency = time.perf_counter() - started
        return latency, any(result["id"] == f"m{number}" for result in results)

    answers, seconds = spread(callers, [(number, corpus.query(number)) for number in numbers], ask)
    found = statistics.mean(is_found for _, is_found in answers)
    return Recalls([latency for latency, _ in answers], found, len(answers) / seconds)


def measure(callers: list[Caller], new: range, singles: int, queries: int) -> Figures:
    """Writes the new memories, the last `singles` of them one by one, and then times recall."""
    retries_before = total_retries(callers)
    bulk = write(callers, new[:-singles], BATCH)
    single = write(callers, new[-singles:], 1)

    asked = random.Random(new.stop).choices(range(new.stop), k=queries + queries // 10 + 1)
    # The extra tenth warms the caches.
    recall(callers, asked[queries:])
    recalls = recall(callers, asked[:queries])
    percentiles = statistics.quantiles(recalls.latencies, n=100, method="inclusive")
    return Figures(
        bulk_writes_per_second=bulk,
        single_writes_per_second=single,
        recalls_per_second=recalls.per_second,
        p50_ms=1000 * percentiles[49],
        p95_ms=1000 * percentiles[94],
        found=recalls.found,
        retries=total_retries(callers) - retries_before,
    )


def write_through_faults(
    team: Team, postgres: Postgres, callers: list[Caller], first: int, gap: int
) -> range:
    """Kills each server and crashes the database, `gap` requests apart, while the callers write.

    Returns the numbers of the memories that were acknowledged.
    """
    sessions = itertools.count(first, corpus.SESSION_LENGTH)
    done = threading.Event()
    acknowledged: list[range] = []

    def work(caller: Caller) -> None:
        try:
            while not done.is_set():
                start = next(sessions)
                for part in split(
                    range(start, start + corpus.SESSION_LENGTH), random.choice((1, 5, 20))
                ):
                    caller.post(*request(part))
                    acknowledged.append(part)
        finally:
            done.set()

    def wait_for_gap() -> None:
        goal = len(acknowledged) + gap
        while len(acknowledged) < goal and not done.wait(0.01):
            pass

    reconnect(callers)
    with ThreadPoolExecutor(len(callers)) as pool:
        running = [pool.submit(work, caller) for caller in callers]
        try:
            for server in team.servers:
                wait_for_gap()
                server.kill()
                wait_for_gap()
                server.start()
                wait_for_gap()
                postgres.run("crash")
                postgres.start()
            wait_for_gap()
        finally:
            done.set()
    for future in running:
        future.result()
    return range(first, first + sum(map(len, acknowledged)))


def audit(caller: Caller, stored: range) -> dict[str, int]:
    """Compares the export with every acknowledged write, the timed ones too."""
    ids = Counter[str]()
    texts = Counter[int]()
    intact = set[tuple[str, int]]()
    caller.close()
    for line in caller.open("GET", "export"):
        memory = json.loads(line)
        ids[memory["id"]] += 1
        texts[hash(memory["text"])] += 1
        intact.add((memory["id"], hash(memory["text"])))
    sent = [(f"m{number}", hash(corpus.text(number))) for number in stored]
    expected = Counter(text for _, text in sent)
    return {
        "Lost": sum(memory not in intact for memory in sent),
        "Doubled": sum(
            ids[memory_id] > 1 or texts[text] > expected[text] for memory_id, text in sent
        ),
    }


def check_faults(
    team: Team, postgres: Postgres, callers: list[Caller], first: int, gap: int
) -> bool:
    retries_before = total_retries(callers)
    written = write_through_faults(team, postgres, callers, first, gap)
    retries = total_retries(callers) - retries_before
    # The export would not show a write whose words never reached the index.
    found = recall(callers, random.Random(0).sample(written, min(gap, len(written)))).found
    faults = audit(callers[0], range(written.stop))
    counts = {"Written meanwhile": len(written), "Retries": retries, "Checked": written.stop}
    counts |= faults
    rows = [
        [*counts, "Source found"],
        [*(f"{count:,}" for count in counts.values()), f"{found:.3f}"],
    ]
    peers.print_table("Each server killed once, and the database crashed twice:", rows)
    if not retries:
        print("No client met a fault, so this proves nothing; raise --gap.", file=sys.stderr)
    return retries > 0 and found >= MIN_FOUND and not any(faults.values())


def report(figures: dict[int, Figures], clients: int) -> bool:
    rows = [["Memories", f"Writes/s, {BATCH} a request", "Writes/s, singly", "Recalls/s"]]
    rows[0] += ["p50 ms", "p95 ms", "p95 growth", "Source found", "Retries"]
    base = figures[min(figures)].p95_ms
    for size, row in figures.items():
        whole_numbers = (
            size,
            row.bulk_writes_per_second,
            row.single_writes_per_second,
            row.recalls_per_second,
            row.p50_ms,
            row.p95_ms,
        )
        cells = [f"{figure:,.0f}" for figure in whole_numbers]
        rows.append([*cells, f"{row.p95_ms / base:.2f}", f"{row.found:.3f}", str(row.retries)])
    peers.print_table(f"Two servers and {clients} clients on {os.cpu_count()} cores:", rows)
    return all(
        row.p95_ms <= MAX_GROWTH * base and row.found >= MIN_FOUND for row in figures.values()
    )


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
    steps = [range(start, stop) for start, stop in itertools.pairwise([0, *args.sizes])]
    if min(args.clients, args.singles, args.queries) < 2 or not (steps or args.gap > 0):
        parser.error("give 2 or more clients, singles and queries, and a size or a gap")
    if any(len(step) <= args.singles for step in steps):
        parser.error("each size must exceed the one before by more than --singles")
    is_good = True
    with scratch_team((args.foreword or peers.build()).resolve(), on_postgres=True) as team:
        keys = [team.key(f"user{number}", DATASET) for number in range(args.clients)]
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
