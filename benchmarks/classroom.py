"""A class on one server, beside one viewer alone; and how long the largest runs hold up somebody else.

usage: python -m benchmarks.classroom
"""

import asyncio
import itertools
import random
import statistics
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack

import psutil

from scripts.browsing import Server, serving
from scripts.viewer import Viewer, viewer

LINK = "/?v=1&preset=two_readers&step=12"
VIEWERS = 100
WINDOW = 10  # seconds within which everyone arrives, and later makes each change
CHANGES = 3
REPEATS = 15
PAUSE = 0.1  # seconds between the changes of the viewer who is held up, and so the most that a stall is missed by
TIME_LIMIT = 400  # seconds for each server
MEMORY_LIMIT = 1000  # MB

_LAB = "/shuffle?records=2000000&epochs=3&files=20000&classes=1000&a.readers=1024&b.buffer_size=2000000"
LARGEST = {
    "Pipeline": "/?files=5900&num_epochs=1&batch_size=1&max_batches=5000&capacity=200&num_threads=16&schedule=random",
    "Bytes to picture": "/layout?view=tfrecord&height=1024&width=1024&channels=4&encoding=png",
    "Shuffle lab": _LAB,
    "Shuffle lab, sweep": f"{_LAB}&view=sweep",
    "Shuffle lab, advice": f"{_LAB}&view=advice",
    "Shuffle lab, training": f"{_LAB}&view=training",
    "Feeding": "/feeding?records=50000&num_epochs=1&batch_size=1&num_threads=16&jitter_percent=50&stall_percent=1",
}

_seeds = itertools.count(1000)


async def open_page(person: Viewer) -> float:
    seconds = await person.run()
    if person.errors:
        raise RuntimeError(f"the page shows {person.errors}")
    return seconds


async def change_seed(person: Viewer) -> float:
    """Ask for a run that nobody has asked for, so that no cache helps, and check that it is the one that comes."""
    seed = next(_seeds)
    seconds = await person.change("seed", double_value=seed)
    if person.errors or {each["name"]: each["value"] for each in person.stage["settings"]}["seed"] != str(seed):
        raise RuntimeError(f"seed {seed} was not drawn: {person.errors}")
    return seconds


async def alone(server: Server) -> tuple[float, float]:
    """Return the median seconds to open the link and to change a setting, with nobody else there."""
    opens, changes = [], []
    for _ in range(REPEATS):
        async with viewer(server, LINK) as person:
            opens.append(await open_page(person))
            changes.append(await change_seed(person))
    return statistics.median(opens), statistics.median(changes)


async def together(server: Server, window: float) -> tuple[list[float], list[float]]:
    """Return the seconds that each opening and each change took, for a class that stays connected throughout."""
    chance = random.Random(1)

    async def arrive() -> tuple[Viewer, float]:
        await asyncio.sleep(chance.uniform(0, window))
        person = await room.enter_async_context(viewer(server, LINK))
        return person, await open_page(person)

    async def change(person: Viewer) -> float:
        await asyncio.sleep(chance.uniform(0, window))
        return await change_seed(person)

    async with AsyncExitStack() as room:
        arrivals = await asyncio.gather(*(arrive() for _ in range(VIEWERS)))
        changes: list[float] = []
        for _ in range(CHANGES):
            changes += await asyncio.gather(*(change(person) for person, _ in arrivals))
    return [seconds for _, seconds in arrivals], changes


async def watch_memory(server: Server, samples: list[float]) -> None:
    process = psutil.Process(server.pid)
    while True:
        samples.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(0.05)


def processor_seconds(server: Server) -> float:
    times = psutil.Process(server.pid).cpu_times()
    return times.user + times.system


def row(what: str, single: float, times: Sequence[float]) -> str:
    p95 = statistics.quantiles(times, n=20)[-1]
    cells = [f"{seconds * 1000:,.0f} ms" for seconds in (single, statistics.median(times), p95)]
    return f"| {what} | {' | '.join(cells)} | {p95 / single:.1f}x |"


async def classroom(server: Server, memory: list[float]) -> None:
    open_alone, change_alone = await alone(server)
    print(f"| {VIEWERS} viewers | One viewer alone | Median | 95th percentile | 95th percentile / alone |")
    print("|---|---|---|---|---|")
    spent = processor_seconds(server)
    for window, when in (WINDOW, f"within {WINDOW} s"), (0, "all at once"):
        opens, changes = await together(server, window)
        print(row(f"Open the link {when}", open_alone, opens))
        print(row(f"Change a setting {when}", change_alone, changes))
    each = (processor_seconds(server) - spent) / (2 * VIEWERS * (1 + CHANGES))
    print(f"\nNo errors. A rerun took {each * 1000:.0f} ms of a core, and memory peaked at {max(memory):.0f} MB.\n")


async def stalls(server: Server, memory: list[float]) -> None:
    _, single = await alone(server)
    print("| Largest run | Takes | Another viewer's longest wait | That wait / alone | Server's peak memory |")
    print("|---|---|---|---|---|")
    async with viewer(server, LINK) as bystander:
        await open_page(bystander)
        for name, link in LARGEST.items():
            del memory[:-1]
            async with viewer(server, link) as heavy:
                large = asyncio.create_task(open_page(heavy))
                waits = []
                while not large.done():
                    waits.append(await change_seed(bystander))
                    await asyncio.sleep(PAUSE)
            wait = max(waits)
            print(f"| {name} | {large.result():.1f} s | {wait:.2f} s | {wait / single:.1f}x | {max(memory):.0f} MB |")


async def main() -> None:
    for part in classroom, stalls:
        memory: list[float] = []
        with serving() as server:
            watcher = asyncio.create_task(watch_memory(server, memory))
            await asyncio.wait_for(part(server, memory), TIME_LIMIT)
            watcher.cancel()
        if max(memory) > MEMORY_LIMIT:
            sys.exit(f"The server took more than {MEMORY_LIMIT} MB.")


if __name__ == "__main__":
    asyncio.run(main())
