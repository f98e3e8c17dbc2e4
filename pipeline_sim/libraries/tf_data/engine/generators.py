"""One generator for each op. None does anything until it is asked, and each asks its input only when it must."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from pipeline_sim.core.threads import Thread, Work
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.elements import Element, Name, Pair, Stack, copy_of, leaves, shape
from pipeline_sim.libraries.tf_data.engine.events import EventKind

Elements = Iterator[Element]
Tell = Callable[[EventKind, Element | None], None]
RandomWords = Iterator[int]

MOST_PASSES_IN_BUFFER = 3


@dataclass
class UnequalShapes(Exception):
    """batch was given batches of different sizes. TensorFlow raises InvalidArgumentError."""

    first: tuple[int, ...]
    place: int
    other: tuple[int, ...]


def interleave(op: ops.Interleave, names: Elements, read: Callable[[Element], Elements], tell: Tell) -> Elements:
    slots: deque[tuple[Element, Elements] | None] = deque()
    unused = op.cycle_length
    while unused or slots:
        slot, unused = (None, unused - 1) if unused else (slots.popleft(), 0)
        if slot is None:
            if not (name := next(names, None)):
                unused = 0
                continue
            slot = name, read(name)
        given = 0
        for record in islice(slot[1], op.block_length):
            given += 1
            yield record
        if given < op.block_length:  # so a file that ends with a block costs one more turn
            tell(EventKind.FILE_ENDED, slot[0])
        slots.append(slot if given == op.block_length else None)


def _draw(buffer: deque[Element], words: RandomWords) -> Element:
    """Take any element out. The oldest moves into its place."""
    place = next(words) % len(buffer)
    buffer[0], buffer[place] = buffer[place], buffer[0]
    return buffer.popleft()


def shuffle(op: ops.Shuffle, open_input: Callable[[], Elements], words: RandomWords) -> Elements:
    source = open_input()
    buffer: deque[Element] = deque()
    while True:
        buffer.extend(islice(source, op.buffer_size - len(buffer)))
        if not buffer:
            return
        yield _draw(buffer, words)


def shuffle_and_repeat(
    op: ops.Shuffle,
    times: int | None,
    open_input: Callable[[], Elements],
    words: RandomWords,
    next_words: Callable[[], RandomWords],
    tell: Tell,
) -> Elements:
    """What TensorFlow makes of shuffle(...).repeat(...): the buffer fills ahead, but gives from its oldest pass."""
    passes: deque[deque[Element]] = deque()
    source: Elements | None = None
    begun = held = 0
    has_data = False
    while True:
        while held < op.buffer_size and (source or begun != times):
            if held and len(passes) > MOST_PASSES_IN_BUFFER:
                break
            if source is None:
                if begun:
                    tell(EventKind.AGAIN, None)
                source, begun = open_input(), begun + 1
                passes.append(deque())
            if element := next(source, None):
                passes[-1].append(element)
                held, has_data = held + 1, True
            elif has_data or times:
                source = None
            else:
                return
        if not held:
            return
        while not passes[0]:
            passes.popleft()
            words = next_words()
        held -= 1
        yield _draw(passes[0], words)


def repeat(times: int, source: Elements, open_input: Callable[[], Elements], tell: Tell) -> Elements:
    for done in range(1, times + 1):
        yield from source
        if done < times:
            tell(EventKind.AGAIN, None)
        source = open_input()  # even after the last pass, which uses up one of a shuffle's orders


def repeat_for_ever(source: Elements, open_input: Callable[[], Elements], tell: Tell) -> Elements:
    while first := next(source, None):  # an empty pass ends it
        yield first
        yield from source
        tell(EventKind.AGAIN, None)
        source = open_input()


def batch(op: ops.Batch, source: Elements, tell: Tell) -> Elements:
    while members := tuple(islice(source, op.batch_size)):
        if op.drop_remainder and len(members) < op.batch_size:
            tell(EventKind.DROPPED, Stack(members))
            return
        for place, member in enumerate(members):
            if shape(member) != shape(members[0]):
                tell(EventKind.FAILED, None)
                raise UnequalShapes(shape(members[0]), place, shape(member))
        yield Stack(members)


def unbatch(source: Elements) -> Elements:
    for element in source:
        assert isinstance(element, Stack)
        yield from element.members


def take(op: ops.Take, source: Elements) -> Elements:
    yield from islice(source, op.count)


def skip(op: ops.Skip, source: Elements, tell: Tell) -> Elements:
    for element in islice(source, op.count):
        tell(EventKind.DROPPED, element)
    yield from source


def shard(op: ops.Shard, source: Elements, tell: Tell) -> Elements:
    for place, element in enumerate(source):
        if place % op.num_shards == op.index:
            yield element
        else:
            tell(EventKind.DROPPED, element)


def fill_cache(source: Elements, length: float | None, keep: Callable[[list[Element]], None]) -> Elements:
    """A pass that is abandoned never reaches `keep`, so the next one starts afresh."""
    seen = []
    for element in source:
        seen.append(element)
        if len(seen) == length:
            keep(seen)
        yield copy_of(element)
    if len(seen) != length:
        keep(seen)


def replay_cache(cached: Iterator[Element], tell: Tell) -> Elements:
    for element in cached:
        tell(EventKind.REPLAYED, element)
        yield copy_of(element)


def zip_(pictures: Elements, labels: Elements) -> Elements:
    # TensorFlow asks both sides each time, even when the first has ended.
    while True:
        picture, label = next(pictures, None), next(labels, None)
        if not (picture and label):
            return
        yield Pair((picture, label))


def prefetch(size: int, key: str, source: Elements, background: list[Thread]) -> Elements:
    """A thread fills a bounded queue. It moves when someone waits for it, or when the trainer is busy."""
    ready: deque[Element | UnequalShapes] = deque()

    def fill() -> Work[None]:
        try:
            for element in source:
                ready.append(element)
                yield lambda: len(ready) < size
        except UnequalShapes as error:
            ready.append(error)  # it is raised only when its turn comes

    thread = Thread(key, fill())
    background.append(thread)
    try:
        while True:
            if not ready and not thread.done:
                thread.move()
            if not ready:
                return
            element = ready.popleft()
            if isinstance(element, UnequalShapes):
                raise element
            yield element
    finally:
        background.remove(thread)


def file_numbers(element: Element) -> list[int]:
    """interleave may be given a batch of names, whose files it reads as one."""
    return [leaf.number for leaf in leaves(element) if isinstance(leaf, Name)]
