"""torch.Generator, the calls that draw from it, and the global state of one process."""

import ast
import math
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.pasted.libraries import arrays
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python.run import RankRun, Tone
from pipeline_sim.pasted.python.values import MAX_ITEMS, Instance, LibraryObject, Unknown, likely

CALLS = CallTable(pure=False)

_DRAWS = re.compile(
    r"^torch\.(rand|normal|bernoulli|multinomial|poisson|seed|set_rng|random\.|distributions|hub|nn\.init|nn\.\w*Linear)"
    r"|^torch\.nn\.(Conv|Bilinear|Embedding|LSTM|GRU|RNN|Transformer|Multihead)|^torchvision\.(models|io)"
    r"|dropout|gumbel|^\.(\w*(normal|uniform|random|bernoulli|exponential)_|multinomial|bernoulli|r?sample|apply)$"
    r"|^\.(reset_parameters|set_state|generate)$"
)
_DRAWS_WHEN_CALLED = re.compile(
    r"Dropout|RReLU|Transformer|Multihead|LSTM|GRU|RNN|Lazy|^torchvision.*(models|Rand|Jitter|Augment)"
)
_HARMLESS = {"requires_grad"}  # another device or dtype draws differently


class Seeding(NamedTuple):
    seed: int | None
    call: ast.AST
    statement: ast.AST | None  # in the innermost loop's own body, which leads to the call


class Generator(LibraryObject):
    """torch.Generator, and whether its state is still known."""

    matters = True

    def __init__(self, run: RankRun, device: Any = None) -> None:
        self.run, self._on_cpu = run, device in (None, "cpu")
        self.twister = Twister(20_261 + run.rank)  # any state is one possible run
        self.seed: int | None = None
        self.spare = 0  # normal numbers come in pairs, and an unused one is kept
        self.seedings: list[Seeding] = []
        self.doubt: tuple[int, Text] | None = 0, Text("This shuffle has no seed.")

    def do_manual_seed(self, seed: Any) -> "Generator":
        run = self.run
        run.spend(200)
        known = isinstance(seed, int) and not run.unsure and self._on_cpu
        if not run.aside:
            self.seed = int(likely(seed)) if isinstance(likely(seed), int) else None
            self.twister.manual_seed(run.steps if self.seed is None else self.seed)
            self.spare = 0
            self.seedings.append(Seeding(self.seed, run.node, run.loops[-1].statement if run.loops else run.node))
        self.doubt = None if known else (run.line, Text("The code doesn't fix this seed."))
        return self

    def do_initial_seed(self) -> Any:
        return Unknown() if self.seed is None or self.doubt else self.seed

    def do_get_state(self) -> "SavedState":
        self.run.spend(2000)
        return SavedState(self)

    def do_set_state(self, state: Any) -> "Generator":
        if isinstance(state, SavedState) and not self.run.unsure:
            self.run.spend(2000)
            self.twister, self.spare, self.doubt = deepcopy(state.twister), state.spare, state.doubt
        else:
            self.disturb()
        return self

    def normal_words(self, count: int) -> int:
        """It fills blocks of 16, and the last block again if that is short. Fewer are drawn in pairs of doubles."""
        if count >= 16:
            return count + 16 * bool(count % 16)
        pairs = (count - self.spare + 1) // 2
        self.spare += 2 * pairs - count
        return 4 * pairs

    def disturb(self) -> None:
        text = Text("This may draw random numbers, and so change the shuffles after it.")
        self.doubt = self.doubt or (self.run.line, text)

    def deciding(self, line: int) -> Twister:
        """Return the state, for a draw that decides an order."""
        if self.doubt:
            self.run.note(Tone.CHANCE, self.doubt[1], self.doubt[0] or line)
        return self.twister


class SavedState(LibraryObject):
    def __init__(self, generator: Generator) -> None:
        self.generator = generator
        self.twister, self.spare, self.doubt = deepcopy(generator.twister), generator.spare, generator.doubt

    def leave(self) -> None:
        self.generator.do_set_state(self)


class TorchState:
    def __init__(self, run: RankRun) -> None:
        self.generator = Generator(run)
        self.random_layers = False
        self.in_group = False
        self.worker: Instance | None = None


def generator_for(run: RankRun, given: Any) -> Generator:
    given = run.settle(given)
    if isinstance(given, Generator | None):
        return given or run.state(TorchState).generator
    unknown = Generator(run)
    unknown.do_manual_seed(Unknown())
    return unknown


CALLS.add("torch.Generator", Generator)
CALLS.add("torch.manual_seed torch.random.manual_seed", lambda run, seed: generator_for(run, None).do_manual_seed(seed))
CALLS.add("torch.initial_seed", lambda run: generator_for(run, None).do_initial_seed())
CALLS.add("torch.get_rng_state torch.random.get_rng_state", lambda run: generator_for(run, None).do_get_state())
CALLS.add("torch.random.fork_rng", lambda run, devices=None: generator_for(run, None).do_get_state())
CALLS.add(
    "torch.set_rng_state torch.random.set_rng_state", lambda run, state: generator_for(run, None).do_set_state(state)
)
CALLS["torch.default_generator"] = property(lambda run: generator_for(run, None))
for _module in "lightning", "lightning.pytorch", "pytorch_lightning":
    CALLS[f"{_module}.seed_everything"] = CALLS["torch.manual_seed"]


def _drawn(run: RankRun, shape: Any, generator: Any, words: Callable[[int], int | None]) -> Any:
    """Return a random tensor, and move the generator past the words that it takes."""
    source = generator_for(run, generator)
    sizes = shape[0] if len(shape) == 1 and isinstance(shape[0], list | tuple) else shape
    known = all(isinstance(size, int) and 0 <= size < 2**32 for size in sizes) and len(sizes) < 9
    count = words(math.prod(sizes)) if known and not run.unsure else None
    if count is None or count > 20 * MAX_ITEMS:
        source.disturb()
    else:
        run.spend(count // 50)
        source.twister.words(count)
    return arrays.filled(run, sizes) if sizes and isinstance(sizes[0], int) else Unknown()


@CALLS("torch.rand")
def _rand(run: RankRun, *shape: Any, generator: Any = None, **others: Any) -> Any:
    return _drawn(run, shape, generator, lambda count: None if others.keys() - _HARMLESS else count)


@CALLS("torch.randn")
def _randn(run: RankRun, *shape: Any, generator: Any = None, **others: Any) -> Any:
    source = generator_for(run, generator)
    return _drawn(run, shape, source, lambda count: None if others.keys() - _HARMLESS else source.normal_words(count))


@CALLS("torch.randint")
def _randint(run: RankRun, *given: Any, generator: Any = None, size: Any = None, **others: Any) -> Any:
    *bounds, size = given if size is None else (*given, size)
    narrow = all(isinstance(bound, int) and abs(bound) < 2**24 for bound in bounds) and not others
    return _drawn(run, [size], generator, lambda count: count if narrow else None)


def permutation(run: RankRun, count: int, generator: Generator) -> Sequence[int]:
    run.effect()
    if count > MAX_ITEMS:
        generator.disturb()
        return range(count)
    run.spend(count * 2)
    return generator.deciding(run.line).randperm(count)


@CALLS("torch.randperm")
def _randperm(run: RankRun, n: Any, generator: Any = None, device: Any = "cpu", **_: Any) -> Any:
    source = generator_for(run, generator)
    if not isinstance(n, int) or not 0 <= n <= MAX_ITEMS or run.unsure or device != "cpu":
        source.disturb()
        return Unknown()
    run.spend(n * 2)
    order = source.twister.randperm(n)
    rows = arrays.Array(run, order, order)
    return run.by_chance(rows) if source.doubt else rows


def watch(run: RankRun, path: str, result: Unknown) -> None:
    process = run.state(TorchState)
    process.random_layers |= bool(_DRAWS_WHEN_CALLED.search(path))
    calls_a_model = path in ("", ".forward") and process.random_layers
    if result.foreign or calls_a_model or _DRAWS.search(path):
        process.generator.disturb()
