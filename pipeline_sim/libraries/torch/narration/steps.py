"""A DataLoader's events as steps. What the ranks and workers do side by side is one step."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from pipeline_sim.core.payload import GONE, Row, Token
from pipeline_sim.core.records import Records
from pipeline_sim.core.script import Script
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.engine.datasets import Sample
from pipeline_sim.libraries.torch.engine.events import Event, EventKind, Task
from pipeline_sim.libraries.torch.engine.simulation import RankLoop, TorchTrace
from pipeline_sim.libraries.torch.narration.sentences import Narrator

_BY_WORKERS = (EventKind.FETCHED, EventKind.COLLATED, EventKind.RAN_OUT)
_DULL = (EventKind.GROUPED, EventKind.SENT, EventKind.FETCHED, EventKind.COLLATED)


def side_by_side(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Group each tick's events: first the workers', then the first thing that each rank does, then the second."""
    for _, together in groupby(events, key=lambda event: event.tick):
        groups: dict[tuple[int, int], list[Event]] = defaultdict(list)
        done: Counter[int] = Counter()
        for event in together:
            done[event.rank] += event.what not in _BY_WORKERS
            groups[done[event.rank] * (event.what not in _BY_WORKERS), event.what.value].append(event)
        yield from (groups[key] for key in sorted(groups))


class TorchSteps:
    """Places are "sampler:RANK", "group:RANK", "queue:RANK:WORKER", "hand:RANK:WORKER", "ready:RANK" and "got:…"."""

    def __init__(self, trace: TorchTrace, records: Records) -> None:
        self._trace = trace
        self._scenario = trace.scenario
        self._records = records
        self._narrator = Narrator(trace, records)
        self.script = Script(self._narrator.opening())
        self.rows: dict[int, list[Row]] = defaultdict(list)
        self.arrivals: dict[Task, int] = {}
        self.ends: list[int] = []  # the step at which each loop ends
        self._numbers = {
            task: n for loops in trace.loops for loop in loops for n, task in enumerate(loop.every_task, 1)
        }
        self._listed: dict[int, list[int]] = {}  # each rank's index tokens that are still with its sampler
        self._groups: dict[Task, int] = {}
        self._waiting: dict[int, list[int]] = defaultdict(list)  # the numbers of each rank's finished batches
        self._dropped = self._dropped_indices()
        for rank in range(self._scenario.world_size):
            self.script.state(f"rank:{rank}", t("ready"))
        for group in side_by_side(trace.events):
            if sentence := self._narrator.say(group, self._loop(group[0].rank), self._numbers):
                first = group[0]
                self.script.step(sentence, "", self._line(first), "dull" if first.what in _DULL else "notable")
            for event in group:
                self._show(event)
            if group[0].what in (EventKind.LOOP_ENDED, EventKind.HUNG, EventKind.STOPPED):
                self.ends.append(self.script.now)

    def _loop(self, rank: int) -> RankLoop:
        return self._trace.loops[rank][len(self.ends)]

    def _dropped_indices(self) -> dict[tuple[int, int], list[int]]:
        loops: Counter[int] = Counter()
        dropped = {}
        for what, _, rank, task, _ in self._trace.events:
            loops[rank] += what in (EventKind.LOOP_ENDED, EventKind.STOPPED)
            if what is EventKind.INDICES_DROPPED and task and task.indices:
                dropped[rank, loops[rank]] = task.indices
        return dropped

    def _line(self, event: Event) -> str:
        scenario, training = self._scenario, self._loop(event.rank).split == "train"
        loader = "loader" if training else "val_loader"
        match event.what:
            case EventKind.STOPPED:
                return "stop"
            case EventKind.SKIPPED:
                return "skip"
            case EventKind.LOOP_BEGAN if self._loop(event.rank).earlier:
                return "restart"
            case EventKind.LOOP_BEGAN if training and not scenario.samples_by("sequential", "random"):
                return loader if scenario.reads_files else "sampler"
            case EventKind.FETCHED if scenario.reads_files or scenario.crop != "none":
                return "fetch"
            case EventKind.LOOP_ENDED if training and scenario.world_size > 1:
                return "barrier"
            case EventKind.DELIVERED | EventKind.HELD_UP | EventKind.HUNG | EventKind.LOOP_ENDED:
                return self._loop(event.rank).split
        return loader

    def token(self, sample: Sample) -> int:
        return self.script.token(sample, Token("record", sample.number, crop=sample.crop))

    def _show(self, event: Event) -> None:
        what, _, rank, task, sample = event
        script = self.script
        if task is None:
            self._show_loop(what, rank)
            return
        worker = f"{rank}:{task.worker or 0}"
        match what:
            case EventKind.GROUPED | EventKind.INDICES_DROPPED if task.indices:
                members, self._listed[rank] = (
                    self._listed[rank][: len(task.indices)],
                    self._listed[rank][len(task.indices) :],
                )
                self._groups[task] = script.token((task, "indices"), Token("batch", members=tuple(members)))
                script.move(self._groups[task], f"group:{rank}" if what is EventKind.GROUPED else GONE)
            case EventKind.SENT if task.indices and task.worker is not None:
                script.move(self._groups[task], f"queue:{worker}")
            case EventKind.FETCHED if sample:
                script.move(self.token(sample), f"hand:{worker}")
                script.state(f"worker:{worker}", t("fetching"))
                file, index = self._records.locate(sample.number)
                script.fact(f"read:{file}", index + 1)
            case EventKind.COLLATED:
                self._collate(rank, task, worker)
            case EventKind.RAN_OUT:
                script.clear(f"hand:{worker}")
                script.state(f"worker:{worker}", t("ended"), "idle")
            case EventKind.HELD_UP:
                script.state(f"rank:{rank}", t("waits for worker {number}", number=task.worker), "wait")
            case EventKind.DELIVERED:
                self._deliver(rank, task)
            case EventKind.SKIPPED:
                self._take(rank, task)
                for skipped in task.samples:
                    script.move(self.token(skipped), GONE)
                script.state(f"rank:{rank}", t("skipping"), "wait")

    def _collate(self, rank: int, task: Task, worker: str) -> None:
        script, waiting, number = self.script, self._waiting[rank], self._numbers[task]
        if task.indices:
            script.move(self._groups[task], GONE)
        script.state(f"worker:{worker}", t("ready"))
        if task.worker is not None:
            batch = script.token(task, Token("batch", mark=str(number), members=tuple(map(self.token, task.samples))))
            script.move(batch, f"ready:{rank}", sum(other < number for other in waiting))
            waiting.append(number)

    def _take(self, rank: int, task: Task) -> None:
        if task.worker is not None:
            self._waiting[rank].remove(self._numbers[task])
            self.script.move(self.script.token(task, Token("batch")), GONE)

    def _deliver(self, rank: int, task: Task) -> None:
        script, number = self.script, self._numbers[task]
        loop, title = self._loop(rank), t("batch {number}", number=number)
        epoch = t("epoch {number}", number=loop.epoch + 1) if self._scenario.epochs > 1 else ""
        epoch = t("validation") if loop.split == "validation" else epoch
        row = Row(f"got:{rank}:{script.now}", title, script.now, epoch=epoch, begins=number == 1)
        self.rows[rank].append(row)
        self.arrivals[task] = script.now
        script.places[row.place] = self._narrator.destination(self._loop(rank), rank, row.title)
        self._take(rank, task)
        for sample in task.samples:
            script.move(self.token(sample), row.place)
        script.state(f"rank:{rank}", t("training") if self._loop(rank).split == "train" else t("validating"))

    def _show_loop(self, what: EventKind, rank: int) -> None:
        script, scenario, loop = self.script, self._scenario, self._loop(rank)
        if what is EventKind.LOOP_BEGAN:
            indices = [index for task in loop.every_task for index in task.indices or ()] + loop.unasked
            indices += self._dropped.get((rank, len(self.ends)), [])
            self._listed[rank] = [script.token(object(), Token("index", index)) for index in indices]
            for token in self._listed[rank]:
                script.move(token, f"sampler:{rank}")
            script.state(f"rank:{rank}", t("epoch {number}", number=loop.epoch + 1))
            script.places[f"ready:{rank}"] = t("waits for its turn")
            for worker in range(max(1, scenario.num_workers)):
                script.state(f"worker:{rank}:{worker}", t("ready"))
                script.places[f"hand:{rank}:{worker}"] = self._narrator.fetcher(
                    rank, worker if scenario.num_workers else None
                )
        elif what is EventKind.STOPPED:
            workers = range(max(1, scenario.num_workers))
            places = [f"{kind}:{rank}:{worker}" for kind in ("queue", "hand") for worker in workers]
            for place in (f"sampler:{rank}", f"group:{rank}", f"ready:{rank}", *places):
                script.clear(place)
            self._waiting[rank].clear()
            script.state(f"rank:{rank}", t("stopped"), "bad")
        elif what is EventKind.LOOP_ENDED:
            script.state(f"rank:{rank}", t("ended"), "idle")
        else:
            stuck = self._trace.stuck
            left = [other for other in range(scenario.world_size) if other not in stuck]
            for other in range(scenario.world_size):
                awaited = ", ".join(map(str, left if other in stuck else stuck))
                script.state(
                    f"rank:{other}", t("waits for rank {number}", number=awaited), "bad" if other in stuck else "wait"
                )
