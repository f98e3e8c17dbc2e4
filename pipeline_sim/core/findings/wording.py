"""One sentence for each finding. It says what was seen, and leaves the cause to whoever knows the pipeline."""

from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.core.words import Text, t

_SENTENCES = {
    Kind.NOTHING: Text("Nothing is delivered at all."),
    Kind.UNEVEN_RANKS: Text("The ranks get unequal numbers of batches ({counts}), so one waits for ever."),
    Kind.MISLABELLED: Text("Pictures come with another record's label: {count:,} of {total:,}."),
    Kind.LEAK: Text(
        "Validation leaks: over all epochs it uses {total:,} records, and the model trains on {count:,} of them."
    ),
    Kind.UNSEEN_CLASSES: Text("Validation has classes that the model never trains on: {names}."),
    Kind.NOT_AUGMENTED: Text("Switching the random crop off for validation has switched it off for training too."),
    Kind.DUPLICATES: Text("Records come more than once in epoch {epoch}: {count:,} of them, up to {most} times."),
    Kind.SAME_DRAWS: Text("Every rank draws the very same records, so more ranks only repeat the work."),
    Kind.NEVER_DRAWN: Text("The sampler can only ever draw the first {count:,} records of the training set."),
    Kind.DRAWN_BY_WEIGHT: Text(
        "Each file counts as a class. Their shares are {before} in the data, and {after} as drawn. "
        "To get there, the sampler repeats some records and passes over others."
    ),
    Kind.EARLY_REPEATS: Text("Some records come a second time before others have come once."),
    Kind.COUNTED_TWICE: Text("Validation counts records more than once: {count:,} of them, up to {most} times."),
    Kind.RAN_OUT: Text("Epoch {epoch} runs out of data after {count:,} of its {total:,} steps."),
    Kind.LOST: Text("Epoch {epoch} never delivers {count:,} of the {total:,} records."),
    Kind.SAME_AUGMENTATION: Text("Every worker crops its pictures in the very same way."),
    Kind.SHARED_TRANSFORM: Text("Held-out records are augmented at random."),
    Kind.IDLE_WORKERS: Text("Some workers deliver nothing: {count} of the {total}."),
    Kind.FROZEN_ORDER: Text("Every pass over the data has the same order."),
    Kind.FROZEN_LATER: Text("From the second on, every pass over the data has the same order."),
    Kind.FROZEN_AUGMENTATION: Text("The second epoch draws the very same crops as the first."),
    Kind.FROZEN_BATCHES: Text("The same records share a batch in every pass over the data."),
    Kind.WEAK_MIXING: Text("The classes are badly mixed. {reason}"),
    Kind.WEAK_SHUFFLE: Text("The records are badly shuffled. {reason}"),
    Kind.SHARED_HELD_OUT: Text("Validation and test data share records: {count:,} of them."),
    Kind.BATCH_OF_ONE: Text("A training batch holds a single record."),
    Kind.SHORT_BATCHES: Text("An epoch has {count} short batches, and not just a last one."),
}


def sentence(finding: Finding) -> Text:
    return _SENTENCES[finding.kind].filled(**finding.figures)


def describe(finding: Finding) -> str:
    return str(sentence(finding))


def all_clear(table: Deliveries) -> str:
    """Say what holds when nothing was found, and no more."""
    if table.cut_short or table.records is None:
        return t("No record comes twice in one pass over the data, as far as this run goes.")
    if VALIDATION in table.split:
        return t("Every record is delivered, and none is in both training and validation.")
    if len(list(table.passes(TRAIN))) > 1:
        return t("Every record comes once in each pass over the data, and the order changes between passes.")
    return t("Every record comes exactly once.")
