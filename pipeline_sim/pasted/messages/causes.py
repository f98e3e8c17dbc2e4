"""The known causes: how to tell each, its fix in each library, and where it can be seen running."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline_sim.core.words import Text

ANY = "any"  # as a library


class ExampleLink(NamedTuple):
    page: str
    query: dict[str, str]


@dataclass(frozen=True)
class KnownCause:
    title: Text
    sign: Text
    fixes: dict[str, Text]  # by library
    examples: dict[str, ExampleLink] = field(default_factory=dict)

    def fixes_in(self, library: str) -> dict[str, Text]:
        """Return the fix in one library, or all of them if that library has none of its own."""
        return next(({name: self.fixes[name]} for name in (library, ANY) if name in self.fixes), self.fixes)

    def example_in(self, library: str) -> ExampleLink | None:
        return self.examples.get(library) or next(iter(self.examples.values()), None)


def _runs(queues: str = "", tf_data: str = "", torch: str = "") -> dict[str, ExampleLink]:
    presets = {"tf.data": tf_data, "torch": torch}
    found = {
        name: ExampleLink("pipeline", {"library": name, "preset": preset}) for name, preset in presets.items() if preset
    }
    return found | ({"queues": ExampleLink("pipeline", {"preset": queues})} if queues else {})


def _layout(view: str, **more: str) -> dict[str, ExampleLink]:
    return {ANY: ExampleLink("layout", {"view": view, **more})}


_FILLING = {"files": "40,40", "capacity": "70", "min_after_dequeue": "60", "schedule": "eager", "num_epochs": "1"}
_BIG_BUFFER = {"library": "tf.data", "files": "40,40", "ops": "files().shuffle(60,seed=1).batch(4)", "epochs": "1"}
_PART_CACHED = {"library": "tf.data", "ops": "files().cache().take(6).batch(3)"}
_RAGGED = {"library": "tf.data", "ops": "from_tensor_slices().batch(5).batch(3)"}

CAUSES = {
    "ran_out": KnownCause(
        Text("The data has simply run out"),
        Text("The loop asked for another batch after the last one."),
        {
            "queues": Text(
                "Catch OutOfRangeError, then call coord.join. If that raises an error, it is the real cause."
            ),
            "tf.data": Text(
                "Leave steps_per_epoch out, or add repeat() to the dataset. Use a for loop instead of get_next."
            ),
            "torch": Text("Use a for loop, or make a new iterator with iter(loader) when the old one ends."),
        },
        _runs("last_batch", "too_many_steps"),
    ),
    "missing_file": KnownCause(
        Text("A file is missing"),
        Text("A name is opened only when its turn comes, so some batches may arrive first."),
        {
            ANY: Text(
                "Check the path from the folder where the script runs, and look for a line break at the end of the "
                "name."
            )
        },
        _runs("missing_file"),
    ),
    "no_initializer": KnownCause(
        Text("num_epochs without local_variables_initializer"),
        Text("No batch arrives, and coord.join raises FailedPreconditionError. The global initializer is not enough."),
        {"queues": Text("Run tf.local_variables_initializer() before start_queue_runners.")},
        _runs("no_initializer"),
    ),
    "no_files": KnownCause(
        Text("The file pattern matches nothing"),
        Text("The dataset is empty: its folder or pattern gave no files."),
        {
            ANY: Text("Print the list of files just before it is used. Check the folder, the extension and its case."),
            "torch": Text(
                "Print len(dataset) before making the DataLoader. Check the folder, the extension and its case."
            ),
        },
        _runs("empty_list"),
    ),
    "compressed_or_damaged": KnownCause(
        Text("The file is compressed, or damaged"),
        Text(
            "A failure at byte 0 means a gzip file read as plain, the reverse, or no TFRecord at all. A later one "
            "means damage."
        ),
        {
            "tf.data": Text(
                "Give TFRecordDataset the compression_type that the file was written with. If it is damaged, write "
                "it again, and close the writer."
            ),
            "queues": Text(
                "Give TFRecordReader the options that the file was written with. If it is damaged, write it again, "
                "and close the writer."
            ),
        },
        _runs("damaged"),
    ),
    "undecodable": KnownCause(
        Text("A record does not decode"),
        Text("It always stops at the same record, which isn't what the parser was told to expect."),
        {
            ANY: Text(
                "Print that record. Look for a header line, a blank line, a feature's name, or a file that is no "
                "picture."
            )
        },
        _layout("tfrecord"),
    ),
    "empty_files": KnownCause(
        Text("The files are empty, or hold less than one batch"),
        Text("No batch arrives, yet coord.join returns cleanly."),
        {"queues": Text("Check the files' sizes. For a small set, use allow_smaller_final_batch=True.")},
        {"queues": ExampleLink("pipeline", {"preset": "empty_files", "num_epochs": "1"})},
    ),
    "no_join": KnownCause(
        Text("coord.join is left out, so the real error stays hidden"),
        Text("The program ends early with status 0. Add coord.join to see which of the other causes it is."),
        {"queues": Text("Call coord.request_stop and coord.join before the session closes.")},
        _runs("no_join"),
    ),
    "join_hangs": KnownCause(
        Text("coord.join waits for threads that were never told to stop"),
        Text(
            "With endless epochs the threads never end by themselves. Nor does one that waits on a queue that nobody "
            "closes."
        ),
        {
            "queues": Text(
                "Call coord.request_stop before coord.join. Close a hand-made queue with cancel_pending_enqueues=True."
            )
        },
        {"queues": ExampleLink("pipeline", {"num_epochs": "none", "max_batches": "2"})},
    ),
    "no_runners": KnownCause(
        Text("The queue runners were never started"),
        Text(
            "No message and no CPU use, from the first sess.run. Starting them before building the pipeline does the "
            "same."
        ),
        {"queues": Text("Call tf.train.start_queue_runners after the whole pipeline is built.")},
        _runs("no_runners"),
    ),
    "no_coordinator": KnownCause(
        Text("A thread died, and there is no Coordinator"),
        Text("Further up, the log says Exception in QueueRunner. Some batches may arrive first."),
        {
            "queues": Text(
                "Mend the error on that line. Give start_queue_runners a Coordinator, so that the next one stops the "
                "run."
            )
        },
        _runs("no_coordinator"),
    ),
    "spinning": KnownCause(
        Text("Every file is empty, and the epochs are endless"),
        Text("No message, but one core is busy. A binary file shorter than one record counts as empty."),
        {"queues": Text("Check the files' sizes, and record_bytes.")},
        _runs("empty_files"),
    ),
    "filling_buffer": KnownCause(
        Text("It is only filling a large shuffle queue"),
        Text("Nothing is broken. No record comes out until the buffer is full, so the CPU is busy and memory grows."),
        {
            "tf.data": Text(
                "Wait, or lower buffer_size. Shuffle the file names too, and shuffle before the map that decodes."
            ),
            "queues": Text("Wait, or lower min_after_dequeue. Shuffle the file names too, and use several readers."),
        },
        {"queues": ExampleLink("pipeline", _FILLING), "tf.data": ExampleLink("pipeline", _BIG_BUFFER)},
    ),
    "partial_cache": KnownCause(
        Text("The cache was only partly read"),
        Text("A cache is kept only after a whole pass, so this one is thrown away, and the data is read again."),
        {"tf.data": Text("Put take before cache. After a look at one batch, the warning is harmless.")},
        {"tf.data": ExampleLink("pipeline", _PART_CACHED)},
    ),
    "uneven_ranks": KnownCause(
        Text("One rank waits for another that has left the loop"),
        Text(
            "Ranks with unequal numbers of batches do this at the end of an epoch. So does a rank that crashed: read "
            "every rank's log."
        ),
        {"torch": Text("Count each rank's batches. Use DistributedSampler, or stop every rank at the smallest share.")},
        _runs(torch="uneven"),
    ),
    "worker_killed": KnownCause(
        Text("A DataLoader's worker was killed"),
        Text(
            "Usually memory ran out. Each worker has a copy of the dataset, and keeps prefetch_factor batches in "
            "shared memory."
        ),
        {
            "torch": Text(
                "Lower num_workers or prefetch_factor, or give Docker a larger --shm-size. With num_workers=0, a "
                "hidden error shows."
            )
        },
        _runs(torch="slow_worker"),
    ),
    "too_many_workers": KnownCause(
        Text("There are more workers than cores"),
        Text("It is only a warning. The spare workers take memory, and make nothing faster."),
        {"torch": Text("Lower num_workers to the number of cores.")},
        _runs(torch="slow_worker"),
    ),
    "workers_duplicate": KnownCause(
        Text("Every worker delivers the whole dataset"),
        Text("Each worker has its own copy of an IterableDataset, so each record comes once for each worker."),
        {
            "torch": Text("In __iter__, ask get_worker_info() for this worker's id, and keep only its share."),
            "tf.data": Text("Give each worker a shard, before any shuffle."),
        },
        _runs(torch="unsplit", tf_data="shard_last"),
    ),
    "ranks_duplicate": KnownCause(
        Text("Every rank delivers the whole dataset"),
        Text("More GPUs don't shorten the epoch."),
        {"torch": Text("Use DistributedSampler. In an IterableDataset, split by rank as well as by worker.")},
        _runs(torch="no_sampler"),
    ),
    "early_repeats": KnownCause(
        Text("repeat comes before shuffle"),
        Text("Some records come a second time before others have come once."),
        {"tf.data": Text("Shuffle before repeat")},
        _runs(tf_data="repeat_first"),
    ),
    "too_few_shards": KnownCause(
        Text("There are fewer shards than workers"),
        Text("Whole files are dealt out, so some workers get none."),
        {"torch": Text("Use no more workers, over all ranks, than there are shards, or write more shards.")},
        _runs(torch="few_files"),
    ),
    "unequal_shapes": KnownCause(
        Text("The records of one batch have different shapes"),
        Text("A batch is one array, so only equal shapes can be stacked."),
        {
            "tf.data": Text("Resize in a map before batch, or use padded_batch."),
            "torch": Text("Resize or convert in __getitem__, or pad in a collate_fn."),
            "queues": Text("Resize before batching, or use dynamic_pad=True."),
        },
        {"tf.data": ExampleLink("pipeline", _RAGGED)},
    ),
    "undefined_shapes": KnownCause(
        Text("The record's shape isn't known when the graph is built"),
        Text("decode_raw and the picture decoders give tensors of unknown size, and a queue needs fixed ones."),
        {ANY: Text("Reshape, resize or call set_shape before batching.")},
        _layout("walk"),
    ),
    "label_out_of_range": KnownCause(
        Text("A label is outside the model's classes"),
        Text(
            "Labels must run from 0 to one below the number of classes. If later ones are junk, record_bytes is wrong."
        ),
        {
            ANY: Text(
                "Print the smallest and largest label. Subtract 1, widen the last layer, or correct the record's size."
            )
        },
        _layout("mistakes"),
    ),
    "last_batch_of_one": KnownCause(
        Text("The last batch holds a single record"),
        Text("BatchNorm can't train on one value, so it fails at the end of an epoch."),
        {"torch": Text("Set drop_last=True for training. To predict for one record, call model.eval() first.")},
        _runs(torch="batch_of_one"),
    ),
    "channel_order": KnownCause(
        Text("The channels are on the wrong axis"),
        Text("PyTorch and CIFAR's files put the channels first. TensorFlow, Pillow and Matplotlib put them last."),
        {
            "torch": Text(
                "Move the axis with permute. view and reshape only relabel the bytes, and scramble the picture."
            ),
            ANY: Text(
                "Move the axis with transpose, or permute in PyTorch. reshape only relabels the bytes, and scrambles "
                "the picture."
            ),
        },
        _layout("playground"),
    ),
    "not_transposed": KnownCause(
        Text("The bytes were reshaped, but not transposed"),
        Text("Nine small grey copies of the picture."),
        {ANY: Text("Reshape to [3, 32, 32], then transpose with [1, 2, 0].")},
        _layout("mistakes"),
    ),
    "not_contiguous": KnownCause(
        Text("view was called after permute"),
        Text("permute changes the strides and moves no bytes, and view needs them in order."),
        {"torch": Text("Use reshape, or call contiguous() before view.")},
        _layout("playground", library="torch"),
    ),
    "size_mismatch": KnownCause(
        Text("A record is not the size that the code expects"),
        Text("A reshape must use every value, and no more."),
        {ANY: Text("Cut the label off before reshaping, and decode with the type and size that were written.")},
        _layout("mistakes", step="3"),
    ),
    "shuffle_not_allowed": KnownCause(
        Text("shuffle=True has nothing to shuffle here"),
        Text(
            "It only picks a sampler. So it can't go with another sampler, or with an IterableDataset, which has no "
            "indices."
        ),
        {"torch": Text("Leave shuffle out of DataLoader. Let the sampler shuffle, or shuffle inside __iter__.")},
        _runs(torch="ranks"),
    ),
    "old_api": KnownCause(
        Text("This is TensorFlow 1's code, run on TensorFlow 2"),
        Text("Sessions and queues have moved to tf.compat.v1, and need graph mode."),
        {ANY: Text("Import tensorflow.compat.v1 as tf and call tf.disable_v2_behavior(), or move to tf.data.")},
        {"queues": ExampleLink("pipeline", {})},
    ),
    "capacity_too_small": KnownCause(
        Text("capacity is not above min_after_dequeue"),
        Text("The queue could never rise above min_after_dequeue, so nothing could be drawn."),
        {"queues": Text("Make capacity min_after_dequeue plus a few batches.")},
        {"queues": ExampleLink("pipeline", {})},
    ),
    "two_fetches": KnownCause(
        Text("Image and label are fetched in two calls"),
        Text(
            "The pictures look right, and each label is valid but belongs to a later record. eval() counts as a call."
        ),
        {"queues": Text("Fetch both in one call")},
        _runs("two_fetches"),
    ),
    "shuffled_apart": KnownCause(
        Text("Pictures and labels are shuffled apart"),
        Text(
            "Each label is valid, but another record's. Predictions on a shuffled dataset, held against a second "
            "pass, do the same."
        ),
        {"tf.data": Text("Zip first, then shuffle")},
        _runs(tf_data="shuffled_apart"),
    ),
    "extra_fetch": KnownCause(
        Text("An extra fetch takes every other batch"),
        Text("An epoch ends after half the steps. Look for a second sess.run or eval(), often for a summary."),
        {"queues": Text("Remove the extra fetch")},
        _runs("extra_fetch"),
    ),
    "last_batch": KnownCause(
        Text("The last, partial batch is dropped"),
        Text("Fewer than batch_size records are missing, all at the very end."),
        {
            "tf.data": Text("Leave drop_remainder out, at least for evaluation."),
            "torch": Text("Leave drop_last out, at least for evaluation."),
            "queues": Text("Allow a smaller final batch"),
        },
        _runs("last_batch", "dropped_evaluation"),
    ),
    "same_order": KnownCause(
        Text("Every epoch draws the same random numbers"),
        Text("The data is shuffled, but in the same way each time."),
        {
            "torch": Text("Call sampler.set_epoch(epoch), and set the seed once, before the loop."),
            "tf.data": Text("Put cache before shuffle, and leave reshuffle_each_iteration on."),
        },
        _runs(torch="no_set_epoch", tf_data="cache_last"),
    ),
    "leak": KnownCause(
        Text("Validation records are also trained on"),
        Text("A split that is made after a shuffle changes with each new order."),
        {
            "tf.data": Text("Split one fixed order, then shuffle"),
            "torch": Text("Give random_split a seeded generator"),
        },
        _runs(tf_data="leak"),
    ),
    "weak_mixing": KnownCause(
        Text("The shuffle buffer is small, and the data is sorted"),
        Text("Classes come in blocks, and the loss jumps when the class changes."),
        {ANY: Text("Shuffle the file names and read several files at once, or make the buffer as large as the data.")},
        _runs("by_class", "small_buffer"),
    ),
}


class Symptom(NamedTuple):
    title: Text
    causes: tuple[str, ...]


# Links name these.
SYMPTOMS = {
    "closed": Symptom(
        Text("“is closed and has insufficient elements”"),
        ("ran_out", "missing_file", "no_initializer", "no_files", "compressed_or_damaged", "empty_files", "no_join"),
    ),
    "hang": Symptom(
        Text("It hangs"), ("no_runners", "uneven_ranks", "filling_buffer", "no_coordinator", "spinning", "join_hangs")
    ),
    "duplicates": Symptom(Text("Records come twice"), ("workers_duplicate", "ranks_duplicate", "early_repeats")),
    "same_order": Symptom(Text("Every epoch has the same order"), ("same_order",)),
    "too_good": Symptom(Text("Validation is too good"), ("leak",)),
    "blocks": Symptom(Text("Classes come in blocks"), ("weak_mixing",)),
    "labels": Symptom(Text("My labels are wrong"), ("two_fetches", "shuffled_apart", "label_out_of_range")),
    "picture": Symptom(Text("My picture is a grey grid"), ("not_transposed",)),
    "skipped": Symptom(Text("Some records never arrive"), ("last_batch", "extra_fetch")),
    "other": Symptom(Text("Another error"), ("old_api", "size_mismatch", "unequal_shapes", "channel_order")),
}
