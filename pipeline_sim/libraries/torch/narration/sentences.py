"""One plain sentence for each thing that happens in a DataLoader."""

from collections.abc import Mapping, Sequence

from pipeline_sim.core.phrases import how_many, listed
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.torch.engine.events import Event, EventKind, Task
from pipeline_sim.libraries.torch.engine.simulation import RankLoop, TorchTrace, whole_epochs

_RESUMED = {
    "epoch": Text("A new process starts. The checkpoint holds only the epoch, so epoch {number} begins again."),
    "position": Text(
        "A new process begins epoch {number}, and will skip as far as batch {done}. Its generator starts afresh."
    ),
    "everything": Text(
        "A new process puts the generator back as it was when epoch {number} began, and will skip as far as "
        "batch {done}."
    ),
}


class Narrator:
    def __init__(self, trace: TorchTrace, records: Records) -> None:
        self._trace = trace
        self._scenario = trace.scenario
        self._records = records

    def opening(self) -> str:
        count = how_many(self._scenario.total)
        if self._scenario.reads_files:
            return t(
                "The files hold {records}. An IterableDataset can't give a record by its number, only from first to "
                "last. Press Play.",
                records=count,
            )
        return t(
            "The dataset has {records}. Each has a number, its index, and dataset[index] fetches it. Press Play.",
            records=count,
        )

    def fetcher(self, rank: int, worker: int | None) -> str:
        name = t("The main process") if worker is None else t("Worker {number}", number=worker)
        return t("{who} of rank {rank}", who=name, rank=rank) if self._scenario.world_size > 1 else name

    def destination(self, loop: RankLoop, rank: int, batch: str = "") -> str:
        parts = [
            t("Validation") * (loop.split == "validation"),
            t("epoch {number}", number=loop.epoch + 1),
            t("before the stop") * loop.stopped,
            t("after the restart") * bool(loop.earlier),
            t("rank {number}", number=rank) * (self._scenario.world_size > 1),
            batch,
        ]
        return t(", ").join(filter(None, parts))

    def say(self, group: Sequence[Event], loop: RankLoop, numbers: Mapping[Task, int]) -> str:
        """Return the sentence for things that happen side by side, or "" if they need no step."""
        what, task = group[0].what, group[0].task
        if task is None:
            return self._began(loop) if what is EventKind.LOOP_BEGAN else self._ended(what, loop)
        if what is EventKind.DELIVERED and len(group) > 1:
            words = {"number": numbers[task], "ranks": ", ".join(str(event.rank) for event in group)}
            if loop.split == "train":
                return t(
                    "Ranks {ranks} each get their batch {number}. None goes on until all of them have trained on "
                    "theirs.",
                    **words,
                )
            return t("Ranks {ranks} each get their batch {number}.", **words)
        if len(group) > 1 and (together := self._together(group)):
            return together
        sentence = self._of_task(group[0], task, numbers.get(task, 0), loop)
        if sentence and len(group) > 1 and what is not EventKind.HELD_UP:
            return t("{finding} {cause}", finding=sentence, cause=t("The other ranks do the same with their own data."))
        return sentence

    def _together(self, group: Sequence[Event]) -> str:
        """Return the sentence for several workers, or for several ranks that have none."""
        samples, count = [event.sample for event in group if event.sample], len(group)
        match group[0].what:
            case EventKind.FETCHED if len({sample.number for sample in samples}) == 1:
                record = self._records.phrase(samples[0].number)
                return t("{count} processes each fetch the very same record, {record}.", count=count, record=record)
            case EventKind.FETCHED:
                tags = listed([self._records.tag(sample.number) for sample in samples])
                if samples[0].crop:
                    crops = listed(["({},{})".format(*sample.crop) for sample in samples if sample.crop])
                    return t(
                        "Side by side, {count} processes fetch {tags}, and crop at {crops}.",
                        count=count,
                        tags=tags,
                        crops=crops,
                    )
                return t("Side by side, {count} processes fetch a record each: {tags}.", count=count, tags=tags)
            case EventKind.COLLATED:
                sizes = listed([str(len(event.task.samples)) for event in group if event.task])
                return t(
                    "{count} processes each stack their records into a batch. The sizes are {sizes}.",
                    count=count,
                    sizes=sizes,
                )
            case EventKind.RAN_OUT if samples:
                return t(
                    "{count} processes end. Their last records are too few for a batch, so drop_last throws them away.",
                    count=count,
                )
            case EventKind.RAN_OUT:
                return t("{count} processes have nothing left, so they end.", count=count)
        return ""

    def _of_task(self, event: Event, task: Task, number: int, loop: RankLoop) -> str:
        scenario = self._scenario
        words = {
            "who": self.fetcher(event.rank, task.worker),
            "number": number,
            "indices": listed([*map(str, task.indices or ())]),
        }
        match event.what:
            case EventKind.GROUPED if task.indices:
                return t("The next indices, [{indices}], will make batch {number}.", **words)
            case EventKind.INDICES_DROPPED:
                return t(
                    "The last indices, [{indices}], are too few for a batch, so drop_last leaves them out.", **words
                )
            case EventKind.SENT if task.indices and task.worker is not None:
                return t("{who} is next in turn, so it is asked to fetch [{indices}].", **words)
            case EventKind.FETCHED if event.sample:
                words["record"] = self._records.phrase(event.sample.number)
                if event.sample.crop:
                    top, left = event.sample.crop
                    return t(
                        "{who} fetches {record}, and crops it at row {top}, column {left}.", top=top, left=left, **words
                    )
                if scenario.reads_files:
                    return t("{who} reads {record} from its own copy of the dataset.", **words)
                return t("{who} fetches {record}.", **words)
            case EventKind.COLLATED if len(task.samples) < scenario.batch_size:
                return t(
                    "{who} has only {records} left, so batch {number} is not full.",
                    records=how_many(len(task.samples)),
                    **words,
                )
            case EventKind.COLLATED:
                return t("{who} stacks its records into batch {number}. PyTorch calls this collating.", **words)
            case EventKind.RAN_OUT if event.sample:
                return t("{who} has too few records left for a batch, so it throws them away and ends.", **words)
            case EventKind.RAN_OUT:
                return t("{who} has nothing left, so it ends.", **words)
            case EventKind.HELD_UP:
                return t(
                    "A later batch is ready, but batches keep their order, so the trainer waits for worker {worker}.",
                    worker=task.worker,
                )
            case EventKind.SKIPPED:
                return t(
                    "The checkpoint says that batch {number} is done, so the loop throws away {tags}.",
                    tags=listed([self._records.tag(sample.number) for sample in task.samples]),
                    **words,
                )
            case EventKind.DELIVERED:
                where = self.destination(loop, event.rank, t("batch {number}", number=number))
                return t(
                    "The loop gets {tags} ({where}).",
                    where=where,
                    tags=listed([self._records.tag(x.number) for x in task.samples]),
                )
        return ""

    def _began(self, loop: RankLoop) -> str:
        scenario, words = self._scenario, {"number": loop.epoch + 1, "seed": self._scenario.seed or 0}
        if loop.split == "validation":
            if (
                scenario.sampler == "distributed"
                and scenario.pad_validation
                and scenario.held_out % scenario.world_size
            ):
                return t(
                    "Validation begins. Its records can't be shared equally among the ranks, so DistributedSampler "
                    "lists some of them twice."
                )
            return t("Validation begins. It scores the model on the records that random_split kept out of training.")
        if loop.earlier:
            return _RESUMED[scenario.restores].format(done=loop.earlier, **words)
        if scenario.shards_twice:
            return t(
                "Epoch {number} begins. DistributedSampler gives each rank a share, and Accelerate then keeps only "
                "one in {ranks} of that share's batches.",
                ranks=scenario.world_size, **words,
            )  # fmt: skip
        if scenario.reads_files:
            if scenario.num_workers:
                return t(
                    "Epoch {number} begins. Each worker is a process with its own copy of the dataset, and runs "
                    "__iter__ on it.",
                    **words,
                )
            return t("Epoch {number} begins, and the main process runs the dataset's __iter__.", **words)
        match scenario.sampler:
            case "distributed" if scenario.shuffle and loop.epoch and not scenario.set_epoch:
                return t(
                    "Epoch {number} begins. Nobody has called set_epoch, so the sampler uses seed {seed} again, and "
                    "gets the same order.",
                    **words,
                )
            case "distributed" if scenario.shuffle:
                return t(
                    "Epoch {number} begins. Every rank (one for each GPU) shuffles the indices with seed {seed} + "
                    "{epoch}, and keeps only its own share.",
                    epoch=loop.epoch,
                    **words,
                )
            case "distributed":
                return t("Epoch {number} begins. Every rank keeps its own share of the indices, in order.", **words)
            case "sequential":
                return t("Epoch {number} begins, and the sampler lists the indices in order.", **words)
            case "weighted" if scenario.weights_for == "classes":
                return t(
                    "Epoch {number} begins. The sampler has {count} weights, so it draws only indices below {count}.",
                    count=len(scenario.files), **words,
                )  # fmt: skip
            case "weighted":
                return t(
                    "Epoch {number} begins. The sampler draws each index afresh, and a record with twice the weight "
                    "is twice as likely.",
                    **words,
                )
            case "replacement":
                return t(
                    "Epoch {number} begins, and the sampler draws each index afresh, so it may draw one twice.", **words
                )
        orders = [[task.indices for task, _ in epoch] for epoch in whole_epochs(self._trace.loops[0], "train")]
        if scenario.reseed and loop.epoch and orders[loop.epoch] == orders[loop.epoch - 1]:
            return t(
                "Epoch {number} begins. The seed has been set again, so the sampler shuffles just as before.", **words
            )
        return t(
            "Epoch {number} begins. The sampler shuffles only the indices, so no record has been read yet.", **words
        )

    def _ended(self, what: EventKind, loop: RankLoop) -> str:
        if what is EventKind.STOPPED:
            return t(
                "The process saves a checkpoint and ends, after batch {count} of epoch {number}. "
                "All else that it held is gone.",
                count=len(loop.tasks), number=loop.epoch + 1,
            )  # fmt: skip
        if what is EventKind.HUNG:
            stuck = self._trace.stuck
            left = [rank for rank in range(self._scenario.world_size) if rank not in stuck]
            return t(
                "The program hangs. Rank {stuck} waits for rank {left} to train on a batch too. Rank {left} has none "
                "left, and waits for rank {stuck} to finish the epoch.",
                stuck=stuck[0], left=left[0],
            )  # fmt: skip
        if loop.split == "validation":
            return t("Validation is over.")
        return t("No batch is left, so epoch {number} is over.", number=loop.epoch + 1)
