"""One plain sentence for each thing that happens in a chain."""

from pipeline_sim.core.phrases import MOST_LISTED, how_many, listed
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.elements import Element, Label, Name, Pair, Record, Stack, leaves
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace, Loop

BRANCHES = {
    "train": Text("Trainer"),
    "validation": Text("Validation"),
    "worker0": Text("Worker {number}", number=0),
    "worker1": Text("Worker {number}", number=1),
}
_SUBJECTS = BRANCHES | {"train": Text("The trainer")}


class Narrator:
    def __init__(self, trace: ChainTrace, records: Records) -> None:
        self._trace = trace
        self._scenario = trace.scenario
        self._records = records
        self._have_drawn: set[str] = set()
        self.ops = {f"{name}:{n}": op for name, chain in trace.scenario.chains.items() for n, op in enumerate(chain)}

    def name(self, key: str) -> str:
        return self._records.reader_class if isinstance(self.ops[key], ops.Files) else self.ops[key].name

    def opening(self) -> str:
        return t(
            "There are {records}. No op does anything until the one after it asks. Press Play.",
            records=how_many(self._scenario.total),
        )

    def thing(self, element: Element) -> str:
        match element:
            case Record(number):
                return self._records.phrase(number)
            case Label(number):
                return t("the label of {record}", record=self._records.phrase(number))
            case Name(number):
                return t("the name {file}", file=self._records.names[number])
            case Pair((picture, _)):
                return t("{record} with a label", record=self.thing(picture))
        inside = [leaf for leaf in leaves(element) if not isinstance(leaf, Label)][: MOST_LISTED + 1]
        tags = [self._records.names[x.number] if isinstance(x, Name) else self._records.tag(x.number) for x in inside]
        return f"[{listed(tags)}]"

    def asks(self, loop: Loop, key: str) -> str:
        return t("{who} asks {op} for what comes next.", who=_SUBJECTS[loop.branch], op=self.name(key))

    def passes_on(self, asker: str, key: str) -> str:
        return t("{asker} has nothing to give yet, so it asks {op}.", asker=self.name(asker), op=self.name(key))

    def lists_names(self) -> str:
        return t("list_files gathers the names of all the files, to draw them in a random order.")

    def is_first_draw(self, key: str) -> bool:
        first = isinstance(self.ops[key], ops.Shuffle) and key not in self._have_drawn
        self._have_drawn.add(key)
        return first

    def gives(self, key: str, element: Element, held: int, replayed: bool) -> str:
        """Return the first half of a sentence."""
        words = {"op": self.name(key), "thing": self.thing(element)}
        match self.ops[key], element:
            case ops.Files() | ops.Interleave(), Record(number) | Label(number):
                file = self._records.names[self._records.locate(number)[0]]
                return t("{op} reads {thing} from {file}", file=file, **words)
            case ops.Shuffle(), _ if key in self._trace.fused:
                return t("{op} draws {thing} at random from the oldest pass in its buffer", **words)
            case ops.Shuffle(), _ if held > 1:
                return t("{op} draws {thing} at random from the {count} in its buffer", count=held, **words)
            case ops.Batch(batch_size=size), Stack(members) if len(members) < size:
                return t("{op} can get no more, so it gives a short batch, {thing}", **words)
            case ops.Cache(), _ if replayed:
                return t("{op} replays {thing} without asking its input", **words)
            case ops.Cache(), _:
                return t("{op} keeps {thing} and passes on a copy", **words)
            case ops.Map(), _:
                return t("{op} calls its function on {thing}", **words)
            case ops.Zip(), Pair((picture, label)):
                return t("zip pairs {picture} with {label}", picture=self.thing(picture), label=self.thing(label))
        return t("{op} gives {thing}", **words)

    def receives(self, gives: str, key: str, element: Element, held: int) -> tuple[str, bool]:
        """Finish a sentence, and say whether it is worth a longer look."""
        match self.ops[key]:
            case ops.Shuffle(buffer_size=size) if held == size:
                return t("{gives}, and shuffle's buffer is full.", gives=gives), key not in self._have_drawn
            case ops.Shuffle(buffer_size=size) | ops.Batch(batch_size=size):
                words = {"op": self.name(key), "count": held, "size": size}
                return t("{gives}, and {op} now holds {count} of {size}.", gives=gives, **words), False
            case ops.Interleave():
                return t("{gives}, and interleave opens it.", gives=gives), False
            case ops.Prefetch():
                return t("{gives}, and prefetch keeps it ready.", gives=gives), False
        return t("{gives}.", gives=gives), False

    def delivers(self, gives: str, loop: Loop, element: Element, number: int) -> str:
        where = self.destination(loop, t("batch {number}", number=number) if isinstance(element, Stack) else "")
        return t("{gives}. Delivered: {where}.", gives=gives, where=where)

    def destination(self, loop: Loop, batch: str = "") -> str:
        branch = str(BRANCHES[loop.branch]) if len(self._scenario.branches) > 1 else ""
        return t(", ").join(filter(None, [branch, t("epoch {number}", number=loop.epoch + 1), batch]))

    def loop_began(self, loop: Loop) -> str:
        words = {"who": _SUBJECTS[loop.branch], "number": loop.epoch + 1}
        if self._scenario.steps_per_epoch and loop.branch == "train":
            return t(
                "Epoch {number} begins. fit goes on with its iterator, or with a new one if that ran out.", **words
            )
        return t("{who} begins epoch {number} with a new iterator, so every op starts afresh.", **words)

    def loop_ended(self, loop: Loop) -> str:
        scenario, count = self._scenario, len(loop.elements)
        if loop.ran_out:
            words = {"count": count, "steps": scenario.steps_per_epoch}
            return t("The data ends after {count} of {steps} steps, so Keras warns and ends this epoch early.", **words)
        if scenario.bounded(loop.branch) and count == scenario.max_batches:
            return t(
                "The chain is endless, so the loop is stopped here, after {count} steps (max_batches).", count=count
            )
        if scenario.steps_per_epoch and loop.branch == "train":
            return t("fit has had its steps_per_epoch, so the epoch is over.")
        return t("Nothing is left, so the loop is over: {where}.", where=self.destination(loop))

    def say(self, event: Event) -> str:
        what, key, element = event
        op, words = self.ops[key], {"op": self.name(key), "thing": self.thing(element) if element else ""}
        match what, op:
            case EventKind.AHEAD, _:
                return t("While the trainer is busy, prefetch asks for the next in the background.")
            case EventKind.ENDED, ops.Take(count=count) if self._trace.scenario.total:
                return t("take lets at most {count} through, and gives no more.", count=count)
            case EventKind.ENDED, _:
                return t("{op} has nothing left to give.", **words)
            case EventKind.DROPPED, ops.Batch():
                return t("The last batch is not full, so drop_remainder throws away {thing}.", **words)
            case EventKind.DROPPED, ops.Shard():
                return t("shard throws away {thing}, which is another worker's share.", **words)
            case EventKind.DROPPED, _:
                return t("skip throws away {thing}, which had to be read all the same.", **words)
            case EventKind.FILE_ENDED, _:
                return t("interleave finds that a file has ended, and lets go of {thing}.", **words)
            case EventKind.AGAIN, ops.Shuffle():
                return t(
                    "TensorFlow merges shuffle with the repeat after it, so the buffer fills ahead with the next pass."
                )
            case EventKind.AGAIN, _:
                return t("repeat starts the ops before it again, for another pass.")
            case EventKind.CACHED, _:
                return t("cache has seen a whole pass, and will replay it from now on.")
        return t("{op} can't stack batches of different sizes, and raises InvalidArgumentError.", op=op)
