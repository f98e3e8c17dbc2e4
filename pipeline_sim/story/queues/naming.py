"""What sentences call threads, queues, records and causes of failure."""

from collections.abc import Sequence

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import failures
from pipeline_sim.engine.queues.events import COORDINATOR, PRODUCER, TRAINER, QueueName
from pipeline_sim.story.records import Records
from pipeline_sim.words import t

MOST_LISTED = 8


def records(count: int) -> str:
    return t("1 record") if count == 1 else t("{count} records", count=count)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + (", …" if len(names) > MOST_LISTED else "")


class Naming:
    def __init__(self, trace: Trace, dataset: Records) -> None:
        self.trace = trace
        self.scenario = trace.scenario
        self.dataset = dataset

    def thread(self, name: str) -> str:
        fixed = {PRODUCER: t("The producer"), TRAINER: t("The trainer"), COORDINATOR: t("The Coordinator")}
        if name in fixed:
            return fixed[name]
        if self.scenario.reads_files and self.scenario.threads == 1:
            return t("The reader")
        if self.scenario.reads_files and self.scenario.joins:
            return t("Reader {number}", number=name)
        return t("Thread {number}", number=name)

    def queue(self, name: QueueName | None) -> str:
        if name == "examples":
            return t("the example queue")
        return t("the filename queue") if self.scenario.reads_files else t("the index queue")

    def record(self, number: int) -> str:
        example, tag = self.dataset.example(number), self.dataset.tag(number)
        if example.class_name:
            return t("the {thing} ({tag})", thing=example.class_name, tag=tag)
        if example.picture is None and example.text.strip():
            return t("“{text}” ({tag})", text=example.text[:30] + "…" * (len(example.text) > 30), tag=tag)
        return t("record {tag}", tag=tag)

    def cause(self, failure: failures.Failure) -> str:
        match failure:
            case failures.MissingFile(file):
                return t("{file} does not exist", file=self.dataset.names[file])
            case failures.DamagedRecord(record):
                return t("record {key} fails its checksum", key=self.dataset.key(record))
            case failures.Uninitialized():
                return t("its local variables were never initialised")
        return t("the file pattern matched nothing")
