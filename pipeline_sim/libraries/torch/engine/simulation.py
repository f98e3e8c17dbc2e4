"""Runs the training program on every rank, tick by tick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.scenario import HEAVY_WORK, MAX_WORK
from pipeline_sim.core.threads import Thread, Work, at_once
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.engine import samplers
from pipeline_sim.libraries.torch.engine.datasets import DatasetCopy, Sample
from pipeline_sim.libraries.torch.engine.events import Event, EventKind, Task
from pipeline_sim.libraries.torch.engine.loader import DataLoader
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import Interruption, TorchScenario

_ANY_SEED = 20_261  # an unseeded process starts from a random state, so any is one possible run


@dataclass
class RankLoop:
    """What one rank got from one loop over one loader."""

    epoch: int
    split: str
    tasks: list[Task] = field(default_factory=list)
    requested: list[int] = field(default_factory=list)  # tasks handed out so far, as each batch arrives
    # A checkpoint cuts an epoch into two loops.
    stopped: bool = False  # this is the first of them
    earlier: int = 0  # batches that the first had trained on, if this is the second
    skipped: list[Task] = field(default_factory=list)
    abandoned: list[Task] = field(default_factory=list)  # asked for, when the process stopped
    unasked: list[int] = field(default_factory=list)  # the sampler's other indices, at that time

    @property
    def every_task(self) -> list[Task]:
        return [*self.skipped, *self.tasks, *self.abandoned]


def whole_epochs(loops: list[RankLoop], split: str) -> Iterator[list[tuple[Task, int]]]:
    """Yield each epoch's batches, with how many had been requested. The parts of an interrupted epoch are joined."""
    for _, parts in groupby((loop for loop in loops if loop.split == split), key=lambda loop: loop.epoch):
        yield [batch for loop in parts for batch in zip(loop.tasks, loop.requested, strict=True)]


@dataclass
class TorchTrace:
    """`loops` is what each rank's loader gives, even past a hang. `events` end at the hang."""

    scenario: TorchScenario
    events: list[Event] = field(default_factory=list)
    loops: list[list[RankLoop]] = field(default_factory=list)
    stuck: tuple[int, ...] = ()  # the ranks that wait for ever in a training step

    @cached_property
    def never_stopped(self) -> "TorchTrace":
        """The same program, had it not been stopped and resumed."""
        return simulate_torch(replace(self.scenario, stop_after=None), events=False)

    @property
    def ranks(self) -> list[list[list[list[int]]]]:
        """The records in each training batch, by rank and epoch."""
        return [
            [
                [[sample.number for sample in task.samples] for task, _ in epoch]
                for epoch in whole_epochs(loops, "train")
            ]
            for loops in self.loops
        ]


def work(scenario: TorchScenario) -> int:
    """Return a bound on the records and requests that a run moves."""
    workers = max(1, scenario.num_workers)
    copies = 1 if scenario.samples_by("distributed") else scenario.world_size
    if scenario.reads_files:
        copies = (1 if "rank" in scenario.split else copies) * (1 if "worker" in scenario.split else workers)
    filled = scenario.batch_size * scenario.world_size * scenario.shards_twice  # Accelerate fills its last round
    records = max(scenario.total + filled, len(scenario.indices) * scenario.samples_by("subset"))
    requests = workers * scenario.prefetch_factor if scenario.reads_files else workers
    return (scenario.epochs + bool(scenario.interruption)) * (records * copies + scenario.world_size * requests)


def simulate_torch(scenario: TorchScenario, limit: int = MAX_WORK, events: bool = True) -> TorchTrace:
    if work(scenario) > limit:
        raise InputError(
            t(
                "This run would move about {work:,} records and requests. The limit is {limit:,}. "
                "Use fewer records, epochs, ranks or workers, or use the shuffle lab.",
                work=work(scenario), limit=limit,
            )
        )  # fmt: skip
    pause(heavy=events and work(scenario) > HEAVY_WORK)
    return World(scenario, events).run()


class World:
    """The ranks, and the two places where they wait for each other."""

    def __init__(self, scenario: TorchScenario, events: bool) -> None:
        self.trace = TorchTrace(scenario)
        self.tick = 0
        self.logging = events
        self.ranks = [Rank(scenario, number, self) for number in range(scenario.world_size)]
        self.trace.loops = [rank.loops for rank in self.ranks]

    def meet(self, rank: "Rank", at: str) -> Work[None]:
        """Wait until every rank is at the same place: a step's all-reduce, or the barrier after a loop."""
        rank.waits_at = at
        yield lambda: rank.waits_at is None or bool(self.trace.stuck)

    def run(self) -> TorchTrace:
        mains = [Thread(str(rank.number), rank.program()) for rank in self.ranks]
        while not all(main.done for main in mains):
            self.tick += 1
            # A worker answers a request in the tick after it was sent, at the earliest.
            workers = [thread for rank in self.ranks for thread in rank.loader.threads]
            ready = [thread for thread in (*workers, *mains) if thread.can_move()]
            for thread in ready:
                thread.move()
            places = {rank.waits_at for rank in self.ranks}
            if len(places) == 1:
                for rank in self.ranks:
                    rank.waits_at = None
            elif not ready:
                self.trace.stuck = tuple(rank.number for rank in self.ranks if rank.waits_at == "step")
                self.ranks[0].tell(EventKind.HUNG)
                self.logging = False
        return self.trace


def generators(scenario: TorchScenario, rank: int, restarted: bool = False) -> tuple[Twister, Twister | None]:
    """Return a new process's global generator, and the loader's own if it has one."""
    unseeded = _ANY_SEED + rank + restarted * scenario.world_size
    everyones = Twister(scenario.seed_of(rank) if scenario.seeds_globally else unseeded)
    return everyones, Twister(scenario.seed_of(rank)) if scenario.has_generator else None


class Rank:
    def __init__(self, scenario: TorchScenario, number: int, world: World) -> None:
        self.number = number
        self.loops: list[RankLoop] = []
        self.waits_at: str | None = None
        self._scenario = scenario
        self._world = world
        self._start_process()

    def _start_process(self, restarted: bool = False) -> None:
        scenario, number = self._scenario, self.number
        self._global, self._generator = generators(scenario, number, restarted)
        self._drawing = self._generator or self._global  # the one that the sampler draws from
        dataset = DatasetCopy(scenario, self._global)
        workers_seed = self._drawing if scenario.sampler == "random" else self._global
        self.loader = self._training = DataLoader(scenario, number, dataset, workers_seed, TRAIN, self.tell)
        self._validation = DataLoader(scenario, number, dataset, self._global, VALIDATION, self.tell)
        self._training_set, self._validation_set = self._random_split()

    def tell(self, what: EventKind, task: Task | None = None, sample: Sample | None = None) -> None:
        if self._world.logging:
            self._world.trace.events.append(Event(what, self._world.tick, self.number, task, sample))

    def program(self) -> Work[None]:
        stop = self._scenario.interruption
        for epoch in range(self._scenario.epochs):
            if stop and stop.epoch == epoch:
                yield from self._stop_and_resume(stop)
            else:
                yield from self._train(RankLoop(epoch, "train"))
            if validation := self._validation_set:
                indices = (validation[index] for index in self._validation_sampler(len(validation)))
                yield from self._loop(RankLoop(epoch, "validation"), self._validation, indices)

    def _stop_and_resume(self, stop: Interruption) -> Work[None]:
        state = self._drawing.get_state()
        yield from self._train(RankLoop(stop.epoch, "train", stopped=True), stop_after=stop.trained)
        self._start_process(restarted=True)
        if self._scenario.restores == "everything":
            self._drawing.set_state(state)
        yield from self._train(RankLoop(stop.epoch, "train", earlier=stop.trained), skip=stop.skipped)

    def _train(self, loop: RankLoop, skip: int = 0, stop_after: int | None = None) -> Work[None]:
        scenario, records = self._scenario, self._training_set
        if scenario.reseed and scenario.seed is not None:
            self._drawing.manual_seed(scenario.seed_of(self.number))
        indices = (records[index] for index in self._sampler(len(records), loop.epoch))
        yield from self._loop(loop, self._training, None if scenario.reads_files else indices, skip, stop_after)

    def _loop(
        self,
        loop: RankLoop,
        loader: DataLoader,
        indices: Iterator[int] | None,
        skip: int = 0,
        stop_after: int | None = None,
    ) -> Work[None]:
        pause()
        self.loops.append(loop)
        self.loader = loader
        self.tell(EventKind.LOOP_BEGAN)
        loader.start(indices)
        yield at_once
        while len(loop.skipped) < skip and (task := (yield from loader.next(EventKind.SKIPPED))):
            loop.skipped.append(task)
            yield at_once
        while len(loop.tasks) != stop_after and (task := (yield from loader.next())):
            loop.tasks.append(task)
            loop.requested.append(loader.requested)
            yield from self._world.meet(self, "step") if loop.split == "train" else [at_once]
        if loop.stopped:
            loop.abandoned, loop.unasked, loader.threads = list(loader.pending), list(indices or ()), []
        yield from self._world.meet(self, "barrier")
        self.tell(EventKind.STOPPED if loop.stopped else EventKind.LOOP_ENDED)
        yield at_once

    def _random_split(self) -> tuple[Sequence[int], Sequence[int]]:
        scenario = self._scenario
        if not scenario.held_out:
            return range(scenario.total), ()
        generator = self._global if scenario.split_seed is None else Twister(scenario.split_seed)
        order = generator.randperm(scenario.total)
        return order[: -scenario.held_out], order[-scenario.held_out :]

    def _sampler(self, length: int, epoch: int) -> Iterator[int]:
        scenario = self._scenario
        match scenario.sampler:
            case "sequential":
                return iter(range(length))
            case "subset":
                return samplers.subset_random_sampler(scenario.indices or range(length), self._drawing)
            case "weighted":
                ends = samplers.cumulative_weights(scenario, self._training_set)
                return samplers.weighted_random_sampler(ends, length, self._drawing)
            case "distributed":
                seed = (scenario.seed or 0) + epoch * scenario.sets_epoch if scenario.shuffle else None
                ranks, drop_last = scenario.world_size, scenario.sampler_drop_last
                share = samplers.distributed_sampler(length, self.number, ranks, seed, drop_last)
                if scenario.shards_twice:
                    return samplers.batch_sampler_shard(
                        share, self.number, ranks, scenario.batch_size, scenario.drop_last
                    )
                return share
        return samplers.random_sampler(length, self._generator, self._global, scenario.sampler == "replacement")

    def _validation_sampler(self, length: int) -> Iterator[int]:
        scenario = self._scenario
        if scenario.sampler != "distributed":
            return iter(range(length))
        if scenario.pad_validation:
            return samplers.distributed_sampler(length, self.number, scenario.world_size, None, False)
        return iter(range(self.number, length, scenario.world_size))
