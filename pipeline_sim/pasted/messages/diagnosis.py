"""Goes by what the exception says and by the library that raised it, never by the code that a traceback quotes."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from pipeline_sim.core.mistakes import ANY, MISTAKES, Example, Fix, search, with_symptom
from pipeline_sim.core.words import Text, t
from pipeline_sim.pasted.messages.signs import CLOSED, SIGNS, Sign

_LONGEST_LINE = 2000
_LONGEST_DESCRIPTION = 400
_MOST_RESULTS = 5
_BESIDES = Text("The log also shows this:")
_NOISE = re.compile(r"\x1b\[[\d;]*m|^\[(?:rank|default)\d+\]: ?|^\d{1,3}: |^\(\w+ pid=\d+\) |^E {3}|^> ")
_FRAME = re.compile(r'^(\s*)File ["\w~/].*(?:, line \d+|:\d+, in )')
_NOTEBOOK_CODE = re.compile(r"^\s*(?:-+> *)?\d+(?: |$)")
_EXCEPTION = re.compile(
    r"^[\s`]*(?:\(\d\) )?(?:\w+\.)*(?:[A-Z]\w*(?:Error|Exception)|(?<=\.)error|StopIteration|KeyboardInterrupt)"
    r"(?::|$| \(see| +Traceback)|^Segmentation fault"
)
# These only say that another process has failed, or that the user has given up.
_ONLY_A_WRAPPER = re.compile(
    r"ChildFailedError|Process(Raised|Exited)Exception|SignalException|KeyboardInterrupt|CalledProcessError|BrokenPipe|"
    r"Connection (closed|reset) by peer|killed by signal: Terminated|output of generator .{0,80}Found: None"
)
_WARNING = re.compile(r"Warning: |WARNING|^[WI]\d{4} |^[-\d :.]*[WI] (tensorflow|external)/")
_LIBRARIES = {
    "queues": r"QueueRunner|queue_runner|_producer|(FIFO|Shuffle)Queue|coord(inator)?\.|sess\.run|shuffle_batch",
    "torch": r"torch|DataLoader|NCCL|webdataset|IterableDataset|set_epoch|\bDDP\b|\branks?\b|stack expects",
    "tf.data": r"tensorflow|keras|tf\.|IteratorGetNext|steps_per_epoch|dataset_op",
}


class Answer(NamedTuple):
    """An entry of the catalogue, cut down to what applies."""

    title: str
    cause: str
    fixes: tuple[Fix, ...]
    example: Example | None

    def lines(self) -> list[str]:
        """For the command line."""
        fixes = [f"  Fix: {fix}" if fix.library == ANY else f"  Fix ({fix.library}): {fix}" for fix in self.fixes]
        return [self.title, f"  {self.cause}", *fixes]


def answer(name: str, library: str = ANY, figures: str = "", fix: str = "") -> Answer:
    mistake = MISTAKES[name]
    fixes = (mistake.fix(library, fix),) if fix else mistake.fixes_in(library)
    example = None if fix else mistake.example_in(library)
    return Answer(str(mistake.title), f"{figures} {mistake.cause}".strip(), fixes, example)


@dataclass(frozen=True)
class Diagnosis:
    """`explain --json` prints these fields."""

    cause: str | None = None  # only a mistake that the message itself shows
    library: str = ANY
    figures: str = ""  # what the message's numbers say
    others: tuple[str, ...] = ()  # mistakes that look the same, or that the log also shows
    unrelated: bool = False  # what stopped the program is nothing that is known here
    fix: str = ""  # the name of the cause's one fix that applies
    searched: bool = False  # the text is no message, and `others` are the results of a search for its words

    @property
    def answer(self) -> Answer | None:
        return answer(self.cause, self.library, self.figures, self.fix) if self.cause else None

    @property
    def lead_in(self) -> str:
        """The sentence that comes before the others, or that says why there are none."""
        if self.cause:
            return t("It may also be one of these:") if self.others else ""
        if self.searched:
            if self.others:
                return t("A description can't show the cause. These mistakes match your words:")
            return t("No mistake that I know matches your words. Try other words, or paste the error or the code.")
        if self.unrelated:
            return t("This is not an input-pipeline error that I know.") + f" {_BESIDES}" * bool(self.others)
        if all(MISTAKES[name].harmless for name in self.others):
            return t("This message is no fault.")
        return t("This text doesn't show the cause. It may be one of these:")


class _Match(NamedTuple):
    sign: Sign
    figures: str
    sure: bool


def diagnose(text: str) -> Diagnosis:
    lines = _lines(text)
    whole, said = "\n".join(lines), _without_frames(lines)
    library = next((name for name, pattern in _LIBRARIES.items() if re.search(pattern, whole)), ANY)
    raised = any(map(_EXCEPTION.match, said))
    found = everything = _matches("\n".join(dict.fromkeys(said)), whole)
    if fatal := _what_stopped_it(said):
        found = {name: match for name, match in everything.items() if match.sign.elsewhere} | _matches(fatal, whole)
    for name, match in found.items():
        if match.sure and not MISTAKES[name].harmless:
            alike = [each.name for each in with_symptom("closed")] if name == "ran_out" and CLOSED in whole else []
            others = [each for each in dict.fromkeys([*everything, *alike]) if each != name]
            explained = ("dataset_raised", "worker_killed") if match.sign.elsewhere else ("dataset_raised",)
            faults = tuple(each for each in others if not (MISTAKES[each].harmless or each in explained))
            return Diagnosis(name, library, match.figures, faults, fix=match.sign.fix)
    if found and not (raised and all(MISTAKES[name].harmless for name in found)):
        return Diagnosis(None, library, others=tuple(found))
    if raised or len(said) < len(lines) or len(text) > _LONGEST_DESCRIPTION:
        return Diagnosis(None, library, others=tuple(everything), unrelated=True)
    results = tuple(mistake.name for mistake in search(text)[:_MOST_RESULTS])
    return Diagnosis(None, library, others=results, unrelated=not results, searched=True)


def _what_stopped_it(said: list[str]) -> str:
    """Return the last exception's message, or nothing if any line of the log may show the cause."""
    raised = [number for number, line in enumerate(said) if _EXCEPTION.match(line)]
    own = [number for number in raised if not _ONLY_A_WRAPPER.search(said[number])]
    rest = said[own[-1] :] if own else said
    was_interrupted = not own and any("KeyboardInterrupt" in said[number] for number in raised)
    if not raised or was_interrupted or any(CLOSED in line for line in rest):
        return ""
    return "\n".join(line for line in rest if _EXCEPTION.match(line) or not _WARNING.search(line))


def has_exception(text: str) -> bool:
    return any(map(_EXCEPTION.match, _lines(text)))


def _lines(text: str) -> list[str]:
    """Drop the colours of a terminal, the prefixes of launchers, and the no-break spaces of web pages."""
    return [_NOISE.sub("", line[:_LONGEST_LINE]).replace("\u00a0", " ") for line in text.splitlines()]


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


def _matches(message: str, whole: str) -> dict[str, _Match]:
    """Return each mistake that a message shows, by its most telling sign."""
    found: dict[str, _Match] = {}
    for sign in SIGNS:
        known = found.get(sign.mistake)
        match = None if known and known.sure else re.search(sign.pattern, message, re.MULTILINE)
        if not match or not re.search(sign.where, whole):
            continue
        line = message[message.rfind("\n", 0, match.start()) + 1 :].partition("\n")[0]
        sentence = sign.figures(match) if sign.figures else ""
        if sentence is not None and not (sign.unless and re.search(sign.unless, line)):
            found[sign.mistake] = _Match(sign, sentence, bool(re.search(sign.sure_in, whole)))
    return found
