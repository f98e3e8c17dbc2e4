"""Goes by what the exception says and by the library that raised it, never by the code that a traceback quotes."""

import re
from dataclasses import dataclass

from pipeline_sim.pasted.messages.causes import ANY, CAUSES, SYMPTOMS
from pipeline_sim.pasted.messages.signs import CLOSED, COMPLAINTS, SIGNS
from pipeline_sim.pasted.python.source import lines_of

_LONGEST_LINE = 2000
_LONGEST_COMPLAINT = 400
_NOISE = re.compile(r"^\[(?:rank|default)\d+\]: ?|^E {3}")
_FRAME = re.compile(r'^(\s*)File ["\w~/].*(?:, line \d+|:\d+, in )')
_NOTEBOOK_CODE = re.compile(r"^\s*(?:-+> *)?\d+(?: |$)")
_EXCEPTION = re.compile(
    r"^\s*(?:\(\d\) )?(?:\w+\.)*(?:[A-Z]\w*(?:Error|Exception)|StopIteration|KeyboardInterrupt)(?::|$| \(see|"
    r" +Traceback)"
)
_ONLY_A_WRAPPER = re.compile(
    r"ChildFailedError|Process(Raised|Exited)Exception|KeyboardInterrupt|CalledProcessError|BrokenPipe"
)
_LIBRARIES = {
    "queues": r"QueueRunner|queue_runner|_producer|(FIFO|Shuffle)Queue|coord(inator)?\.|sess\.run|shuffle_batch",
    "torch": r"torch|DataLoader|NCCL|webdataset|IterableDataset|set_epoch|\bDDP\b|\branks?\b|stack expects",
    "tf.data": r"tensorflow|keras|tf\.|IteratorGetNext|steps_per_epoch|dataset_op",
}


@dataclass(frozen=True)
class Diagnosis:
    cause: str | None = None  # the likeliest
    library: str = ANY
    figures: str = ""  # what the message's numbers say
    others: tuple[str, ...] = ()  # causes that look the same, or that the log also shows
    unrelated: bool = False  # what stopped the program is nothing that is known here


def diagnose(text: str) -> Diagnosis:
    lines = [_NOISE.sub("", line[:_LONGEST_LINE]) for line in lines_of(text)]
    whole, said = "\n".join(lines), _without_frames(lines)
    library = next((name for name, pattern in _LIBRARIES.items() if re.search(pattern, whole)), ANY)
    raised = [number for number, line in enumerate(said) if _EXCEPTION.match(line)]
    everything = _signs("\n".join(dict.fromkeys(said)), whole)
    found = everything
    if raised and not (_ONLY_A_WRAPPER.search(said[raised[-1]]) or CLOSED in "".join(said[raised[-1] :])):
        # The last exception is what stopped the program. Anything before it was survived.
        found = _signs("\n".join(said[raised[-1] :]), whole)
        if "no_coordinator" in everything:
            found = everything
    if found:
        cause, sentence = next(iter(found.items()))
        alike = SYMPTOMS["closed"].causes if cause == "ran_out" and CLOSED in whole else ()
        return Diagnosis(
            cause, library, sentence, tuple(each for each in dict.fromkeys([*everything, *alike]) if each != cause)
        )
    if raised or len(said) < len(lines) or len(text) > _LONGEST_COMPLAINT:
        return Diagnosis(None, library, others=tuple(everything), unrelated=True)
    return _complaint(text, library)


def has_exception(text: str) -> bool:
    return any(_EXCEPTION.match(_NOISE.sub("", line[:_LONGEST_LINE])) for line in lines_of(text))


def _without_frames(lines: list[str]) -> list[str]:
    """Leave out each frame of a traceback, and the code that it quotes."""
    kept, indent, notebook = [], None, any(line.lstrip().startswith("--") and "> " in line for line in lines)
    for line in lines:
        if frame := _FRAME.match(line):
            indent = len(frame[1])
        elif (indent is not None and line[: indent + 1].isspace()) or (notebook and _NOTEBOOK_CODE.match(line)):
            continue
        else:
            indent = None
            kept.append(line)
    return kept


def _signs(message: str, whole: str) -> dict[str, str]:
    """Return each cause that a message shows, with what its numbers say."""
    found: dict[str, str] = {}
    for sign in SIGNS:
        match = None if sign.cause in found else re.search(sign.pattern, message, re.MULTILINE)
        if not match or (sign.where and not re.search(sign.where, whole)):
            continue
        line = message[message.rfind("\n", 0, match.start()) + 1 :].partition("\n")[0]
        sentence = sign.figures(match) if sign.figures else ""
        if sentence is not None and not (sign.unless and re.search(sign.unless, line)):
            found[sign.cause] = sentence
    return found


def _complaint(text: str, library: str) -> Diagnosis:
    for symptom, cause, patterns in COMPLAINTS:
        if all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns):
            alike = [each for each in SYMPTOMS[symptom].causes if each != cause]
            if library != ANY:
                alike = [each for each in alike if {library, ANY} & CAUSES[each].fixes.keys()] or alike
            return Diagnosis(cause or None, library, others=tuple(alike))
    return Diagnosis(None, library, unrelated=True)
