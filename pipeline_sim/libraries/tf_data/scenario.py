"""A tf.data pipeline: a trunk of ops, the branches built on it, and the loop that consumes them."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole, check_settings, setting
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION
from pipeline_sim.core.scenario import DATA, EPOCHS, FILES, MAX_WORK, BaseScenario, check_total
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops import Calls, Chain, Op
from pipeline_sim.libraries.tf_data.ops.op import Flow

SPLITS = ("train", "validation")
WORKERS = ("worker0", "worker1")  # each is a process of its own, and so builds its own trunk
CHAINS = ("ops", "labels", *SPLITS, *WORKERS)
_IN_MEMORY = (ops.FromTensorSlices(),)


@dataclass(frozen=True)
class ChainScenario(BaseScenario):
    library: ClassVar[str] = "tf.data"
    sorts_files: ClassVar[bool] = True  # as list_files does

    files: tuple[int, ...] = setting(replace(FILES, longest=20_000))
    data: str = setting(DATA)
    ops: Chain = setting(Calls("ops", _IN_MEMORY, label=Text("The chain")))
    labels: Chain = setting(Calls("labels", _IN_MEMORY))  # what a zip in `ops` pairs the pictures with
    train: Chain = setting(Calls("train", ()))
    validation: Chain | None = setting(Calls("validation", None, optional=True))
    worker0: Chain | None = setting(Calls("worker0", None, optional=True))
    worker1: Chain | None = setting(Calls("worker1", None, optional=True))
    epochs: int = setting(EPOCHS)
    global_seed: int | None = setting(Whole(
        "global_seed", None, 0, 2**63 - 1, Text("no seed"),
        label="tf.random.set_seed",
        hint=Text("Seeds every shuffle, and changes the order of those that have a seed of their own."),
    ))  # fmt: skip
    steps_per_epoch: int | None = setting(Whole(
        "steps_per_epoch", None, 1, MAX_WORK, Text("a plain for loop"),
        hint=Text("Train with Keras's fit, which asks for this many batches in each epoch."),
    ))  # fmt: skip
    max_batches: int = setting(Whole(
        "max_batches", 8, 1, MAX_WORK, hint=Text("A loop over an endless chain stops after this many steps.")
    ))  # fmt: skip

    def __post_init__(self) -> None:
        check_settings(self)
        check_total(self.files)
        self._check_branches()
        for name in ("ops", *["labels"] * self.zips):
            self._check_source(name)
        for name in (*self.branches, *["labels"] * self.zips):
            self._check_flow(name)

    @property
    def reads_files(self) -> bool:
        return not isinstance(self.ops[0], ops.FromTensorSlices)

    @property
    def zips(self) -> bool:
        return ops.Zip() in self.ops

    @property
    def has_workers(self) -> bool:
        return self.worker0 is not None

    @property
    def branches(self) -> dict[str, Chain]:
        """Each loop's own ops, in the order in which an epoch runs the loops."""
        named = {name: getattr(self, name) for name in (WORKERS if self.has_workers else SPLITS)}
        return {name: branch for name, branch in named.items() if branch is not None}

    @property
    def chains(self) -> dict[str, Chain]:
        """Every chain that is in use, in the order in which the program builds them."""
        return {"ops": self.ops} | ({"labels": self.labels} if self.zips else {}) | self.branches

    @property
    def every_op(self) -> list[Op]:
        return [op for chain in self.chains.values() for op in chain]

    def endless(self, name: str) -> bool:
        """Say whether a branch, or the labels, would go on for ever, given any data."""
        endless = False
        for op in self._path(name):
            if op == ops.Repeat() or isinstance(op, ops.Take):
                endless = op == ops.Repeat()
            elif op == ops.Zip():
                endless &= self.endless("labels")
        return endless

    def bounded(self, branch: str) -> bool:
        """Say whether max_batches is what stops the loop over a branch."""
        return self.endless(branch) and not (self.steps_per_epoch and branch == "train")

    def intent(self) -> dict[str, Any]:
        """Return what the program means to happen, as keywords for `Deliveries`."""
        repeating = [
            VALIDATION if branch == "validation" else TRAIN
            for branch, chain in self.branches.items()
            if any(isinstance(op, ops.Repeat) and op.count != 1 for op in self.ops + chain)
        ]
        return {
            "records": self.total,
            "epochs": self.epochs,
            "ranks": 1 + self.has_workers,
            "steps_per_epoch": self.steps_per_epoch,
            "repeating": tuple(repeating),
            "cut_short": bool(self.steps_per_epoch) or any(map(self.endless, self.branches)),
        }

    def _path(self, name: str) -> Chain:
        own: Chain = getattr(self, name)
        return own if name in ("ops", "labels") else self.ops + own

    def _check_branches(self) -> None:
        if (self.worker0 is None) != (self.worker1 is None):
            raise InputError(t("worker0 and worker1 must be given together."))
        if self.has_workers and (self.train or self.validation is not None or self.steps_per_epoch):
            raise InputError(t("worker0 and worker1 take the place of train, validation and steps_per_epoch."))
        zips = [name for name, chain in self.chains.items() for op in chain if op == ops.Zip()]
        if zips not in ([], ["ops"]):
            ops.Zip().refuse(t("only one is modelled, before any branch."))

    def _check_source(self, name: str) -> None:
        first = getattr(self, name)[:1]
        if not (first and isinstance(first[0], ops.SOURCES)):
            sources = ", ".join(kind.name for kind in ops.SOURCES)
            raise InputError(t("{name} must start with a source: {sources}.", name=name, sources=sources))

    def flow(self, name: str, count: int | None = None) -> Flow:
        """Return what the first `count` ops of a chain give. Refuse an op that can't take what it is given."""
        trunk = () if name in ("ops", "labels") else self.ops
        flow = Flow()
        for place, op in enumerate(trunk + getattr(self, name)[:count]):
            if place and isinstance(op, ops.SOURCES):
                op.refuse(t("a source can only come first."))
            flow = op.flow(flow)
        return flow

    def _check_flow(self, name: str) -> None:
        flow = self.flow(name)
        if flow.holds == "names":
            self._path(name)[0].refuse(t("it gives only the files' names. Add interleave after it, to read them."))
        if name == "labels":
            ops.Zip().flow(flow)
