"""What a crowd does to one server. Each case returns its figures by name, for benchmarks/classroom.py to set out."""

import asyncio
import itertools
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urlencode

import psutil

from scripts.browsing import Server
from scripts.viewer import Viewer, viewer

Figures = dict[str, str]

LINK = "/?v=1&preset=two_readers&step=12"
LARGEST = "/?files=5900&num_epochs=1&batch_size=1&max_batches=5000&capacity=200&num_threads=16&schedule=random"
_LAB = "/shuffle?records=2000000&epochs=3&files=20000&classes=1000&a.readers=1024&b.buffer_size=2000000&seed={seed}"
LARGEST_OF_EACH = (
    "/layout?view=tfrecord&height=1024&width=1024&channels=4&encoding=png",
    "/feeding?records=50000&num_epochs=1&batch_size=1&num_threads=16&jitter_percent=50&stall_percent=1&seed={seed}",
    "/check?"
    + urlencode({"text": "import tensorflow as tf\nwhile True:\n    for x in tf.data.Dataset.range(9): pass"}),
    _LAB,
    f"{_LAB}&view=sweep",
    f"{_LAB}&view=training",
)
CLASS, WINDOW = 300, 10  # viewers, and the seconds within which all of them act
CROWD, STAY = 30, 3  # viewers of something heavy, and the seconds for which they wait
PATIENCE = 10  # seconds, after which a wait is reported as longer than that
SETTLING = 8  # seconds from the last viewer's leaving to the reading of memory

_seeds = itertools.count(1000)


class Gauge:
    """The server's memory and processor time."""

    def __init__(self, server: Server) -> None:
        self._process = psutil.Process(server.pid)
        self._peak = 0

    def memory(self) -> str:
        return f"{self._process.memory_info().rss / 2**20:,.0f} MB"

    def peak(self) -> str:
        return f"{self._peak / 2**20:,.0f} MB"

    def seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    async def watch(self) -> None:
        while True:
            self._peak = max(self._peak, self._process.memory_info().rss)
            await asyncio.sleep(0.02)

    async def idle_after(self, started: float) -> float:
        while (waited := time.monotonic() - started) < PATIENCE:
            before = self.seconds()
            await asyncio.sleep(0.5)
            if self.seconds() - before < 0.05:
                break
        return waited


@asynccontextmanager
async def gauged(server: Server) -> AsyncIterator[Gauge]:
    gauge = Gauge(server)
    watcher = asyncio.create_task(gauge.watch())
    try:
        yield gauge
    finally:
        watcher.cancel()


def seconds(value: float) -> str:
    return f"over {PATIENCE} s" if value >= PATIENCE else f"{value:.2f} s"


async def open_page(person: Viewer) -> float:
    taken = await person.run()
    if person.errors:
        raise RuntimeError(f"the page shows {person.errors}")
    return taken


async def change_seed(person: Viewer) -> float:
    """Ask for a run that nobody has asked for, so that no cache helps, and check that it is the one that comes."""
    seed = next(_seeds)
    taken = await person.edit("seed", str(seed))
    if person.errors or f"seed={seed}" not in person.query:
        raise RuntimeError(f"seed {seed} was not drawn: {person.errors}")
    return taken


@asynccontextmanager
async def bystander(server: Server) -> AsyncIterator[list[float]]:
    """Yield the waits of someone who keeps changing a light page's seed. The last is in when the block has ended."""
    waits: list[float] = []
    leaving = asyncio.Event()

    async def keep_changing() -> None:
        try:
            while not leaving.is_set():
                waits.append(await asyncio.wait_for(change_seed(person), PATIENCE))
                await asyncio.sleep(0.2)
        except TimeoutError:
            waits.append(PATIENCE)

    async with viewer(server, LINK) as person:
        await open_page(person)
        changing = asyncio.create_task(keep_changing())
        yield waits
        leaving.set()
        await changing


async def lecture(server: Server) -> Figures:
    """A class opens one link, and then everybody changes a setting."""
    chance = random.Random(1)

    async def arrive() -> tuple[Viewer, float]:
        await asyncio.sleep(chance.uniform(0, WINDOW))
        person = await room.enter_async_context(viewer(server, LINK))
        return person, await open_page(person)

    async def change(person: Viewer) -> float:
        await asyncio.sleep(chance.uniform(0, WINDOW))
        return await change_seed(person)

    def spread(times: list[float]) -> str:
        return f"{statistics.median(times):.2f} s, {statistics.quantiles(times, n=20)[-1]:.2f} s"

    async with gauged(server) as gauge, AsyncExitStack() as room:
        first, _ = await enter(server, room)
        alone = statistics.median([await change_seed(first) for _ in range(15)])
        arrivals = await asyncio.gather(*(arrive() for _ in range(CLASS)))
        spent = gauge.seconds()
        changes = await asyncio.gather(*(change(person) for person, _ in arrivals))
        spent = gauge.seconds() - spent
    return {
        "One viewer alone changes a setting": f"{alone * 1000:.0f} ms",
        f"{CLASS} open one link within {WINDOW} s: median, 95th percentile": spread([each for _, each in arrivals]),
        f"{CLASS} change a setting within {WINDOW} s: median, 95th percentile": spread(changes),
        "The processor's time for each change": f"{spent / CLASS * 1000:.0f} ms",
        "What a change sends": f"{first.received / 1000:.0f} kB",
        "Peak memory": gauge.peak(),
    }


async def enter(server: Server, room: AsyncExitStack, link: str = LINK) -> tuple[Viewer, float]:
    person = await room.enter_async_context(viewer(server, link))
    return person, await open_page(person)


async def _crowd(server: Server, link: str, stay: float) -> list[float]:
    """Return the seconds that those waited whose page was drawn in time. Each has a seed of their own."""

    async def look() -> float | None:
        async with viewer(server, f"{link}&seed={next(_seeds)}") as person:
            with suppress(TimeoutError):
                return await asyncio.wait_for(open_page(person), stay)
        return None

    return [taken for taken in await asyncio.gather(*(look() for _ in range(CROWD))) if taken is not None]


async def largest_run(server: Server) -> Figures:
    async with gauged(server) as gauge:
        async with bystander(server) as waits:
            await _crowd(server, LARGEST, STAY)
            left = time.monotonic()
        after = await gauge.idle_after(left)
    return {
        f"{CROWD} open the largest run and leave: the server works on for": seconds(after),
        "A bystander's longest wait": seconds(max(waits)),
        "Peak memory": gauge.peak(),
    }


async def every_page(server: Server) -> Figures:
    async def look(link: str) -> None:
        async with viewer(server, link.format(seed=next(_seeds))) as person:
            with suppress(TimeoutError):
                await asyncio.wait_for(open_page(person), 2 * STAY)

    async with AsyncExitStack() as room:
        for link in LARGEST_OF_EACH:
            await enter(server, room, link.partition("?")[0])
    async with gauged(server) as gauge, bystander(server) as waits:
        await asyncio.gather(*map(look, LARGEST_OF_EACH * (CROWD // len(LARGEST_OF_EACH))))
    return {
        f"{CROWD} open the other pages' largest views: a bystander's longest wait": seconds(max(waits)),
        "Peak memory": gauge.peak(),
    }


async def uploads(server: Server) -> Figures:
    content = bytes(3073 * 51_200)  # 150 MB of CIFAR records
    async with gauged(server) as gauge, AsyncExitStack() as room:
        people = [(await enter(server, room, "/?data=own"))[0] for _ in range(10)]
        before = gauge.memory()
        await asyncio.gather(*(person.upload({"data_batch.bin": content}) for person in people))
    await asyncio.sleep(SETTLING)
    busy = sum("busy" in " ".join(person.errors) for person in people)
    return {
        "Ten viewers upload 150 MB each, at once: told that the server is busy": str(busy),
        "Memory before, at the peak, and after they have left": f"{before}, {gauge.peak()}, {gauge.memory()}",
    }
