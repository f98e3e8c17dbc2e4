"""The ways in which an op can fail. `raised` is the class of TensorFlow's exception."""

from dataclasses import dataclass
from typing import ClassVar


class Failure(Exception):
    raised: ClassVar[str]


@dataclass
class OutOfRange(Failure):
    """A closed queue can't fill a request, or the epochs are over. This is how a healthy run ends."""

    raised = "OutOfRangeError"
    requested: int = 0
    size: int = 0


class Cancelled(Failure):
    """An enqueue met a closed queue."""

    raised = "CancelledError"


@dataclass
class MissingFile(Failure):
    raised = "NotFoundError"
    file: int


@dataclass
class DamagedRecord(Failure):
    raised = "DataLossError"
    record: int


class Uninitialized(Failure):
    """The producer used a local variable that nobody initialised."""

    raised = "FailedPreconditionError"


class NoFiles(Failure):
    """The pattern matched no file."""

    raised = "InvalidArgumentError"
