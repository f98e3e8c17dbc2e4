"""Follows a pasted program on every rank, and reports what its loops consumed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import UnequalShapes
from pipeline_sim.libraries.tf_data.engine.node import TooMuchWork
from pipeline_sim.pasted.libraries import arrays, dice, flags, queues, standard, tf_data, torch
from pipeline_sim.pasted.python import objects, source
from pipeline_sim.pasted.python.expressions import Frame
from pipeline_sim.pasted.python.given import STAND_IN_RECORDS, Given
from pipeline_sim.pasted.python.run import HURRY_FROM, MAX_STEPS, Caveat, RankRun, Tone, TooLong
from pipeline_sim.pasted.python.statements import block, finish
from pipeline_sim.pasted.python.values import MISHAPS, Class, Function, Raised, likely

CALLS = {**standard.CALLS, **flags.CALLS, **arrays.CALLS, **dice.CALLS, **tf_data.CALLS, **queues.CALLS, **torch.CALLS}
_ASSUMED_EPOCHS = 2
_STAND_IN_STEP = 24  # it divides evenly among the usual numbers of ranks, workers and files
_ABOUT_DATA = re.compile(r"DataLoader|[Dd]ataset|_producer|batch\b|shuffle")


@dataclass(frozen=True)
class Transcript:
    code: str  # the paste as Python 3, line for line
    given: Given
    runs: list[RankRun]  # one for each rank
    notes: list[Caveat]

    @property
    def library(self) -> str:
        run = self.runs[0]
        if run.state(queues.Graph).ops:
            return "queues"
        feed = run.passes[0].feed if run.passes else None
        return "" if feed is None else "torch" if isinstance(feed, torch.PastedLoader) else "tf.data"

    def has(self, *tones: Tone) -> bool:
        return any(note.tone in tones for note in self.notes)

    @property
    def exact(self) -> bool:
        return self.library in ("torch", "tf.data") and all(note.tone is Tone.ASSUMED for note in self.notes)

    @property
    def ranks(self) -> list[dict[str, list[Any]]]:
        """All that each rank consumed from each feed: a record's number, or a list for a batch."""
        return [_consumed(run) for run in self.runs]


def numbers(batch: Any) -> Any:
    return [numbers(each) for each in batch] if isinstance(batch, list) else batch.number


def _consumed(run: RankRun) -> dict[str, list[Any]]:
    consumed: dict[str, list[Any]] = {}
    for each in run.passes:
        if each.batches or each.ended:
            consumed.setdefault(each.name, []).extend(map(numbers, each.batches))
    return consumed


def read(text: str, files: tuple[int, ...] | None = None, world_size: int | None = None) -> Transcript:
    """`files` is the records in each file that the code reads. Both are assumed if they are needed and not given."""
    code, tree = source.parse(text)
    given = Given(files, world_size or 1)
    runs = _follow_ranks(code, tree, given)
    # The first reading shows what the program needs. If that is not what it was given, it is read again.
    fitting = Given(files, world_size or min(64, given.asked_rank or 1), _stand_in(given), given.numbered_by_name())
    same = all(getattr(fitting, name) == getattr(given, name) for name in ("world_size", "stand_in", "numbers"))
    if (not same or (given.numbers and not files)) and runs[0].steps <= MAX_STEPS:
        given, runs = fitting, _follow_ranks(code, tree, fitting)
    notes = [*dict.fromkeys(note for run in runs for note in run.notes), *_about(given, world_size)]
    reading = Transcript(code, given, runs, sorted(notes, key=lambda note: note.line))
    if reading.exact and reading.library == "tf.data" and _differs(reading, tree, replace(given, eager=True)):
        timing = Text("Background threads work ahead by varying amounts, and that changes later passes.")
        reading.notes.append(Caveat(Tone.CHANCE, 0, timing))
    if given.asked_gpu and (not reading.exact or _differs(reading, tree, replace(given, gpu=False))):
        reading.notes.append(Caveat(Tone.CHANCE, 0, Text("The machine is taken to have a GPU.")))
    return reading


def _stand_in(asked: Given) -> int:
    """Return a size at which the program's own numbers make sense."""
    if not asked.asked_size or asked.files:
        return STAND_IN_RECORDS
    return asked.exactly or max(1, -(-min(asked.at_least, 10**6) * 2 // _STAND_IN_STEP)) * _STAND_IN_STEP


def _about(given: Given, world_size: int | None) -> Iterator[Caveat]:
    if world_size is None and given.world_size > 1:
        yield Caveat(
            Tone.ASSUMED, 0, Text("The code is for several ranks, so it is run on {count}.", count=given.world_size)
        )
    if given.numbers != given.numbered_by_name() or (given.patterns and not given.numbers):
        yield Caveat(Tone.CHANCE, 0, Text("The code doesn't say which files these are."))
    if given.asked_size and not given.numbers and len(given.files or ()) > 1:
        text = Text("The code names no files, so the sizes are added up: {count:,}.", count=sum(given.counts))
        yield Caveat(Tone.ASSUMED, 0, text)
    if given.files and given.numbers and len(given.numbers) != len(given.files):
        # Some of the files are still known apart, if their names have numbers.
        by_name = len(given.numbers) < len(given.files) and all(re.search(r"\d", name) for name in given.numbers)
        text = Text(
            "The code names {named} files, and {count} were given.", named=len(given.numbers), count=len(given.files)
        )
        yield Caveat(Tone.ASSUMED if by_name else Tone.SIZE, 0, text)


def _differs(reading: Transcript, tree: ast.Module, given: Given) -> bool:
    """Say whether the program may consume something else in other surroundings."""
    runs = _follow_ranks(reading.code, tree, given)
    unsure = any(note.tone is not Tone.ASSUMED for run in runs for note in run.notes)
    return unsure or [_consumed(run) for run in runs] != reading.ranks


def _follow_ranks(code: str, tree: ast.Module, given: Given) -> list[RankRun]:
    return [_follow(code, tree, given, rank) for rank in range(given.world_size)]


def _follow(code: str, tree: ast.Module, given: Given, rank: int) -> RankRun:
    run = RankRun(given, rank, CALLS)
    run.library = (
        "torch" if re.search(r"torch|DataLoader", code) and not re.search(r"\btf\b|tensorflow|keras", code) else ""
    )
    run.reads_rank = bool(re.search(r"[\"']RANK[\"']", code))
    run.watchers += [dice.watch, queues.watch, tf_data.watch, torch.watch]
    run.adopters += [standard.adopt, arrays.adopt, queues.adopt, tf_data.adopt]
    for part in partial(finish, block(Frame(run, run.module), tree.body)), partial(_complete, run, code):
        try:
            part()
        except Raised as raised:
            if raised.args != ("SystemExit",):
                run.note(Tone.UNREAD, Text("The program seems to stop here, with {error}.", error=raised.args[0]))
        except (TooLong, TooMuchWork):
            run.note(Tone.UNREAD, Text("The reading stops here, at its limit of {limit:,} steps.", limit=MAX_STEPS))
            break
        except UnequalShapes:
            run.note(Tone.UNREAD, Text("The program seems to stop here, with {error}.", error="InvalidArgumentError"))
        except RecursionError:
            raise InputError(t("This code's calls are nested too deeply to follow.")) from None
        except MISHAPS:
            run.note(Tone.UNREAD, Text("The reading stops here, at something that isn't understood."))
    return run


def _complete(run: RankRun, code: str) -> None:
    """A fragment may define a function and never call it, or build a pipeline and never loop over it."""
    run.unsure, run.depth, run.aside = 0, 0, False
    lines = code.split("\n")

    def about_data(node: ast.AST) -> bool:
        return any(map(_ABOUT_DATA.search, lines[node.lineno - 1 : node.end_lineno]))  # type: ignore[attr-defined]

    defined = [(name, likely(value)) for name, value in reversed(run.module.items())]
    for name, value in sorted(defined, key=lambda pair: pair[0] != "main"):
        if run.feeds or run.state(queues.Graph).ops:
            break
        if isinstance(value, Function) and not value.called and (name == "main" or about_data(value.node)):
            run.note(Tone.CHANCE, Text("Nothing calls {name}, so it is called here.", name=name), value.node.lineno)
            objects.label_feed(objects.call(run, value), name)
        elif isinstance(value, Class) and value.node and about_data(value.node):
            instance = objects.call(run, value)
            for method, member in list(value.names.items()):
                if isinstance(member, Function) and not member.called and not method.startswith("__"):
                    objects.label_feed(objects.call(run, member, instance), method)
            if run.feeds:
                run.note(Tone.CHANCE, Text("Nothing calls {name}, so it is called here.", name=name), value.node.lineno)
    if run.feeds and not run.passes and run.steps < HURRY_FROM:
        _loop_over_feeds(run)


def _loop_over_feeds(run: RankRun) -> None:
    run.note(Tone.CHANCE, Text("No loop over the data is shown, so it is gone through twice."), 0)
    inputs = {id(node) for feed in run.feeds if isinstance(feed, tf_data.PastedDataset) for node in feed.node.inputs}
    last = [feed for feed in run.feeds if id(getattr(feed, "node", feed)) not in inputs][-3:]
    for _ in range(_ASSUMED_EPOCHS):
        for feed in last:
            feed.name = min(feed.labels, default="") or feed.name[:40]
            endless = isinstance(feed, tf_data.PastedDataset) and feed.do_cardinality() < 0 and feed.repeats_for_ever()
            for step, _batch in enumerate(run.turns(feed.items())):
                if endless and step >= 7:
                    break
