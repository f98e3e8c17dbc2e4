"""A tf.data dataset as the calls that built it."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Value, is_call, options, truth

BATCHING = ("batch", "padded_batch", "ragged_batch")
# These keep the order, and remember nothing from one epoch to the next.
PLAIN = (*BATCHING, "unbatch", "map", "prefetch", "with_options", "take", "skip", "shard", "enumerate", "filter")
METHODS = (
    *PLAIN, "shuffle", "cache", "repeat", "interleave", "flat_map", "window", "apply", "concatenate",
    "ignore_errors", "bucket_by_sequence_length", "rejection_resample", "rebatch", "snapshot", "take_while",
)  # fmt: skip
READERS = ("TFRecordDataset", "TextLineDataset", "FixedLengthRecordDataset", "CsvDataset")
_SOURCES = ("from_tensor_slices", "range", "list_files")
_MOST_WAYS = 16


class Helper(NamedTuple):
    """One of Keras's functions that make batches: two defaults, and the positions of those arguments."""

    batch_size_at: int
    shuffle_at: int
    batch_size: int = 32
    shuffle: bool = True


HELPERS = {
    "image_dataset_from_directory": Helper(5, 7),
    "text_dataset_from_directory": Helper(4, 6),
    "audio_dataset_from_directory": Helper(4, 8),
    "timeseries_dataset_from_array": Helper(5, 6, 128, False),
    "flow_from_directory": Helper(5, 6),
    "flow_from_dataframe": Helper(9, 10),
    "flow": Helper(2, 3),
}


class Chain(NamedTuple):
    source: Value
    ops: tuple[Call, ...]

    @property
    def calls(self) -> tuple[Call, ...]:
        return (self.source, *self.ops) if isinstance(self.source, Call) else self.ops

    def after(self, call: Call) -> tuple[Call, ...]:
        return self.calls[self.calls.index(call) + 1 :]

    def up_to(self, op: Call) -> "Chain":
        return Chain(self.source, self.ops[: self.ops.index(op)])

    def last(self, *names: str) -> Call | None:
        return next((op for op in reversed(self.ops) if op.name in names), None)

    @property
    def is_in_order(self) -> bool:
        """Say whether it is sure to give its records in the order of its source, in every epoch."""
        known = is_call(self.source, *_SOURCES, *READERS, *HELPERS) and reshuffles(self.source) is False
        return known and are_plain(self.ops, "cache", "repeat")

    @property
    def reshuffler(self) -> Call | None:
        """Return the call that is sure to give the end of this chain a new order on each pass."""
        for call in reversed(self.calls):
            if reshuffles(call):
                return call
            if not are_plain([call], *READERS, "shuffle", "interleave", "flat_map"):
                return None
        return None


def chains(dataset: Value) -> list[Chain]:
    """Return each way in which it may have been built. There are several where the text leaves a condition open."""
    found: list[Chain] = []
    waiting = [Chain(dataset, ())]
    while waiting and len(found) + len(waiting) <= _MOST_WAYS:
        last, ops = waiting.pop()
        for each in options(last):
            if is_op(each):
                waiting.append(Chain(each.on, (each, *ops)))
            elif is_call(each, *READERS) and any(map(_is_dataset, options(each.argument(0, "filenames")))):
                waiting.append(Chain(each.argument(0, "filenames"), (each, *ops)))
            else:
                found.append(Chain(each, ops))
    return [Chain(dataset, ())] if waiting else found


def shared_start(*branches: tuple[Call, ...]) -> tuple[Call, ...]:
    steps = zip(*branches, strict=False)
    return tuple(step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps))


def is_op(value: Value) -> bool:
    return is_call(value, *METHODS) and value.on is not None and not getattr(value.on, "imported", False)


def are_plain(calls: Iterable[Call], *others: str) -> bool:
    return all(call.name in (*PLAIN, *others) for call in calls)


def _is_dataset(value: Value) -> bool:
    return is_op(value) or is_call(value, *_SOURCES)


def is_tf_data(chain: Chain) -> bool:
    source = chain.source
    if is_call(source, *_SOURCES, "zip", "from_generator"):
        return bool(source.module.endswith("Dataset"))
    return is_call(source, *READERS, *HELPERS) or (
        is_call(source, "load") and source.module.startswith(("tfds", "tensorflow"))
    )


def may_be_tf_data(script: Script, chain: Chain) -> bool:
    """Other libraries have a shuffle, a take and a batch too, with other rules."""
    return is_tf_data(chain) or not script.mentions(r"(?m)^(torch|load_dataset|mindspore|grain|paddle|webdataset|ray$)")


def is_class_by_class(source: Value) -> bool:
    """Keras lists a folder's files class by class, if it takes the labels from the folders' names."""
    if not is_call(source, *HELPERS) or not source.name.endswith("dataset_from_directory"):
        return False
    return source.argument(1, "labels", "inferred") == "inferred" and isinstance(
        source.argument(2, "label_mode", "int"), str
    )


def reshuffles(call: Call) -> bool | None:
    """Say whether a call gives a new order in each epoch, or None if the text doesn't tell."""
    if call.name in HELPERS:
        return truth(call.argument(HELPERS[call.name].shuffle_at, "shuffle", HELPERS[call.name].shuffle))
    if call.name == "list_files":
        switch = call.argument(1, "shuffle")
    elif call.name == "shuffle" and call.argument(0, "buffer_size") != 1:
        switch = call.argument(2, "reshuffle_each_iteration")
    else:
        return False
    return switch is None or truth(switch)


def seed_of(call: Call) -> Value:
    return call.argument({"shuffle": 1, "list_files": 2}.get(call.name), "seed")


def drop_remainder(batch: Call) -> Value:
    return batch.argument(3 if batch.name == "padded_batch" else 1, "drop_remainder", False)
