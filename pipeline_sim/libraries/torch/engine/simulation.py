"""Runs the training program on every rank, tick by tick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.scenario import HEAVY_WORK, MAX_WORK
from pipeline_sim.core.threads import Thread, Work, at_once
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.engine import samplers
from pipeline_sim.libraries.torch.engine.datasets import DatasetCopy, Sample
from pipeline_sim.libraries.torch.engine.events import Event, EventKind, Task
from pipeline_sim.libraries.torch.engine.loader import DataLoader
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario

_ANY_SEED = 20_261  # an unseeded process starts from a random state, so any is one possible run


@dataclass
class RankLoop:
    """What one rank got from one loop over one loader."""

    epoch: int
    split: str
    tasks: list[Task] = field(default_factory=list)
    requested: list[int] = field(default_factory=list)  # tasks handed out so far, as each batch arrives


@dataclass
class TorchTrace:
    """`loops` is what each rank's loader gives, even past a hang. `events` end at the hang."""

    scenario: TorchScenario
    events: list[Event] = field(default_factory=list)
    loops: list[list[RankLoop]] = field(default_factory=list)
    stuck: tuple[int, ...] = ()  # the ranks that wait for ever in a training step

    @property
    def ranks(self) -> list[list[list[list[int]]]]:
        """The records in each training batch, by rank and epoch."""
        return [
            [
                [[sample.number for sample in task.samples] for task in loop.tasks]
                for loop in loops
                if loop.split == "train"
            ]
            for loops in self.loops
        ]


def work(scenario: TorchScenario) -> int:
    """Return a bound on the records and requests that a run moves."""
    workers = max(1, scenario.num_workers)
    copies = 1 if scenario.samples_by("distributed") else scenario.world_size
    if scenario.reads_files:
        copies = (1 if "rank" in scenario.split else copies) * (1 if "worker" in scenario.split else workers)
    records = max(scenario.total, len(scenario.indices) * scenario.samples_by("subset"))
    requests = workers * scenario.prefetch_factor if scenario.reads_files else workers
    return scenario.epochs * (records * copies + scenario.world_size * requests)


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


def generators(scenario: TorchScenario, rank: int) -> tuple[Twister, Twister | None]:
    """Return a rank's global generator, and the loader's own if it has one."""
    everyones = Twister(scenario.seed or 0 if scenario.seeds_globally else _ANY_SEED + rank)
    return everyones, Twister(scenario.seed or 0) if scenario.has_generator else None


class Rank:
    def __init__(self, scenario: TorchScenario, number: int, world: World) -> None:
        self.number = number
        self.loops: list[RankLoop] = []
        self.waits_at: str | None = None
        self._scenario = scenario
        self._world = world
        self._global, self._generator = generators(scenario, number)
        dataset = DatasetCopy(scenario, self._global)
        workers_seed = (scenario.sampler == "random" and self._generator) or self._global
        self.loader = self._training = DataLoader(
            scenario, number, dataset, workers_seed, scenario.drop_last, self.tell
        )
        self._validation = DataLoader(scenario, number, dataset, self._global, False, self.tell)

    def tell(self, what: EventKind, task: Task | None = None, sample: Sample | None = None) -> None:
        if self._world.logging:
            self._world.trace.events.append(Event(what, self._world.tick, self.number, task, sample))

    def program(self) -> Work[None]:
        scenario = self._scenario
        training, validation = self._random_split()
        for epoch in range(scenario.epochs):
            if scenario.reseed and scenario.seed is not None:
                (self._generator or self._global).manual_seed(scenario.seed)
            indices = (training[index] for index in self._sampler(len(training), epoch))
            yield from self._loop(RankLoop(epoch, "train"), self._training, None if scenario.reads_files else indices)
            if validation:
                indices = (validation[index] for index in self._validation_sampler(len(validation)))
                yield from self._loop(RankLoop(epoch, "validation"), self._validation, indices)

    def _loop(self, loop: RankLoop, loader: DataLoader, indices: Iterator[int] | None) -> Work[None]:
        pause()
        self.loops.append(loop)
        self.loader = loader
        self.tell(EventKind.LOOP_BEGAN)
        loader.start(indices)
        yield at_once
        while task := (yield from loader.next()):
            loop.tasks.append(task)
            loop.requested.append(loader.requested)
            yield from self._world.meet(self, "step") if loop.split == "train" else [at_once]
        yield from self._world.meet(self, "barrier")
        self.tell(EventKind.LOOP_ENDED)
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
                return samplers.subset_random_sampler(
                    scenario.indices or range(length), self._generator or self._global
                )
            case "distributed":
                seed = (scenario.seed or 0) + epoch * scenario.set_epoch if scenario.shuffle else None
                ranks, drop_last = scenario.world_size, scenario.sampler_drop_last
                return samplers.distributed_sampler(length, self.number, ranks, seed, drop_last)
        return samplers.random_sampler(length, self._generator, self._global, scenario.sampler == "replacement")

    def _validation_sampler(self, length: int) -> Iterator[int]:
        scenario = self._scenario
        if scenario.sampler != "distributed":
            return iter(range(length))
        if scenario.pad_validation:
            return samplers.distributed_sampler(length, self.number, scenario.world_size, None, False)
        return iter(range(self.number, length, scenario.world_size))
