"""One sentence for each finding. It says what was seen, and leaves the cause to whoever knows the pipeline."""

from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.core.words import Text, t

_SENTENCES = {
    Kind.NOTHING: Text("Nothing is delivered at all."),
    Kind.UNEVEN_RANKS: Text("The ranks get unequal numbers of batches ({counts}), so one waits for ever."),
    Kind.MISLABELLED: Text("The model is given another record's label with {count:,} of the {total:,} pictures."),
    Kind.LEAK: Text(
        "Validation leaks. The model also trains on {count:,} of the {total:,} records that it is validated on, so its "
        "score looks too good."
    ),
    Kind.UNSEEN_CLASSES: Text("Validation has classes that the model never trains on: {names}."),
    Kind.NOT_AUGMENTED: Text("Switching the random crop off for validation has switched it off for training too."),
    Kind.DUPLICATES: Text(
        "Records come more than once in epoch {epoch}. The model sees {count:,} of them up to {most} times."
    ),
    Kind.SAME_DRAWS: Text("Every rank draws the very same records, so more ranks only repeat the work."),
    Kind.NEVER_DRAWN: Text("The sampler can only ever draw the first {count:,} records of the training set."),
    Kind.DRAWN_BY_WEIGHT: Text(
        "Each file counts as a class. Their shares are {before} in the data, and {after} as drawn. "
        "To get there, the sampler repeats some records and passes over others."
    ),
    Kind.EARLY_REPEATS: Text("Some records come a second time before others have come once."),
    Kind.COUNTED_TWICE: Text(
        "{count:,} records are validated up to {most} times, so they count for too much in the score."
    ),
    Kind.RAN_OUT: Text("Epoch {epoch} runs out of data after {count:,} of its {total:,} steps."),
    Kind.LOST: Text("Epoch {epoch} never delivers {count:,} of the {total:,} records."),
    Kind.SAME_AUGMENTATION: Text("Every worker crops its pictures in the very same way."),
    Kind.SHARED_TRANSFORM: Text(
        "Validation records are changed at random, as training records are, so the score is partly luck."
    ),
    Kind.IDLE_WORKERS: Text("No record comes from {count} of the {total} workers."),
    Kind.FROZEN_ORDER: Text("The data has the same order each time the model goes through it."),
    Kind.FROZEN_LATER: Text("The data has the same order each time the model goes through it, except for the first."),
    Kind.FROZEN_AUGMENTATION: Text("The second epoch draws the very same crops as the first."),
    Kind.FROZEN_BATCHES: Text("The same records share a batch each time the model goes through the data."),
    Kind.WEAK_MIXING: Text("The classes are badly mixed. {reason}"),
    Kind.WEAK_SHUFFLE: Text("The records are badly shuffled. {reason}"),
    Kind.SHARED_HELD_OUT: Text(
        "Validation and test data share {count:,} of their records, so the test is not independent."
    ),
    Kind.BATCH_OF_ONE: Text("A training batch holds a single record."),
    Kind.SHORT_BATCHES: Text("An epoch has {count} short batches, where only the last one should be short."),
}


def sentence(finding: Finding) -> Text:
    if finding.kind is Kind.COUNTED_TWICE and finding.figures["count"] == 1:
        return Text(
            "One record is validated {most} times, so it counts {most} times in the score.",
            most=finding.figures["most"],
        )
    return _SENTENCES[finding.kind].filled(**finding.figures)


def describe(finding: Finding) -> str:
    return str(sentence(finding))


def all_clear(table: Deliveries) -> str:
    """Say what holds when nothing was found, and no more."""
    if table.cut_short or table.records is None:
        return t("No record comes twice before the data starts again, as far as this run goes.")
    if VALIDATION in table.split:
        return t("Every record is delivered, and none is in both training and validation.")
    if len(list(table.passes(TRAIN))) > 1:
        return t("Every record comes once each time through the data, and the order changes from one time to the next.")
    return t("Every record comes exactly once.")
