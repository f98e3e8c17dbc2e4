"""A chain's events as steps. The stack of ops that wait for an answer says where each element goes."""

from collections import defaultdict

from pipeline_sim.core.payload import GONE, Row, Token
from pipeline_sim.core.records import Records
from pipeline_sim.core.script import Script, Weight
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.deliveries import examples
from pipeline_sim.libraries.tf_data.engine.elements import Element, Label, Name, Pair, Record, Stack, leaves
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.simulation import NAMES, ChainTrace, Loop
from pipeline_sim.libraries.tf_data.narration.sentences import Narrator


class ChainSteps:
    """An op's place has its key as its name. A sink's are "got:NUMBER"."""

    def __init__(self, trace: ChainTrace, records: Records) -> None:
        self._trace = trace
        self._records = records
        self._narrator = Narrator(trace, records)
        self._ops = self._narrator.ops
        self.script = Script(self._narrator.opening())
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.arrivals: list[list[int]] = []  # for each loop, the step at which each element arrives
        self.ends: list[int] = []
        self.widest: dict[str, int] = defaultdict(int)  # the most examples in one element, at each place
        self._loop: Loop = trace.loops[0]
        self._asking: list[str] = []
        self._background = ""  # the prefetch whose thread is at work
        self._ever_asked: set[str] = set()
        self._cached: set[tuple[str, str]] = set()
        self._put_aside: dict[str, dict[str, list[int]]] = defaultdict(dict)
        self._reads = 0
        self._just_read: tuple[str, int] | None = None  # a fact for the step that shows the record leaving
        before = trace.events[0]
        for event in trace.events:
            self._tell(event, before)
            before = event
            if event.what is EventKind.FAILED:
                break

    def token(self, element: Element) -> int:
        match element:
            case Stack(members):
                token = Token("batch", members=tuple(map(self.token, members)))
            case Pair((picture, label)):
                wrong = next(leaves(picture)).number != next(leaves(label)).number
                token = Token("pair", mark="≠" * wrong, members=(self.token(picture), self.token(label)))
            case Record(number):
                token = Token("record", number)
            case Label(number):
                token = Token("label", number)
            case Name(number):
                token = Token("name", number)
        return self.script.token(element, token)

    def _step(self, say: str, key: str, weight: Weight = "dull") -> None:
        line = "train" if key == "validation" and self._trace.scenario.steps_per_epoch else key
        self.script.step(say, key, line, weight)

    def _tell(self, event: Event, before: Event) -> None:
        what, key, element = event
        match what:
            case EventKind.LOOP_BEGAN:
                self._begin_loop()
            case EventKind.LOOP_ENDED:
                self._end_loop()
            case EventKind.MADE:
                self._make(key)
            case EventKind.ASKED:
                self._ask(key)
            case EventKind.AHEAD:
                self._background = key
                self._step(self._narrator.say(event), key)
                self._push(key)
            case EventKind.READ if element:
                self._read(key, element)
            case EventKind.GAVE if element:
                self._give(key, element, replayed=before.what is EventKind.REPLAYED)
            case EventKind.ENDED:
                if before.what not in (EventKind.ENDED, EventKind.DROPPED) and not key.endswith(NAMES):
                    self._step(self._narrator.say(event), key)
                self._pop()
                self.script.fact(f"station:{key}", "ended")
                self._let_go(key)
            case EventKind.REPLAYED:
                pass
            case _:
                routine = what is EventKind.FILE_ENDED or self._ops[key].selects
                self._step(self._narrator.say(event), key, "dull" if routine else "notable")
                if what is EventKind.CACHED:
                    self._cached.add((self._owner, key))
                if what is EventKind.FAILED:
                    self.script.state(self._loop.branch, "InvalidArgumentError", "bad")
                    self.ends.append(self.script.now)
                if element:
                    self.script.move(self.token(element), GONE)

    @property
    def _owner(self) -> str:
        """Whose datasets are at work. Each worker has its own."""
        return self._loop.branch if self._trace.scenario.has_workers else ""

    def _begin_loop(self) -> None:
        loop = self._loop = self._trace.loops[len(self.arrivals)]
        self.arrivals.append([])
        if len(self.arrivals) > 1:
            self._step(self._narrator.loop_began(loop), loop.branch, "notable")
        for key in self._ops:
            self.script.fact(f"station:{key}", None)
        for place, tokens in self._put_aside.pop(loop.branch, {}).items():
            for token in tokens:
                self.script.move(token, place)
        self.script.state(loop.branch, t("epoch {number}", number=loop.epoch + 1))

    def _end_loop(self) -> None:
        loop, scenario = self._loop, self._trace.scenario
        self._step(self._narrator.loop_ended(loop), loop.branch, "notable")
        self.ends.append(self.script.now)
        self.script.state(loop.branch, *((t("ran out of data"), "bad") if loop.ran_out else (t("ended"), "idle")))
        resumes = bool(scenario.steps_per_epoch) and loop.branch == "train"
        if loop is self._trace.loops[-1] or (resumes and len(scenario.branches) == 1):
            return
        for key in self._ops:
            kept = (self._owner, key) in self._cached
            # The stations show one iterator at a time, and one worker's cache.
            if (kept and self._owner) or (resumes and not kept):
                self._put_aside[loop.branch][key] = self.script.at(key)
            if self._owner or not kept:
                self.script.clear(key)

    def _make(self, key: str) -> None:
        self.script.fact(f"station:{key}", None)
        self._let_go(key)
        if isinstance(self._ops.get(key), ops.SOURCES):
            for file in range(len(self._records.counts)):
                self.script.fact(f"read:{key}:{file}", None)

    def _let_go(self, key: str) -> None:
        if (self._owner, key) not in self._cached:
            self.script.clear(key)
            self.script.clear(f"{key}:label")

    def _ask(self, key: str) -> None:
        if not self._asking:
            self._step(self._narrator.asks(self._loop, key), self._loop.branch)
        elif key not in self._ever_asked and not key.endswith(NAMES):
            self._step(self._narrator.passes_on(self._asking[-1], key), self._asking[-1])
        self._ever_asked.add(key)
        self._push(key)

    def _push(self, key: str) -> None:
        self._asking.append(key)
        self.script.fact(f"station:{key}", "asked")

    def _pop(self) -> None:
        self.script.fact(f"station:{self._asking.pop()}", None)
        if self._asking == [self._background]:  # its thread asks just once at a time
            self._background = ""
            self.script.fact(f"station:{self._asking.pop()}", None)

    def _read(self, key: str, element: Element) -> None:
        file, index = self._records.locate(next(leaves(element)).number)
        self._reads += isinstance(element, Record)
        source = "labels:0" if key.startswith("labels") else "ops:0"
        self._just_read = f"read:{source}:{file}", index + 1

    def _give(self, key: str, element: Element, replayed: bool) -> None:
        script, narrator = self.script, self._narrator
        asker = self._asking[-2] if len(self._asking) > 1 else None
        if key.endswith(NAMES):
            if not script.count(str(asker)):
                self._step(narrator.lists_names(), str(asker))
        else:
            gives = narrator.gives(key, element, script.count(key), replayed)
            if asker:
                sentence, notable = narrator.receives(gives, asker, script.count(asker) + 1)
                first_draw = narrator.is_first_draw(key)
                self._step(sentence, key, "notable" if notable or first_draw else "dull")
            else:
                sentence = narrator.delivers(gives, self._loop, element, len(self.arrivals[-1]) + 1)
                self._step(sentence, key, "notable" if isinstance(element, Stack) else "dull")
        if self._just_read:
            script.fact(*self._just_read)
            script.fact("reads", self._reads)
            self._just_read = None
        self._pop()
        if asker is None:
            self._deliver(element)
            return
        receiver = self._ops[asker]
        place = f"{asker}:label" if isinstance(receiver, ops.Zip) and isinstance(element, Label) else asker
        script.places[place] = receiver.name
        arriving = element.members if isinstance(receiver, ops.Unbatch) and isinstance(element, Stack) else (element,)
        if arriving != (element,):
            script.move(self.token(element), GONE)
        for each in arriving:
            self.widest[place] = max(self.widest[place], len(list(examples(each))))
            script.move(self.token(each), place)

    def _deliver(self, element: Element) -> None:
        script, loop, arrivals = self.script, self._loop, self.arrivals[-1]
        rows, members = self.rows[loop.branch], list(examples(element))
        if isinstance(element, Stack) or not arrivals:
            title = t("batch {number}", number=len(arrivals) + 1) if isinstance(element, Stack) else ""
            epoch = t("epoch {number}", number=loop.epoch + 1) if self._trace.scenario.epochs > 1 else ""
            rows.append(Row(f"got:{script.now}", title, script.now, epoch=epoch, begins=not arrivals))
            script.places[rows[-1].place] = self._narrator.destination(loop, title)
        arrivals.append(script.now)
        self.widest[loop.branch] = max(self.widest[loop.branch], len(members) if isinstance(element, Stack) else 0)
        script.move(self.token(element), GONE)
        for member in members:
            script.move(self.token(member), rows[-1].place)
