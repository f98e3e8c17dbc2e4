"""One plain sentence for each thing that happens: what, and why."""

from collections.abc import Sequence
from functools import cache

from pipeline_sim.core.phrases import MOST_LISTED, how_many, listed
from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import letter
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.events import Event, Item, Wait
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.narration.endings import Endings
from pipeline_sim.libraries.queues.narration.naming import Naming


class Narrator:
    """Call `say` with each event in turn."""

    def __init__(self, trace: Trace, records: Records) -> None:
        self.scenario = trace.scenario
        self.records = records
        self._naming = Naming(trace.scenario, records)
        self._who = cache(self._naming.thread)
        self._endings = Endings(trace, self._naming)
        self.fetches = 0  # finished so far
        self._taken = 0
        self._held: dict[str, Item] = {}

    def opening(self) -> str:
        if self.scenario.schedule == "manual":
            return t("You are the scheduler: choose which thread moves next.")
        if not self.scenario.reads_files:
            return t(
                "{records} lie in memory, and both queues are empty. Press Play.", records=how_many(self.scenario.total)
            )
        return t(
            "The files hold {records}, and both queues are empty. Press Play.", records=how_many(self.scenario.total)
        )

    def listing(self, run: Sequence[Event]) -> str:
        """Sum up a stretch of the producer's work."""
        epochs = [event for event in run if isinstance(event, events.EpochListed)]
        count = sum(len(event.items) for event in run if isinstance(event, events.Enqueued))
        order = listed([letter(n) if self.scenario.reads_files else str(n) for n in epochs[0].order[: MOST_LISTED + 1]])
        if count == 1:
            entries = t("1 name") if self.scenario.reads_files else t("1 index")
        else:
            entries = (
                t("{count} names", count=count) if self.scenario.reads_files else t("{count} indices", count=count)
            )
        words = {"order": order or "–", "first": epochs[0].epoch + 1, "last": epochs[-1].epoch + 1, "count": entries}
        if self.scenario.shuffle:
            start = t("The producer shuffles its list for epoch {first} into the order {order}", **words)
        else:
            start = t("The producer keeps its list for epoch {first} in the order {order}", **words)
        if len(epochs) > 1:
            start = t("{start}. It does the same up to epoch {last}", start=start, **words)
        if isinstance(run[-1], events.Waits):
            return t(
                "{start}. After {count}, {queue} is full, so it waits.",
                start=start,
                queue=self._naming.queue("filenames"),
                **words,
            )
        return t("{start}. It puts {count} into {queue}.", start=start, queue=self._naming.queue("filenames"), **words)

    def say(self, event: Event) -> str:
        """Return an event's sentence, or "" if it needs none."""
        who = self._who(event.thread)
        match event:
            case events.RunnersStarted() if self.scenario.schedule != "manual":
                return t("start_queue_runners starts the threads that fill the queues in the background.")
            case events.Dequeued(queue="filenames"):
                return self._took_name(who, event)
            case events.Read(record=record):
                self._held[event.thread] = record
                name = self.records.names[self.records.locate(record.number)[0]]
                return t(
                    "{who} reads {record} from {file}.", who=who, record=self.records.phrase(record.number), file=name
                )
            case events.FileFinished(file=file):
                name = self.records.names[file.number]
                return t(
                    "{who} tries to read another record, finds that {file} has no more, and closes it.",
                    who=who,
                    file=name,
                )
            case events.Enqueued(queue="examples"):
                return self._enqueued(who, event)
            case events.Waits():
                return self._waits(who, event)
            case (
                events.Asked(queue="examples") | events.Dequeued() | events.Served(queue="examples") | events.GaveBack()
            ):
                return self._batch(event)
        return self._endings.ending(who, event)

    def _took_name(self, who: str, event: events.Dequeued) -> str:
        number, epoch = event.item
        if self.scenario.reads_files:
            name = self.records.names[number]
            return t(
                "{who} needs a file, so it takes the next name and opens {file}, for epoch {epoch}.",
                who=who,
                file=name,
                epoch=epoch + 1,
            )
        self._held[event.thread] = event.item
        return t(
            "{who} takes index {index} and picks that row: {record}.",
            who=who,
            index=number,
            record=self.records.phrase(number),
        )

    def _enqueued(self, who: str, event: events.Enqueued) -> str:
        words = {"who": who, "record": self.records.phrase(event.items[0].number), "size": event.size}
        if event.waited:
            return t("There is room again. {who} puts {record} into the example queue.", **words)
        return t("{who} puts {record} into the example queue, which now holds {size}.", **words)

    def _waits(self, who: str, event: events.Waits) -> str:
        scenario = self.scenario
        match event.why:
            case Wait.FULL if event.queue == "examples":
                words = {
                    "who": who,
                    "record": self.records.phrase(self._held[event.thread].number),
                    "capacity": scenario.capacity,
                }
                return t(
                    "{who} holds {record}, but the example queue is full (capacity {capacity}), so it waits.", **words
                )
            case Wait.LEVEL:
                return t(
                    "The trainer needs {missing} more for its batch, but it may not take the queue below "
                    "min_after_dequeue ({level}), so it waits.",
                    missing=scenario.batch_size - self._taken,
                    level=scenario.min_after_dequeue,
                )
            case Wait.EMPTY:
                return t("{who} waits, because {queue} is empty.", who=who, queue=self._naming.queue(event.queue))
            case Wait.READER:
                return t("{who} waits for its turn: the reader serves one thread at a time.", who=who)
            case Wait.SPINNING:
                return t(
                    "{who} finds no record to read. The epochs never end, so it will keep looking for ever.", who=who
                )
        return ""

    def _batch(self, event: Event) -> str:
        match event:
            case events.Asked(count=count):
                self._taken = 0
                return t(
                    "The trainer wants a batch. It calls sess.run, which asks the example queue for {records}.",
                    records=how_many(count),
                )
            case events.Dequeued(item=item, pool=pool):
                self._taken += 1
                if not self.scenario.shuffles_records:
                    return t(
                        "The trainer takes {record}, the oldest in the queue.", record=self.records.phrase(item.number)
                    )
                if pool == 1:
                    return t(
                        "The trainer takes {record}, the only one in the queue.",
                        record=self.records.phrase(item.number),
                    )
                return t(
                    "The trainer draws {record} at random from the {pool} in the queue.",
                    record=self.records.phrase(item.number),
                    pool=pool,
                )
            case events.GaveBack(items=items):
                return t(
                    "No more records will come, so the batch can't be filled. The queue takes back the {records} drawn "
                    "so far.",
                    records=how_many(len(items)),
                )
            case events.Served(items=items):
                self.fetches += 1
                return self._delivered(items)
        return ""

    def _delivered(self, items: Sequence[Item]) -> str:
        step, second = divmod(self.fetches - 1, self.scenario.fetches)
        words = {"number": step + 1, "tags": listed([self.records.tag(item.number) for item in items])}
        if self.scenario.fetch == "extra" and not second:
            return t("The extra sess.run returns {tags}, which the model will never see.", **words)
        if self.scenario.fetch == "separate" and second:
            return t(
                "The second sess.run takes new records, {tags}. The images of batch {number} get their labels, which "
                "are wrong.",
                **words,
            )
        if self.scenario.fetch == "separate":
            return t(
                "The first sess.run returns the images of batch {number} ({tags}), and drops their labels.", **words
            )
        if len(items) < self.scenario.batch_size:
            return t(
                "sess.run returns batch {number}: {tags}. It is not full, but allow_smaller_final_batch lets it "
                "through.",
                **words,
            )
        return t("sess.run returns batch {number}: {tags}.", **words)
