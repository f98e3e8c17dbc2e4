"""A schedule only picks which thread moves next."""

from collections.abc import Callable, Sequence

from pipeline_sim import philox
from pipeline_sim.engine.events import COORDINATOR, PRODUCER, TRAINER
from pipeline_sim.engine.threads import Thread
from pipeline_sim.errors import InputError, quoted
from pipeline_sim.scenario import ImpossibleSettings, Scenario
from pipeline_sim.words import t

# Gets the threads that can move, of which there is at least one. None pauses the run.
Schedule = Callable[[Sequence[Thread]], Thread | None]

_RACE_STREAM = 1  # apart from the streams of the shuffles


def schedule_for(scenario: Scenario, enqueues: Callable[[], int]) -> Schedule:
    """`enqueues` counts the records that threads have offered to the example queue so far."""
    if scenario.schedule == "random":
        words = philox.stream((_RACE_STREAM, scenario.schedule_seed))
        return lambda ready: ready[next(words) % len(ready)]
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
        named = {thread.name: thread for thread in ready}
        if self._seen != self._enqueues():
            self._seen = self._enqueues()
            self._turns.append(self._turns.pop(0))
        name = next(name for name in (*self._first, *self._turns, TRAINER) if name in named)
        if name in self._turns:
            place = self._turns.index(name)
            self._turns = self._turns[place:] + self._turns[:place]
        return named[name]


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
