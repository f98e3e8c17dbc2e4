"""Mistakes with a weighted sampler, and in resuming from a checkpoint."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "class_weights",
        question=Text("Why does WeightedRandomSampler give me only one class?"),
        title=Text("One weight for each class"),
        cause=Text(
            "WeightedRandomSampler draws places in its list of weights, and uses them as indices. With one weight "
            "for each class, it only ever fetches the first few records. It needs one weight for each record."
        ),
        fixes=(Fix(TORCH, Text("Give each record its class's weight"), Text("Write class_weights[labels].")),),
        findings=(Kind.NEVER_DRAWN,),
        symptoms=("duplicates", "skipped"),
        examples=(on_stage(TORCH, "class_weights"),),
        keywords=Text("imbalanced classes, oversampling, rare class, balance"),
    ),
    Mistake(
        "same_draws",
        question=Text("Can I use WeightedRandomSampler on several GPUs?"),
        title=Text("Every rank draws the same sample"),
        cause=Text(
            "WeightedRandomSampler knows nothing of ranks. If they all have the same seed, they all draw the same "
            "records, and a second GPU adds nothing new."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Add the rank to the seed"),
                Text("To keep an epoch as long as before, also divide num_samples by the number of ranks."),
            ),
        ),
        findings=(Kind.SAME_DRAWS,),
        symptoms=("duplicates",),
        examples=(on_stage(TORCH, "same_draws"),),
        keywords=Text("imbalanced classes, oversampling, rare class, balance"),
    ),
    Mistake(
        "resumed",
        question=Text("Why does training differ after I resume from a checkpoint?"),
        title=Text("The checkpoint doesn't hold the loader's state"),
        cause=Text(
            "A DataLoader doesn't remember where it was, and a new process draws its random numbers from the "
            "start. So it begins the epoch again, or skips ahead in another order. Either way, some records come "
            "twice, and with skipping others never come."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Save the position and the generator's state"),
                Text("Save the state from the start of the epoch. Restore it, then skip the batches that are done."),
            ),
        ),
        findings=(Kind.DUPLICATES, Kind.LOST, Kind.FROZEN_ORDER, Kind.FROZEN_LATER),
        symptoms=("duplicates", "skipped"),
        examples=(on_stage(TORCH, "resumed"),),
        keywords=Text("restart, continue training, preempted, interrupted"),
    ),
)
