"""A trace as steps for the player: tokens that move between places, facts that change, and a sentence."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events
from pipeline_sim.engine.queues.events import COORDINATOR, PRODUCER, TRAINER, Event, Item, Wait
from pipeline_sim.story.queues.narration import Narrator
from pipeline_sim.story.records import Records
from pipeline_sim.words import t

Token = tuple[Literal["name", "record"], int, int]  # its kind, then the item's number and epoch
END = -1
GONE = ""


@dataclass
class Step:
    say: str
    thread: str = ""
    line: str = ""  # the part of the program to light
    notable: bool = False  # worth a longer look when playing
    moves: list[tuple[int, str, int]] = field(default_factory=list)  # token, place, index there
    facts: dict[str, Any] = field(default_factory=dict)


class Steps:
    """Places are "filenames", "examples", "open:THREAD", "hand:THREAD" and "fetch:NUMBER"."""

    def __init__(self, trace: Trace, dataset: Records) -> None:
        self._scenario = trace.scenario
        self._dataset = dataset
        self._narrator = Narrator(trace, dataset)
        self._listing: list[Event] = []
        self._counts = {"produced": 0, "completed": 0}
        self._trainer_has_waited = False
        self._cancelled: set[str] = set()
        self._states: dict[str, tuple[str, str]] = {}
        self.tokens: dict[Token, int] = {}
        self.steps = [Step(self._narrator.opening(), line="start")]
        self.deliveries: list[int] = []  # the steps at which a sess.run returns
        self._state(TRAINER, "ready", t("ready"))
        before: Event | None = None
        for event in trace.events:
            self._tell(event, before)
            self._show(event)
            before = event

    def _tell(self, event: Event, before: Event | None) -> None:
        """Start a step for an event, or fold it into the step before if it is dull on its own."""
        sentence = self._narrator.say(event)
        if event.thread == PRODUCER and not sentence and not isinstance(event, events.StopRequested):
            self._tell_listing(event)
            return
        if isinstance(event, events.Asked):
            self._trainer_has_waited &= event.thread != TRAINER
        if isinstance(event, events.Waits) and event.thread == TRAINER:
            repeated, self._trainer_has_waited = self._trainer_has_waited, True
            if repeated:
                return
        if not sentence or (isinstance(event, events.Ended) and self._needs_no_goodbye(event)):
            return
        self._listing = []
        routine = isinstance(event, events.Read | events.Enqueued | events.Dequeued | events.Asked)
        if isinstance(event, events.Closed) and isinstance(before, events.Ended) and before.thread == event.thread:
            self.steps[-1].say = sentence
        else:
            self.steps.append(Step(sentence, event.thread, self._line(event), notable=not routine))

    def _tell_listing(self, event: Event) -> None:
        by_hand = self._scenario.schedule == "manual"
        if isinstance(event, events.EpochListed) and (by_hand or not (self._listing or self._topping_up())):
            self.steps.append(Step("", PRODUCER, "producer", notable=True))
            self._listing = [event]
        elif self._listing:
            self._listing.append(event)
        if self._listing:
            self.steps[-1].say = self._narrator.listing(self._listing)

    def _topping_up(self) -> bool:
        """Say whether the producer only refills the place that the last step's name has left."""
        return self.steps[-1].thread != PRODUCER and any(place == "filenames" for _, place, _ in self.steps[-1].moves)

    def _needs_no_goodbye(self, event: events.Ended) -> bool:
        return event.thread in self._cancelled and self._scenario.schedule != "manual"

    def _line(self, event: Event) -> str:
        second = self._scenario.fetches == 2 and (self._narrator.fetches - isinstance(event, events.Served)) % 2
        match event:
            case events.RunnersStarted():
                return "start"
            case events.LeftLoop(why=why):
                return {"max_batches": "loop", "OutOfRangeError": "except", "should_stop": "should_stop"}[why]
            case events.StopRequested():
                return "stop"
            case events.Joined() | events.Exited():
                return "join"
        if event.thread == TRAINER:
            return "second fetch" if second else "fetch"
        if event.thread == COORDINATOR:
            return "start"
        if event.thread == PRODUCER:
            return "producer"
        return "batching" if getattr(event, "queue", None) == "examples" or isinstance(event, events.Ended) else "read"

    def _show(self, event: Event) -> None:
        facts, thread = self.steps[-1].facts, event.thread
        match event:
            case events.RunnersStarted():
                for name in (PRODUCER, *(str(number + 1) for number in range(self._scenario.threads))):
                    self._state(name, "ready", t("ready"))
            case events.EpochListed(epoch=epoch):
                facts["epoch"] = epoch + 1
                self._state(thread, "ready", t("ready"))
            case events.Enqueued(queue=queue, items=items):
                for item in items:
                    self._move("name" if queue == "filenames" else "record", item, queue)
                self._state(thread, "ready", t("ready"))
            case events.Dequeued(queue="filenames"):
                self._open(thread, event.item)
            case events.Read(record=record):
                self._count("produced")
                self._pick_up(thread, record)
            case events.FileFinished(file=file):
                self._count("completed")
                self._move("name", file, GONE)
                self._state(thread, "ready", t("ready"))
            case events.Waits(why=why):
                self._state(thread, why.value, _reason(why))
            case events.Closed(queue=queue):
                facts[f"closed:{queue}"] = True
            case events.Refused(queue=queue, dropped=dropped) if thread != TRAINER:
                if dropped:
                    self._cancelled.add(thread)
                for item in dropped if queue == "examples" else ():
                    self._move("record", item, GONE)
                self._state(thread, "ready", t("ready"))
            case events.Failed(failure=failure):
                self._state(thread, "failed", failure.raised)
            case events.Ended():
                self._state(thread, "done", t("ended"))
            case events.StopRequested():
                facts["should_stop"] = True
            case _ if thread == TRAINER:
                self._show_trainer(event)

    def _show_trainer(self, event: Event) -> None:
        fetches = self._narrator.fetches
        match event:
            case events.Asked():
                self.steps[-1].facts["fetching"] = fetches
                self._state(TRAINER, "ready", t("in sess.run"))
            case events.Dequeued(item=item, position=position, filler=filler):
                self._move("record", item, f"fetch:{fetches}")
                if filler:
                    self._move("record", filler, "examples", position)
                self._state(TRAINER, "ready", t("in sess.run"))
            case events.GaveBack(items=items, to_front=to_front):
                for item in items:
                    self._move("record", item, "examples", 0 if to_front else END)
            case events.Served():
                self.steps[-1].facts |= {"fetching": None, "fetched": fetches}
                self.deliveries.append(len(self.steps) - 1)
                self._state(TRAINER, "ready", t("training"))
            case events.Refused(failure=failure):
                self.steps[-1].facts |= {"fetching": None, "left_over": True}
                self._state(TRAINER, "ready", failure.raised)
            case events.LeftLoop() if self._scenario.coordinator and self._scenario.join:
                self._state(TRAINER, "join", t("waits in coord.join"))
            case events.Joined(failure=failure) if failure:
                self._state(TRAINER, "failed", failure.raised)
            case events.Joined() | events.Exited():
                self._state(TRAINER, "done", t("ended"))
            case events.Hung():
                self._state(TRAINER, "failed", t("waits for ever"))

    def _open(self, thread: str, name: Item) -> None:
        if self._scenario.reads_files:
            self._move("name", name, f"open:{thread if self._scenario.joins else 1}")
            self.steps[-1].facts[f"read:{name.number}"] = 0
            self._state(thread, "ready", t("ready"))
        else:
            self._move("name", name, GONE)
            self._pick_up(thread, name)

    def _pick_up(self, thread: str, record: Item) -> None:
        file, index = self._dataset.locate(record.number)
        self.steps[-1].facts[f"read:{file}"] = index + 1
        self._move("record", record, f"hand:{thread}")
        self._state(thread, "ready", t("holds a record"))

    def _move(self, kind: Literal["name", "record"], item: Item, place: str, index: int = END) -> None:
        token = self.tokens.setdefault((kind, *item), len(self.tokens))
        self.steps[-1].moves.append((token, place, index))

    def _count(self, counter: str) -> None:
        self._counts[counter] += 1
        self.steps[-1].facts[counter] = self._counts[counter]

    def _state(self, thread: str, state: str, words: str) -> None:
        if self._states.get(thread) != (state, words):
            self._states[thread] = self.steps[-1].facts[f"thread:{thread}"] = (str(state), words)


def _reason(why: Wait) -> str:
    return {
        Wait.FULL: t("waits: queue full"),
        Wait.EMPTY: t("waits: queue empty"),
        Wait.LEVEL: t("waits at min_after_dequeue"),
        Wait.READER: t("waits: reader in use"),
        Wait.SPINNING: t("spins for ever"),
    }[why]
