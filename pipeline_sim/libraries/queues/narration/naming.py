"""What sentences call threads, queues, records and causes of failure."""

from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import failures
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, PRODUCER, TRAINER, QueueName
from pipeline_sim.libraries.queues.scenario import QueueScenario

_ACTORS = {PRODUCER: "producer", TRAINER: "trainer", COORDINATOR: "coordinator"}


def actor(thread: str) -> str:
    """Return a thread's name in the payload and in the CSV."""
    return _ACTORS.get(thread, thread)


def thread_title(scenario: QueueScenario, name: str) -> str:
    fixed = {PRODUCER: t("Producer"), TRAINER: t("Trainer"), COORDINATOR: "Coordinator"}
    if name in fixed:
        return fixed[name]
    if scenario.reads_files and scenario.threads == 1:
        return t("Reader")
    if scenario.reads_files and scenario.joins:
        return t("Reader {number}", number=name)
    return t("Thread {number}", number=name)


class Naming:
    def __init__(self, scenario: QueueScenario, records: Records) -> None:
        self.scenario = scenario
        self.records = records

    def thread(self, name: str) -> str:
        fixed = {PRODUCER: t("The producer"), TRAINER: t("The trainer"), COORDINATOR: t("The Coordinator")}
        if name not in fixed and self.scenario.reads_files and self.scenario.threads == 1:
            return t("The reader")
        return fixed.get(name) or thread_title(self.scenario, name)

    def queue(self, name: QueueName | None) -> str:
        if name == "examples":
            return t("the example queue")
        return t("the filename queue") if self.scenario.reads_files else t("the index queue")

    def cause(self, failure: failures.Failure) -> str:
        match failure:
            case failures.MissingFile(file):
                return t("{file} does not exist", file=self.records.names[file])
            case failures.DamagedRecord(record):
                return t("record {key} is damaged", key=self.records.key(record))
            case failures.Uninitialized():
                return t("local_variables_initializer was never run")
        return t("the file pattern matched nothing")
