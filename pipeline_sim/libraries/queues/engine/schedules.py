"""A schedule only picks which thread moves next."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from pipeline_sim.core import philox
from pipeline_sim.core.errors import ImpossibleSettings, InputError, quoted
from pipeline_sim.core.threads import Thread
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, PRODUCER, TRAINER
from pipeline_sim.libraries.queues.scenario import QueueScenario

# Gets the threads that can move, of which there is at least one. None pauses the run.
Schedule = Callable[[Sequence[Thread]], Thread | None]

_RACE_STREAM = 1  # apart from the streams of the shuffles


def schedule_for(scenario: QueueScenario, enqueues: Callable[[], int]) -> Schedule:
    """`enqueues` counts the records that threads have offered to the example queue so far."""
    if scenario.schedule == "random":
        return Racing(scenario.schedule_seed, scenario.batch_size)
    if scenario.schedule == "manual":
        return Chosen(scenario.choices)
    return Orderly(scenario.threads, enqueues, eager=scenario.schedule == "eager")


class Orderly:
    """The producer keeps ahead, and the enqueue threads offer one record each, in turn.

    An eager trainer moves whenever it can. A settled one moves only when nobody else can.
    """

    def __init__(self, threads: int, enqueues: Callable[[], int], eager: bool) -> None:
        self._first = (TRAINER, COORDINATOR, PRODUCER) if eager else (COORDINATOR, PRODUCER)
        self._turns = [str(number) for number in range(1, threads + 1)]
        self._enqueues = enqueues
        self._seen = 0

    def __call__(self, ready: Sequence[Thread]) -> Thread:
        if len(ready) == len(self._turns) == 1:  # the usual case, with nothing to choose or to remember
            return ready[0]
        named = {thread.name: thread for thread in ready}
        if self._seen != self._enqueues():
            self._seen = self._enqueues()
            self._turns.append(self._turns.pop(0))
        name = next(name for name in (*self._first, *self._turns, TRAINER) if name in named)
        if name in self._turns:
            place = self._turns.index(name)
            self._turns = self._turns[place:] + self._turns[:place]
        return named[name]


class Racing:
    """Any thread may move next.

    A batch is one move for the trainer and two a record for the others, so their odds are that much better.
    The queue then wanders between its limits, instead of staying at one of them.
    """

    def __init__(self, seed: int, batch_size: int) -> None:
        self._words = philox.stream((_RACE_STREAM, seed))
        self._odds = 2 * batch_size

    def __call__(self, ready: Sequence[Thread]) -> Thread:
        tickets = list(accumulate(1 if thread.name == TRAINER else self._odds for thread in ready))
        return ready[bisect_right(tickets, next(self._words) % tickets[-1])]


class Chosen:
    """The learner's own choices. The run pauses where they end."""

    def __init__(self, choices: str) -> None:
        self._choices = choices.replace(",", " ").split()
        self.used = 0

    def __call__(self, ready: Sequence[Thread]) -> Thread | None:
        if self.used == len(self._choices):
            return None
        for thread in ready:
            if thread.name == self._choices[self.used]:
                self.used += 1
                return thread
        raise self._refusal()

    def check_all_used(self) -> None:
        if self.used < len(self._choices):
            raise self._refusal()

    def _refusal(self) -> InputError:
        words = {"number": self.used + 1, "name": quoted(self._choices[self.used])}
        message = t("choices: entry {number} is {name}, but no thread of that name can move then.", **words)
        return ImpossibleSettings(message, {"choices": ",".join(self._choices[: self.used])})
