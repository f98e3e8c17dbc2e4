"""Where an enqueue thread gets its next record."""

from itertools import accumulate

from pipeline_sim.core.threads import Work, at_once, never
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.blocking import BlockingQueue
from pipeline_sim.libraries.queues.engine.events import Event, Item, Wait
from pipeline_sim.libraries.queues.engine.failures import DamagedRecord, MissingFile
from pipeline_sim.libraries.queues.scenario import QueueScenario


class Reader:
    """Reads files one record at a time, for one thread at a time."""

    def __init__(self, scenario: QueueScenario, filenames: BlockingQueue, log: list[Event]) -> None:
        self.num_records_produced = 0
        self.num_work_units_completed = 0
        self._scenario = scenario
        self._filenames = filenames
        self._log = log
        self._starts = [0, *accumulate(count or 0 for count in scenario.files)]
        self._in_use = False
        self._file: Item | None = None
        self._next_record = 0
        self._hopeless = not scenario.num_epochs and set(scenario.files) == {0}

    def read(self, thread: str) -> Work[Item]:
        if self._in_use:
            self._log.append(events.Waits(thread, Wait.READER))
            yield lambda: not self._in_use
        self._in_use = True
        try:
            record = yield from self._find_record(thread)
        finally:
            self._in_use = False
        self.num_records_produced += 1
        self._log.append(events.Read(thread, record))
        yield at_once
        return record

    def _find_record(self, thread: str) -> Work[Item]:
        # A reader learns that a file has ended only when it is asked for one more record.
        while self._file is None or self._next_record == self._starts[self._file.number + 1]:
            if self._file is not None:
                self.num_work_units_completed += 1
                self._log.append(events.FileFinished(thread, self._file))
                self._file = None
                yield at_once
            yield from self._open_next_file(thread)
        if self._next_record == self._scenario.damaged_record:
            raise DamagedRecord(self._next_record)
        self._next_record += 1
        return Item(self._next_record - 1, self._file.epoch)

    def _open_next_file(self, thread: str) -> Work[None]:
        if self._hopeless and self.num_work_units_completed > len(self._scenario.files):
            # Every file is empty and the names never end, so the rest of the run would be more of the same.
            self._log.append(events.Waits(thread, Wait.SPINNING))
            yield never
        [file] = yield from self._filenames.dequeue(thread)
        if self._scenario.files[file.number] is None:
            raise MissingFile(file.number)
        self._file, self._next_record = file, self._starts[file.number]


class RowPicker:
    """What stands in a reader's place when the data is in memory: dequeue an index, and gather that row."""

    def __init__(self, indices: BlockingQueue) -> None:
        self._indices = indices

    def read(self, thread: str) -> Work[Item]:
        [row] = yield from self._indices.dequeue(thread)
        return row
