"""What is known about the training of one model, and what could not be checked."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pipeline_sim.auditing.passes import Loader
from pipeline_sim.core.findings.checks import Finding
from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.findings.mixing import Mixing
from pipeline_sim.core.words import Text


class Check(StrEnum):
    ANYTHING = "anything"
    DUPLICATES = "duplicates"
    LEAKS = "leaks"
    LOST = "lost"
    ORDER = "order"
    MIXING = "mixing"
    TRANSFORM = "transform"
    CLASSES = "classes"


_NAMES = {
    Check.ANYTHING: Text("Couldn't check the whole run. {because}"),
    Check.DUPLICATES: Text("Couldn't check for duplicates. {because}"),
    Check.LEAKS: Text("Couldn't check for leaks. {because}"),
    Check.LOST: Text("Couldn't check for lost records. {because}"),
    Check.ORDER: Text("Couldn't check that the order changes. {because}"),
    Check.MIXING: Text("Couldn't check the mixing. {because}"),
    Check.TRANSFORM: Text("Couldn't check that validation is left unaugmented. {because}"),
    Check.CLASSES: Text("Couldn't check that every class is trained on. {because}"),
}


class Unchecked(NamedTuple):
    check: Check
    because: Text
    decisive: bool = True  # without this check, the verdict can't be "sound"

    def __str__(self) -> str:
        return _NAMES[self.check].format(because=self.because)


NO_TOTAL = Unchecked(Check.LOST, Text("The number of records in the data is not known."), decisive=False)
ONE_EPOCH = Unchecked(Check.ORDER, Text("That takes two epochs."), decisive=False)


@dataclass
class Remarks:
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)

    def doubt(self, check: Check, because: Text, decisive: bool = True) -> None:
        self.unchecked.append(Unchecked(check, because, decisive))


class Waiting(NamedTuple):
    share: float  # of a step
    wait_ms: float
    train_ms: float
    load_ms: float  # for one batch, on one worker


@dataclass
class Evidence:
    table: Deliveries
    mixing: Mixing
    remarks: Remarks
    loader: Loader | None = None  # a plain log doesn't tell
    held_out: list[Loader] = field(default_factory=list)
    restarted: bool = False  # each batch came from a new iterator
    equal: int = 0  # deliveries of the first epoch that are either duplicates or equal rows
    waiting: Waiting | None = None
