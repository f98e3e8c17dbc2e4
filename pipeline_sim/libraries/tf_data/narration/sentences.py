"""One plain sentence for each thing that happens in a chain."""

from pipeline_sim.core.phrases import MOST_LISTED, how_many, listed
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.elements import Element, Label, Name, Pair, Record, Stack, leaves
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace, Loop
from pipeline_sim.libraries.tf_data.ops.op import Moment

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
            "There are {records}. Each box is an op, one call in the code, and it works only when the next one asks. "
            "Press Play.",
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
        fused = key in self._trace.fused
        moment = Moment(EventKind.GAVE, self.name(key), element, self._records, self.thing, held, replayed, fused)
        return self.ops[key].sentence(moment)

    def receives(self, gives: str, key: str, held: int) -> tuple[str, bool]:
        """Finish a sentence, and say whether it is worth a longer look: a shuffle has just filled up."""
        op = self.ops[key]
        return op.receives(gives, held), isinstance(
            op, ops.Shuffle
        ) and held == op.buffer_size and key not in self._have_drawn

    def delivers(self, gives: str, loop: Loop, element: Element, number: int) -> str:
        where = self.destination(loop, t("batch {number}", number=number) if isinstance(element, Stack) else "")
        return t("{gives}, and the loop gets it ({where}).", gives=gives, where=where)

    def destination(self, loop: Loop, batch: str = "") -> str:
        branch = str(BRANCHES[loop.branch]) if len(self._scenario.branches) > 1 else ""
        return t(", ").join(filter(None, [branch, t("epoch {number}", number=loop.epoch + 1), batch]))

    def loop_began(self, loop: Loop) -> str:
        words = {"who": _SUBJECTS[loop.branch], "number": loop.epoch + 1}
        if self._scenario.steps_per_epoch and loop.branch == "train":
            return t(
                "Epoch {number} begins. Keras's fit carries on where it stopped, or starts again if the data had run "
                "out.",
                **words,
            )
        return t("{who} begins epoch {number}. Its for loop starts again, and so does every op.", **words)

    def loop_ended(self, loop: Loop) -> str:
        scenario, count = self._scenario, len(loop.elements)
        if loop.ran_out:
            words = {"count": count, "steps": scenario.steps_per_epoch}
            return t("The data ends after {count} of {steps} steps, so Keras warns and ends this epoch early.", **words)
        if scenario.bounded(loop.branch) and count == scenario.max_batches:
            return t("The data would never end, so the loop is stopped after {count} steps (max_batches).", count=count)
        if scenario.steps_per_epoch and loop.branch == "train":
            return t("Keras's fit has had as many batches as steps_per_epoch asks for, so the epoch is over.")
        return t("No data is left, so this loop ends ({where}).", where=self.destination(loop))

    def say(self, event: Event) -> str:
        what, key, element = event
        return self.ops[key].sentence(Moment(what, self.name(key), element, self._records, self.thing))
