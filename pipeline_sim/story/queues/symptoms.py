"""A way in by symptom: its likely causes, how to tell them apart, and where each one can be seen running."""

import re
from dataclasses import dataclass
from functools import partial

from pipeline_sim.words import Text


@dataclass(frozen=True)
class Cause:
    title: Text
    sign: Text  # how to tell it from the others
    query: dict[str, str]
    page: str = "pipeline"
    clue: str = ""  # a pattern that, in a pasted error, points to this cause


@dataclass(frozen=True)
class Symptom:
    title: Text
    advice: Text
    pattern: str
    causes: tuple[Cause, ...]


_CLOSED = (
    Cause(
        Text("The data has simply run out"),
        Text("coord.join returns cleanly, and you got about as many batches as you expected."),
        {"preset": "last_batch"},
    ),
    Cause(
        Text("A file is missing"),
        Text("coord.join raises NotFoundError. Look for a wrong folder, or a line break at the end of a name."),
        {"preset": "missing_file"},
        # With TensorFlow 2's variables, a forgotten initializer is a NotFoundError too, about a "Container".
        clue="(?s:(NotFoundError|NOT_FOUND)(?!.*Container))|No such file",
    ),
    Cause(
        Text("num_epochs without local_variables_initializer"),
        Text("No batch arrives, and coord.join raises FailedPreconditionError. The global initializer is not enough."),
        {"preset": "no_initializer"},
        clue="FailedPrecondition|uninitialized value|limit_epochs",
    ),
    Cause(
        Text("The file pattern matches nothing"),
        Text("No batch arrives, and the error says that the producer requires a non-null input tensor."),
        {"preset": "empty_list"},
        clue="non-null input",
    ),
    Cause(
        Text("A record is damaged, or does not decode"),
        Text("It always stops at the same place, and coord.join raises DataLossError or InvalidArgumentError."),
        {"preset": "damaged"},
        clue=r"DataLoss|(corrupted|truncated) record|inflate\(\)|Expect \d+ fields|not a valid int|is required but",
    ),
    Cause(
        Text("The files are empty, or hold less than one batch"),
        Text("No batch arrives, yet coord.join returns cleanly."),
        {"preset": "empty_files", "num_epochs": "1"},
    ),
    Cause(
        Text("coord.join is left out, so the real error stays hidden"),
        Text("The program ends early with status 0. Add coord.join to see which of the other causes it is."),
        {"preset": "no_join"},
        clue="Skipping cancelled enqueue|Enqueue operation was cancelled",
    ),
)
_HANG = (
    Cause(
        Text("The queue runners were never started"),
        Text(
            "No message and no CPU use, from the first sess.run. Starting them before building the "
            "pipeline does the same."
        ),
        {"preset": "no_runners"},
        clue="DeadlineExceeded|Timed out waiting|no queue runners",
    ),
    Cause(
        Text("A thread died, and there is no Coordinator"),
        Text("Further up, the log says Exception in QueueRunner. Some batches may arrive first."),
        {"preset": "no_coordinator"},
        clue="Exception in QueueRunner",
    ),
    Cause(
        Text("Every file is empty, and the epochs are endless"),
        Text("No message, but one core is busy. A binary file shorter than one record counts as empty."),
        {"preset": "empty_files"},
    ),
    Cause(
        Text("It is only filling a large shuffle queue"),
        Text(
            "The CPU is busy and memory grows. The first batch comes after min_after_dequeue "
            "records, and the rest quickly."
        ),
        {"files": "40,40", "capacity": "70", "min_after_dequeue": "60", "schedule": "eager", "num_epochs": "1"},
    ),
)
_LABELS = (
    Cause(
        Text("Image and label are fetched in two calls"),
        Text(
            "The pictures look right, and each label is valid but belongs to a later record. eval() counts as a call."
        ),
        {"preset": "two_fetches"},
    ),
    Cause(
        Text("record_bytes is wrong"),
        Text("The first label is right, later ones are junk such as 156, and the pictures drift sideways."),
        {"view": "mistakes"},
        page="layout",
        clue="label value of|outside the valid range",
    ),
)
_PICTURE = (
    Cause(
        Text("The bytes were reshaped, but not transposed"),
        Text("Nine small grey copies of the picture. Reshape to [3, 32, 32], then transpose with [1, 2, 0]."),
        {"view": "mistakes"},
        page="layout",
    ),
)
_SKIPPED = (
    Cause(
        Text("An extra fetch takes every other batch"),
        Text("An epoch ends after half the steps. Look for a second sess.run or eval(), often for a summary."),
        {"preset": "extra_fetch"},
    ),
    Cause(
        Text("The last, partial batch is dropped"),
        Text("Fewer than batch_size records are missing, all at the very end."),
        {"preset": "last_batch"},
    ),
)

_OTHER = (
    Cause(
        Text("Eager execution is on"),
        Text(
            "Queues need graph mode. Start with tf.compat.v1.disable_v2_behavior(), "
            "as the program here does, or move to tf.data."
        ),
        {},
        clue="eager execution",
    ),
    Cause(
        Text("A record is not the size that the code expects"),
        Text(
            "Compare the two numbers in the message. One apart is the label byte or record_bytes; "
            "four times is the dtype."
        ),
        {"view": "mistakes", "step": "3"},
        page="layout",
        clue="Input to reshape|Expected size|Input to DecodeRaw|Shape mismatch",
    ),
)

SYMPTOMS = {
    "closed": Symptom(
        Text("“is closed and has insufficient elements”"),
        Text(
            "This message only says that the queue was closed. Call coord.join: it raises the real "
            "error, if there is one."
        ),
        "insufficient elements|OutOfRange|is closed",
        _CLOSED,
    ),
    "hang": Symptom(
        Text("It hangs"),
        Text("The trainer waits on a queue that nobody fills or closes. Look at the CPU use and at the log."),
        r"\bhang|\bhung|freez|frozen|stuck|for ?ever|never returns|卡|挂起|没反应",
        _HANG,
    ),
    "labels": Symptom(
        Text("My labels are wrong"),
        Text("Draw a few pictures with their labels, and see whether the labels are valid classes at all."),
        "label|标签",
        _LABELS,
    ),
    "picture": Symptom(
        Text("My picture is a grey grid"),
        Text("CIFAR stores all the red values, then all the green, then all the blue."),
        r"gr[ae]y|grid|scrambled|3 ?[x×] ?3|灰|九宫格",
        _PICTURE,
    ),
    "skipped": Symptom(
        Text("Some records never arrive"),
        Text("Count the records that you get, and see how many are missing."),
        r"\bskip(s|ped)\b|half|every other|never arrive|丢|一半",
        _SKIPPED,
    ),
    "other": Symptom(
        Text("Another error"),
        Text("Paste it above, or compare it with these."),
        "",
        _OTHER,
    ),
}


def mentions(pasted: str, pattern: str) -> bool:
    return bool(pattern and re.search(pattern, pasted, re.IGNORECASE))


def recognise(pasted: str) -> tuple[str | None, list[Cause]]:
    """Return the symptom that some text describes, and the causes that it names outright."""

    found = partial(mentions, pasted)
    named = {name: [cause for cause in symptom.causes if found(cause.clue)] for name, symptom in SYMPTOMS.items()}
    # A thread's log line quotes the error that killed it, but what the programmer is left with is a hang.
    for name in ("hang", *SYMPTOMS):
        if named[name]:
            return name, named[name]
    return next((name for name, symptom in SYMPTOMS.items() if found(symptom.pattern)), None), []
