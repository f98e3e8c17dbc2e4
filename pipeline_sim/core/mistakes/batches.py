"""Mistakes in forming batches, and in counting them."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import ANY, QUEUES, TF_DATA, TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

_SHORT_ONES_GO = Text("The records in short batches are left out.")
_DROP_LAST = Fix(TORCH, Text("Set drop_last for training"), name="drop", cost=_SHORT_ONES_GO)

MISTAKES = (
    Mistake(
        "ran_out",
        question=Text("Why does my input run out of data?"),
        title=Text("The loop outlasts the data"),
        cause=Text(
            "The loop asked for another batch after the last one. A dataset ends after one pass, unless it is "
            "repeated or started again."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Leave steps_per_epoch out"),
                Text("Or add repeat(). In your own loop, use for instead of next."),
            ),
            Fix(TORCH, Text("Use a for loop"), Text("Or make a new iterator with iter(loader) when the old one ends.")),
            Fix(
                QUEUES,
                Text("Catch OutOfRangeError, then call coord.join"),
                Text("If join raises an error, that is the real cause."),
            ),
        ),
        findings=(Kind.RAN_OUT,),
        messages=("UserWarning: Your input ran out of data; interrupting training.",),
        symptoms=("closed",),
        examples=(on_stage(TF_DATA, "too_many_steps"),),
        keywords=Text("steps_per_epoch, StopIteration, second epoch is empty, stops early"),
    ),
    Mistake(
        "end_of_sequence",
        question=Text("Does “Local rendezvous is aborting” mean that something broke?"),
        title=Text("A dataset has reached its end"),
        cause=Text(
            "TensorFlow logs this line with OUT_OF_RANGE when a loop reaches the end of a dataset. Sound programs "
            "print it too, and no record is lost."
        ),
        fixes=(Fix(TF_DATA, Text("Nothing needs fixing")),),
        messages=("Local rendezvous is aborting with status: OUT_OF_RANGE: End of sequence",),
        harmless=True,
    ),
    Mistake(
        "last_batch",
        question=Text("Where did my last few records go?"),
        title=Text("The last batch is dropped"),
        cause=Text(
            "The last records are too few to fill a batch, and the pipeline is set to throw such a batch away. "
            "That does little harm in shuffled training, but a score then leaves those records out."
        ),
        fixes=(
            Fix(TF_DATA, Text("Keep the last batch"), Text("Leave drop_remainder out, at least for evaluation.")),
            Fix(TORCH, Text("Keep the last batch"), Text("Leave drop_last out, at least for evaluation.")),
            Fix(QUEUES, Text("Allow a smaller final batch")),
        ),
        findings=(Kind.LOST, Kind.NOTHING),
        symptoms=("skipped",),
        examples=(on_stage(TF_DATA, "dropped_evaluation"), on_stage(QUEUES, "last_batch")),
        keywords=Text("drop_last, drop_remainder, not all pictures are evaluated"),
    ),
    Mistake(
        "last_batch_of_one",
        question=Text("Why does BatchNorm fail at the end of an epoch?"),
        title=Text("A batch holds one record"),
        cause=Text(
            "When one record is left over, it makes a batch of its own. A BatchNorm1d can't train on a single "
            "value, so it stops the run."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Change batch_size a little"),
                Text("To predict for a single record, call model.eval() first."),
            ),
            _DROP_LAST,
        ),
        findings=(Kind.BATCH_OF_ONE,),
        messages=("ValueError: Expected more than 1 value per channel when training",),
        examples=(on_stage(TORCH, "batch_of_one"),),
    ),
    Mistake(
        "short_batches",
        question=Text("Why are several of my batches too small?"),
        title=Text("Each worker ends with a short batch"),
        cause=Text(
            "With an IterableDataset, each worker makes batches from its own share, so each can end with a short "
            "one. No record is lost, so this is often fine as it is."
        ),
        fixes=(Fix(TORCH, Text("Use one worker"), cost=Text("Loading may be slower.")), _DROP_LAST),
        findings=(Kind.SHORT_BATCHES,),
        examples=(on_stage(TORCH, "short_batches"),),
    ),
    Mistake(
        "short_batch",
        question=Text("Why does view fail only on the last batch?"),
        title=Text("The code assumes a full batch"),
        cause=Text(
            "The last batch holds whatever is left, so it is often smaller than batch_size. A shape with the "
            "batch size written into it doesn't fit that one."
        ),
        fixes=(Fix(TORCH, Text("Take the size from the batch"), Text("Write x.view(x.size(0), -1).")),),
        messages=("RuntimeError: shape '[64, 784]' is invalid for input of size 25088",),
    ),
    Mistake(
        "not_batched",
        question=Text("Why does my model want one more axis?"),
        title=Text("The records aren't batched"),
        cause=Text(
            "A model takes a batch, whose first axis counts the records. It was given a single record, which "
            "lacks that axis."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Batch the records"),
                Text("Add batch to the dataset, for validation too. For one record, write x[None]."),
            ),
        ),
        messages=("ValueError: expected shape=(None, 28, 28, 1), found shape=(28, 28, 1)",),
        keywords=Text("dimension"),
    ),
    Mistake(
        "batched_twice",
        question=Text("Why do my batches have an extra axis?"),
        title=Text("The records are batched twice"),
        cause=Text(
            "A second batch stacks whole batches. It fails when it meets a short one, because only equal shapes "
            "can be stacked."
        ),
        fixes=(
            Fix(TF_DATA, Text("Batch only once"), Text("Keras's image_dataset_from_directory has batched already.")),
            Fix(TF_DATA, Text("Set drop_remainder"), name="drop", cost=_SHORT_ONES_GO),
        ),
        examples=(on_stage(TF_DATA, ops="from_tensor_slices().batch(5).batch(3)"),),
        keywords=Text("dimension"),
    ),
    Mistake(
        "unequal_shapes",
        question=Text("How do I batch records of different sizes?"),
        title=Text("The records of a batch differ in shape"),
        cause=Text(
            "A batch is one array, so all its records must have the same shape. Pictures of different sizes, or "
            "sentences of different lengths, can't be stacked as they are."
        ),
        fixes=(
            Fix(TF_DATA, Text("Resize in a map before batch, or use padded_batch")),
            Fix(TORCH, Text("Resize in __getitem__, or pad in a collate_fn")),
            Fix(QUEUES, Text("Resize before batching, or use dynamic_pad=True")),
        ),
        messages=("RuntimeError: stack expects each tensor to be equal size",),
        symptoms=("other",),
        keywords=Text("variable length, padding"),
    ),
    Mistake(
        "not_collatable",
        question=Text("Why can't DataLoader batch what my dataset returns?"),
        title=Text("A record is not a tensor"),
        cause=Text(
            "DataLoader can batch tensors, arrays, numbers and strings, and lists or dicts of them. The dataset "
            "returned something else, such as a PIL image or None."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Return tensors from __getitem__"),
                Text(
                    "Convert a picture in the transform, and look for a missing return. "
                    "Other objects need a collate_fn."
                ),
            ),
        ),
        messages=("TypeError: default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists",),
    ),
    Mistake(
        "no_length",
        question=Text("Why doesn't len work on my loader?"),
        title=Text("The dataset has no length"),
        cause=Text(
            "A stream doesn't know how many records it has until it has been read. So whatever needs that number "
            "fails, such as len or a sampler."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Work out the number of steps yourself"),
                Text("Divide the number of records by the batch size, and round up."),
            ),
            Fix(TORCH, Text("Give the dataset a __len__, if you know it"), name="len"),
        ),
        messages=("TypeError: The dataset length is unknown.",),
        keywords="IterableDataset",
    ),
    Mistake(
        "not_a_list",
        question=Text("How do I get one batch from my loader?"),
        title=Text("A loader is used as a list or an iterator"),
        cause=Text(
            "A loader makes its batches only as a loop goes through it, so it can't be indexed. iter starts such "
            "a pass, and Python's own next takes a batch from it."
        ),
        fixes=(Fix(ANY, Text("Write next(iter(loader)), or use a for loop")),),
        messages=("TypeError: 'DataLoader' object is not subscriptable",),
    ),
    Mistake(
        "unequal_lengths",
        question=Text("Why are my inputs and labels refused together?"),
        title=Text("The arrays hold different numbers of records"),
        cause=Text(
            "Inputs and labels are paired along their first axis, so it must be equally long in all of them. One "
            "may have been filtered, split or reshaped without the others."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Give every array one row for each record"),
                Text("Print their shapes, and check the order of what train_test_split returns."),
            ),
        ),
        messages=("AssertionError: Size mismatch between tensors",),
    ),
)
