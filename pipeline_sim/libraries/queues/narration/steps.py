"""A trace as steps for the player: tokens that move between places, facts that change, and a sentence."""

from dataclasses import replace

from pipeline_sim.core.payload import END, GONE, Row, Token
from pipeline_sim.core.records import Records
from pipeline_sim.core.script import Script, Tone
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, PRODUCER, TRAINER, Event, Item, Wait
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.narration.naming import actor
from pipeline_sim.libraries.queues.narration.sentences import Narrator

_ROUTINE = events.Read, events.Enqueued, events.Dequeued, events.Asked, events.FileFinished, events.RunnersStarted
_REASONS = {
    Wait.FULL: Text("waits: queue full"),
    Wait.EMPTY: Text("waits: queue empty"),
    Wait.LEVEL: Text("waits at min_after_dequeue"),
    Wait.READER: Text("waits: reader in use"),
    Wait.SPINNING: Text("searches for ever"),
}


class QueueSteps:
    """Places are "filenames", "examples", "open:THREAD", "hand:THREAD" and "fetch:NUMBER".

    Links hold step numbers, so what makes a step must never change.
    """

    def __init__(self, trace: Trace, records: Records) -> None:
        self._scenario = trace.scenario
        self._records = records
        self._narrator = Narrator(trace, records)
        self._listing: list[Event] = []
        self._counts = {"produced": 0, "completed": 0}
        self._trainer_has_waited = False
        self._cancelled: set[str] = set()
        self._blocked: set[str] = set()  # the threads that wait on the full example queue
        self._sharing: set[str] = set()  # the threads that have asked for the reader while another had it
        self._reading = ""  # the thread that has it
        self._running: set[str] = set()  # the background threads
        self._joining = False
        self._epoch = 0  # the latest that has reached the trainer
        self._feeders = [str(number + 1) for number in range(self._scenario.threads)]
        self.script = Script(self._narrator.opening(), line="start")
        self.steps = self.script.steps
        self.rows: list[Row] = []  # one for each sess.run
        self.deliveries: list[int] = []  # the steps at which a sess.run returns
        self.first_events = [-1]  # of each step
        self.refused_at = 0
        self.script.places |= {"examples": t("queued")} | {f"hand:{name}": t("read") for name in self._feeders}
        self._state(TRAINER, t("ready"))
        for name in (PRODUCER, *self._feeders):
            self._state(name, t("not started"), "idle")
        self._add_row()
        before: Event | None = None
        for number, event in enumerate(trace.events):
            self._tell(event, before)
            self.first_events += [number] * (len(self.steps) - len(self.first_events))
            self._show(event)
            self._show_blocked()
            self._show_sharing(event)
            self._show_joining(event)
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
        routine = isinstance(event, _ROUTINE)
        if isinstance(event, events.Closed) and isinstance(before, events.Ended) and before.thread == event.thread:
            self.steps[-1].say = sentence
        else:
            self.script.step(sentence, actor(event.thread), self._line(event), "dull" if routine else "notable")

    def _tell_listing(self, event: Event) -> None:
        by_hand = self._scenario.schedule == "manual"
        if isinstance(event, events.EpochListed) and (by_hand or not (self._listing or self._topping_up())):
            self.script.step("", actor(PRODUCER), "producer", "notable")
            self._listing = [event]
        elif self._listing:
            self._listing.append(event)
        if self._listing:
            self.steps[-1].say = self._narrator.listing(self._listing)

    def _topping_up(self) -> bool:
        """Say whether the producer only refills the place that the last step's name has left."""
        last = self.steps[-1]
        return last.actor != actor(PRODUCER) and any(place == "filenames" for _, place, _ in last.moves)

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
        script, thread = self.script, event.thread
        match event:
            case events.RunnersStarted():
                for name in (PRODUCER, *self._feeders):
                    self._state(name, t("ready"))
            case events.EpochListed():
                self._state(thread, t("ready"))
            case events.Enqueued(queue=queue, items=items):
                for item in items:
                    self._move(item, queue, is_name=queue == "filenames")
                self._state(thread, t("ready"))
            case events.Dequeued(queue="filenames"):
                self._open(thread, event.item)
            case events.Read(record=record):
                self._count("produced")
                self._pick_up(thread, record)
            case events.FileFinished(file=file):
                self._count("completed")
                self._move(file, GONE, is_name=True)
                self._state(thread, t("ready"))
            case events.Waits(why=why):
                self._state(thread, str(_REASONS[why]), "bad" if why is Wait.SPINNING else "wait")
                if why is Wait.FULL and thread != PRODUCER:
                    self._blocked.add(thread)
                if why is Wait.LEVEL:
                    script.fact("examples:level", "binding")
            case events.Closed(queue=queue):
                script.fact("station:example_queue" if queue == "examples" else "station:filename_queue", "closed")
                script.fact(f"note:{queue}", ("closed", t("closed")))
            case events.Refused(queue=queue, dropped=dropped) if thread != TRAINER:
                if dropped:
                    self._cancelled.add(thread)
                for item in dropped if queue == "examples" else ():
                    self._move(item, GONE)
                self._state(thread, t("ready"))
            case events.Failed(failure=failure):
                self._state(thread, failure.raised, "bad")
            case events.Ended():
                self._state(thread, t("ended"), "idle")
            case events.StopRequested():
                script.fact("note:should_stop", ("wait", "coord.should_stop(): True"))
            case _ if thread == TRAINER:
                self._show_trainer(event)

    def _show_trainer(self, event: Event) -> None:
        script = self.script
        match event:
            case events.Asked():
                if self._narrator.fetches == len(self.rows):
                    self._add_row()
                self._state(TRAINER, t("in sess.run"))
            case events.Dequeued(item=item, position=position, filler=filler):
                self._move(item, self.rows[-1].place)
                if filler:
                    self._move(filler, "examples", position)
                self._state(TRAINER, t("in sess.run"))
            case events.GaveBack(items=items, to_front=to_front):
                for item in items:
                    self._move(item, "examples", 0 if to_front else END)
                if script.count("examples") > self._scenario.capacity:
                    script.fact("note:examples", ("closed", t("closed, and fuller than its capacity")))
            case events.Served(items=items):
                self.deliveries.append(script.now)
                self._mark_epoch(max(item.epoch for item in items))
                self._state(TRAINER, t("training"))
            case events.Refused(failure=failure):
                self.refused_at = script.now
                if left := script.count("examples"):
                    script.fact("note:examples", ("closed", t("closed, {count} left over", count=left)))
                    script.fact("station:example_queue", "stranded")
                self._state(TRAINER, failure.raised)
            case events.Joined(failure=failure) if failure:
                self._state(TRAINER, failure.raised, "bad")
            case events.Joined() | events.Exited():
                self._state(TRAINER, t("ended"), "idle")
            case events.Hung():
                self._state(TRAINER, t("waits for ever"), "bad")

    def _show_blocked(self) -> None:
        """A batch is drawn over several steps, during which "queue full" would contradict the picture."""
        full = self.script.count("examples") >= self._scenario.capacity
        for thread in self._blocked:
            soon = t("waits for its turn") if self._scenario.threads > 1 else t("about to put it in")
            self.script.state(thread, str(_REASONS[Wait.FULL]) if full else soon, "wait")
        self.script.fact("examples:top", "binding" if full and self._blocked else None)

    def _mark_epoch(self, epoch: int) -> None:
        """Epochs run into each other in a queue, so one begins with the batch that has its first record."""
        if epoch > self._epoch:
            self._epoch = epoch
            self.rows[-1] = replace(self.rows[-1], epoch=t("epoch {number}", number=epoch + 1), begins=True)

    def _show_sharing(self, event: Event) -> None:
        """Threads that share a reader wait only while one of them is inside `read`."""
        if isinstance(event, events.Waits) and event.why is Wait.READER:
            self._sharing.add(event.thread)
        elif event.thread in self._feeders and isinstance(event, events.FileFinished | events.Asked):
            self._sharing.discard(event.thread)
            self._reading = event.thread
        elif isinstance(event, events.Read | events.Failed | events.Ended):
            self._sharing.discard(event.thread)
            self._reading = "" if event.thread == self._reading else self._reading
        for thread in sorted(self._sharing):
            self.script.state(thread, *((str(_REASONS[Wait.READER]), "wait") if self._reading else (t("ready"), "")))

    def _show_joining(self, event: Event) -> None:
        """coord.join waits only while some thread has not ended."""
        match event:
            case events.RunnersStarted():
                self._running = {PRODUCER, *self._feeders}
            case events.Ended() | events.Failed():
                self._running.discard(event.thread)
            case events.LeftLoop() | events.Joined():
                joins = self._scenario.coordinator and self._scenario.join
                self._joining = joins and isinstance(event, events.LeftLoop)
        if self._joining:
            self._state(TRAINER, *((t("waits in coord.join"), "wait") if self._running else (t("ready"), "")))

    def _add_row(self) -> None:
        fetch, place = self._scenario.fetch, f"fetch:{len(self.rows)}"
        number, second = divmod(len(self.rows), self._scenario.fetches)
        title = t("batch {number}", number=number + 1)
        if fetch != "together":
            uses = (t("images"), t("labels")) if fetch == "separate" else (t("thrown away"), t("trained on"))
            title += f": {uses[second]}"
        captions = f"fetch:{len(self.rows) + 1}" if fetch == "separate" and not second else ""
        self.rows.append(Row(place, title, self.script.now, fetch == ("separate" if second else "extra"), captions))
        self.script.places[place] = title

    def _open(self, thread: str, name: Item) -> None:
        if self._scenario.reads_files:
            self._move(name, f"open:{thread if self._scenario.joins else 1}", is_name=True)
            self.script.fact(f"read:{name.number}", 0)
            self._state(thread, t("ready"))
        else:
            self._move(name, GONE, is_name=True)
            self._pick_up(thread, name)

    def _pick_up(self, thread: str, record: Item) -> None:
        file, index = self._records.locate(record.number)
        self.script.fact(f"read:{file}", index + 1)
        self._move(record, f"hand:{thread}")
        self._state(thread, t("holds a record"))

    def _move(self, item: Item, place: str, index: int = END, is_name: bool = False) -> None:
        mark = str(item.epoch + 1) if item.epoch else ""
        token = Token(("name" if self._scenario.reads_files else "index") if is_name else "record", item.number, mark)
        self.script.move(self.script.token(token, token), place, index)

    def _count(self, counter: str) -> None:
        self._counts[counter] += 1
        self.script.fact(counter, self._counts[counter])

    def _state(self, thread: str, words: str, tone: Tone = "") -> None:
        self._blocked.discard(thread)
        if thread == TRAINER:
            self.script.fact("examples:level", None)
        self.script.state(actor(thread), words, tone)
