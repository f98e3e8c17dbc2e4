"""Mistakes in dividing data into training and validation."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import ANY, TF_DATA, TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "leak",
        question=Text("Why is my validation score too good to be true?"),
        title=Text("The split comes after a shuffle"),
        cause=Text(
            "take and skip each get a new order from the shuffle before them, in every epoch. So the model is "
            "validated on records that it has trained on. list_files shuffles too, unless you tell it not to."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Split one fixed order, then shuffle"),
                Text("Give the shuffle before the split a seed and reshuffle_each_iteration=False."),
            ),
        ),
        findings=(Kind.LEAK, Kind.SHARED_HELD_OUT, Kind.LOST),
        symptoms=("too_good",),
        examples=(on_stage(TF_DATA, "leak"),),
        keywords="take, skip",
    ),
    Mistake(
        "overlapping_split",
        question=Text("Why are training pictures in my validation set?"),
        title=Text("Training and validation overlap"),
        cause=Text(
            "Training doesn't leave out all the records that validation uses. The model has seen those records, "
            "so its score says too little about new data."
        ),
        fixes=(
            Fix(ANY, Text("Split once, and give each side its own part")),
            Fix(TF_DATA, Text("Take as many as are skipped"), name="take"),
            Fix(TF_DATA, Text("Give both calls the same seed and the same shuffle"), name="seed"),
        ),
        findings=(Kind.LEAK, Kind.SHARED_HELD_OUT),
        symptoms=("too_good",),
        examples=(on_stage(TF_DATA, "split", validation="take(6).batch(3)"),),
    ),
    Mistake(
        "unseeded_split",
        question=Text("Does random_split need a seed?"),
        title=Text("random_split differs between ranks"),
        cause=Text(
            "Each rank calls random_split with its own random numbers, and so holds out other records. What one "
            "rank validates on, another trains on."
        ),
        fixes=(Fix(TORCH, Text("Give random_split a seeded generator")),),
        findings=(Kind.LEAK,),
        symptoms=("too_good",),
        examples=(
            on_stage(TORCH, "ranks", validation="4", split_seed="none", seed="none", batch_size="2", epochs="1"),
        ),
    ),
    Mistake(
        "shared_transform",
        question=Text("How do I give the parts of random_split different transforms?"),
        title=Text("Both parts share one transform"),
        cause=Text(
            "The parts of a split are only lists of indices into one dataset, which has one transform. Either "
            "validation is augmented at random, or training isn't augmented at all."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Make the dataset twice, once for each transform"),
                Text("Then take a Subset of each, with the indices of one split."),
            ),
        ),
        findings=(Kind.SHARED_TRANSFORM, Kind.NOT_AUGMENTED),
        examples=(on_stage(TORCH, "shared_transform"),),
    ),
    Mistake(
        "unseen_classes",
        question=Text("Why is my validation accuracy zero for some classes?"),
        title=Text("The split holds out whole classes"),
        cause=Text(
            "If the data is stored class by class, its last rows hold classes of their own, which the model never "
            "learns. Keras's validation_split takes those last rows, before any shuffle."
        ),
        fixes=(Fix(ANY, Text("Shuffle once, with a seed, before the split")),),
        findings=(Kind.UNSEEN_CLASSES,),
        examples=(on_stage(TF_DATA, "sorted_split"),),
    ),
    Mistake(
        "padded_validation",
        question=Text("Why does my validation score change with the number of GPUs?"),
        title=Text("Validation is padded"),
        cause=Text(
            "DistributedSampler repeats a few records, to give every rank an equal share. That does little harm "
            "in training, but in validation they count double in the score."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Give each rank a plain slice"),
                Text("Add up the ranks' totals after the loop, since their numbers of batches may differ."),
            ),
        ),
        findings=(Kind.COUNTED_TWICE,),
        examples=(on_stage(TORCH, "padding"),),
        keywords=Text("evaluation, metrics, accuracy differs"),
    ),
    Mistake(
        "split_lengths",
        question=Text("Why does random_split refuse my lengths?"),
        title=Text("The lengths of a split don't add up"),
        cause=Text(
            "The lengths must add up to the length of the dataset exactly. Rounding each of them down leaves a "
            "record over."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Work out the last length by subtraction"),
                Text("From PyTorch 1.13 on, you can also give fractions that add up to 1."),
            ),
        ),
        messages=("ValueError: Sum of input lengths does not equal the length of the input dataset!",),
    ),
    Mistake(
        "split_needs_seed",
        question=Text("Why does validation_split ask for a seed?"),
        title=Text("validation_split has no seed"),
        cause=Text(
            "Keras shuffles the files before it splits them, once for each subset that you ask for. Without one "
            "seed for both calls, the two subsets would overlap."
        ),
        fixes=(Fix(TF_DATA, Text("Give both calls the same seed")),),
        messages=(
            "ValueError: If using `validation_split` and shuffling the data, you must provide a `seed` argument",
        ),
    ),
)
