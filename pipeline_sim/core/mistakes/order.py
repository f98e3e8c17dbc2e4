"""Mistakes in shuffling, and in the random numbers behind it."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import ANY, QUEUES, TF_DATA, TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "weak_mixing",
        question=Text("How big should my buffer be?"),
        title=Text("The shuffle buffer is too small"),
        cause=Text(
            "A shuffle buffer can only mix records that lie close together on disk. If the data is sorted by "
            "class, the buffer must span many classes, and only one as large as the data gives a full shuffle."
        ),
        fixes=(
            Fix(ANY, Text("Make the buffer as large as the data")),
            Fix(
                ANY,
                Text("Shuffle the files, and read several at once"),
                Text("That helps when the data is too large for memory."),
                name="files",
            ),
        ),
        findings=(Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE, Kind.FROZEN_ORDER),
        symptoms=("blocks",),
        examples=(on_stage(TF_DATA, "small_buffer"),),
        keywords="buffer_size, min_after_dequeue",
    ),
    Mistake(
        "not_shuffled",
        question=Text("Why does each batch hold only one class?"),
        title=Text("Nothing shuffles the records"),
        cause=Text(
            "Without a shuffle, the records come in their order on disk, in every epoch. Data is often stored "
            "class by class, so the model learns one class at a time and forgets the others."
        ),
        fixes=(
            Fix(TORCH, Text("Set shuffle=True"), Text("With a DistributedSampler, set it on the sampler.")),
            Fix(TF_DATA, Text("Add a shuffle"), Text("Put it before batch.")),
            Fix(
                TF_DATA,
                Text("Set shuffle=True"),
                Text("In Keras's folder helpers, that is the default."),
                name="folder",
            ),
            Fix(QUEUES, Text("Use shuffle_batch")),
        ),
        findings=(Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE, Kind.FROZEN_ORDER),
        symptoms=("blocks", "same_order"),
        examples=(
            on_stage(TORCH, data="by_class", files="8,8,8", sampler="sequential", batch_size="4", epochs="1"),
            on_stage(TF_DATA, "small_buffer", ops="files().batch(4)"),
        ),
    ),
    Mistake(
        "no_set_epoch",
        question=Text("Why is every epoch the same?"),
        title=Text("set_epoch is never called"),
        cause=Text(
            "DistributedSampler and Hugging Face's streams shuffle with their seed and the number of the epoch. That "
            "number stays 0 until you call set_epoch, so every epoch gets the same order."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Call set_epoch"),
                Text(
                    "Put sampler.set_epoch(epoch) at the start of each epoch, or dataset.set_epoch(epoch) for a "
                    "stream. Lightning and Accelerate do that for a sampler."
                ),
            ),
        ),
        findings=(Kind.FROZEN_ORDER,),
        symptoms=("same_order",),
        examples=(on_stage(TORCH, "no_set_epoch"),),
        keywords=Text("DistributedSampler, several GPUs"),
    ),
    Mistake(
        "reseeded",
        question=Text("I set shuffle=True, so why does the order never change?"),
        title=Text("The seed is set in every epoch"),
        cause=Text(
            "Setting a seed starts the random numbers again from the beginning. Inside the loop, that makes the "
            "sampler draw the same order in each epoch."
        ),
        fixes=(Fix(TORCH, Text("Set the seed once, before the loop")),),
        findings=(Kind.FROZEN_ORDER, Kind.FROZEN_LATER),
        symptoms=("same_order",),
        examples=(on_stage(TORCH, "reseeded"),),
        keywords="manual_seed",
    ),
    Mistake(
        "cache_after_shuffle",
        question=Text("Why does shuffle stop working when I add cache?"),
        title=Text("cache comes after shuffle"),
        cause=Text(
            "cache stores the records in the order of the first epoch, and replays them from then on. The shuffle "
            "before it never runs again."
        ),
        fixes=(
            Fix(TF_DATA, Text("Cache before shuffle")),
            Fix(TF_DATA, Text("Shuffle again after cache"), name="again"),
        ),
        findings=(Kind.FROZEN_ORDER, Kind.FROZEN_LATER, Kind.FROZEN_BATCHES),
        symptoms=("same_order",),
        examples=(on_stage(TF_DATA, "cache_last"),),
    ),
    Mistake(
        "cached_augmentation",
        question=Text("Why does my augmentation give the same pictures in every epoch?"),
        title=Text("cache comes after augmentation"),
        cause=Text(
            "cache stores the records as they come out of the first epoch, random crops and flips included. The "
            "map before it never runs again."
        ),
        fixes=(Fix(TF_DATA, Text("Cache before the random map")),),
        findings=(Kind.FROZEN_AUGMENTATION,),
    ),
    Mistake(
        "discarded_shuffle",
        question=Text("Why does dataset.shuffle() do nothing?"),
        title=Text("The result of shuffle is thrown away"),
        cause=Text("shuffle returns a new dataset, and leaves the old one as it was."),
        fixes=(Fix(TF_DATA, Text("Assign the result of shuffle")),),
        findings=(Kind.FROZEN_ORDER, Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE),
        symptoms=("same_order",),
    ),
    Mistake(
        "cycled",
        question=Text("Does itertools.cycle shuffle my loader again?"),
        title=Text("cycle replays the first epoch"),
        cause=Text(
            "itertools.cycle goes through the loader once, and keeps every batch in memory. From then on it replays "
            "those batches, with the same order and the same augmentation."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Start the loader again for each pass"),
                Text("Write a generator with “while True: yield from loader”."),
            ),
        ),
        findings=(Kind.FROZEN_ORDER,),
        symptoms=("same_order",),
    ),
    Mistake(
        "no_reshuffle",
        question=Text("What does reshuffle_each_iteration do?"),
        title=Text("reshuffle_each_iteration is off"),
        cause=Text(
            "With reshuffle_each_iteration=False, shuffle draws the same random numbers in every epoch. That is "
            "right before a split, but training needs a new order each time."
        ),
        fixes=(
            Fix(TF_DATA, Text("Reshuffle each epoch")),
            Fix(TF_DATA, Text("Shuffle again after the split"), name="again"),
        ),
        findings=(Kind.FROZEN_ORDER, Kind.FROZEN_BATCHES),
        symptoms=("same_order",),
        examples=(on_stage(TF_DATA, "no_reshuffle"),),
    ),
    Mistake(
        "batch_before_shuffle",
        question=Text("Should shuffle come before or after batch?"),
        title=Text("batch comes before shuffle"),
        cause=Text(
            "After batch, shuffle can only move whole batches. Records that were neighbours stay together, so no "
            "batch is any better mixed."
        ),
        fixes=(Fix(TF_DATA, Text("Shuffle before batch")),),
        findings=(Kind.FROZEN_BATCHES, Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE),
        symptoms=("blocks",),
        examples=(on_stage(TF_DATA, "batch_first"),),
        keywords=Text("same records always together, shuffle first or batch first"),
    ),
    Mistake(
        "early_repeats",
        question=Text("Why do some records come twice before others come once?"),
        title=Text("repeat comes before shuffle"),
        cause=Text(
            "After repeat, the shuffle buffer holds the end of one epoch and the start of the next. It draws from "
            "both, so the epochs blur together."
        ),
        fixes=(Fix(TF_DATA, Text("Shuffle before repeat")),),
        findings=(Kind.EARLY_REPEATS,),
        symptoms=("duplicates",),
        examples=(on_stage(TF_DATA, "repeat_first"),),
    ),
    Mistake(
        "with_replacement",
        question=Text("Why does my sampler skip some records and repeat others?"),
        title=Text("Records are drawn with replacement"),
        cause=Text(
            "Each draw picks from all the records, whichever came before. So an epoch misses about a third of "
            "them, and brings others several times."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Draw without replacement"),
                Text("RandomSampler does by default, but np.random.choice needs replace=False."),
            ),
        ),
        findings=(Kind.DUPLICATES, Kind.LOST),
        symptoms=("skipped",),
        examples=(on_stage(TORCH, sampler="replacement"),),
    ),
    Mistake(
        "new_iterator",
        question=Text("Why does next(iter(loader)) keep giving the same batch?"),
        title=Text("Each step starts a new iterator"),
        cause=Text(
            "iter(loader) starts an epoch, so the loop only ever gets an epoch's first batch. Without a shuffle that "
            "is always the same one. With a shuffle, some records come again before others have come once."
        ),
        fixes=(Fix(ANY, Text("Make the iterator once, before the loop"), Text("Make another only when it runs out.")),),
        findings=(Kind.DUPLICATES, Kind.LOST, Kind.FROZEN_ORDER, Kind.WEAK_MIXING),
    ),
    Mistake(
        "keras_frozen_arrays",
        question=Text("Why does Keras give my arrays one order in all epochs?"),
        title=Text("Keras shuffles arrays only once"),
        cause=Text(
            "On TensorFlow, Keras 3.16.0 seeds its shuffle of arrays with the same number in every epoch. So fit "
            "repeats one order, although shuffle=True."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Give fit a dataset in place of arrays"),
                Text("Use tf.data.Dataset.from_tensor_slices((x, y)).shuffle(len(x)).batch(batch_size)."),
            ),
        ),
        findings=(Kind.FROZEN_ORDER,),
        symptoms=("same_order",),
    ),
    Mistake(
        "shuffled_apart",
        question=Text("Why don't my labels match my pictures after a shuffle?"),
        title=Text("Labels are shuffled apart"),
        cause=Text(
            "Pictures and labels each get an order of their own, and are then paired as they come. Comparing "
            "predictions with labels from a second pass over shuffled data goes wrong in the same way."
        ),
        fixes=(Fix(TF_DATA, Text("Zip first, then shuffle")),),
        findings=(Kind.MISLABELLED,),
        symptoms=("labels",),
        examples=(on_stage(TF_DATA, "shuffled_apart"),),
        keywords=Text("predict, confusion matrix, accuracy at chance"),
    ),
    Mistake(
        "second_pass",
        question=Text("Why is my confusion matrix random, although evaluate gives a good score?"),
        title=Text("Labels come from a second pass"),
        cause=Text(
            "The predictions come in one order, and the labels are collected in another, because the data "
            "is shuffled. Keras's folder helpers shuffle unless you tell them not to."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Don't shuffle the data that you predict on"),
                Text("With validation_split, keep the shuffle, and collect labels and predictions in one loop."),
            ),
            Fix(TORCH, Text("Don't shuffle the data that you predict on")),
        ),
        findings=(Kind.MISLABELLED,),
        symptoms=("labels",),
        keywords="predict, confusion_matrix, classification_report",
    ),
    Mistake(
        "copied_generator",
        question=Text("Why does my random augmentation repeat itself?"),
        title=Text("A random generator is copied"),
        cause=Text(
            "PyTorch gives each worker new seeds for torch, random and np.random. A generator that you keep on "
            "the dataset is only copied, so each new worker draws the same numbers from it."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Draw from torch"),
                Text("Or seed your generator in each worker, from get_worker_info().seed."),
            ),
        ),
        findings=(Kind.SAME_AUGMENTATION, Kind.FROZEN_AUGMENTATION),
        examples=(on_stage(TORCH, "same_crops"),),
        keywords=Text("NumPy, identical crops, same random numbers in workers"),
    ),
    Mistake(
        "shuffle_not_allowed",
        question=Text("Why does DataLoader refuse shuffle=True?"),
        title=Text("shuffle=True can't be used here"),
        cause=Text(
            "shuffle=True only picks a sampler, which lists indices. So it can't go with another sampler, or with "
            "an IterableDataset, which has no indices."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Leave shuffle out of DataLoader"),
                Text("Let the sampler shuffle. An IterableDataset takes no sampler, and must shuffle inside __iter__."),
            ),
        ),
        messages=("ValueError: sampler option is mutually exclusive with shuffle",),
    ),
)
