"""Which passes train which model, and which evaluate it. The optimizer's steps tell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pipeline_sim.auditing.passes import Loader, Pass, Process

TRAINING, HELD_OUT = "train", "validation"  # the roles that audit(loader) gives
_STEPS_ON_A_BATCH = 8  # at most, as when a GAN's critic takes several


@dataclass(eq=False)
class Training:
    """One loader's passes for one model, over all ranks."""

    passes: list[Pass] = field(default_factory=list)
    held_out: dict[object, list[Pass]] = field(default_factory=dict)  # by loader
    beside_another: bool = False  # two loaders give batches for the same steps
    unfed_steps: int = 0  # taken after a pass, with no batch from any loader

    @property
    def loader(self) -> Loader:
        return self.passes[0].loader


def trainings(processes: Sequence[Process]) -> list[Training]:
    """Join the ranks of each job. A rank that comes again, as after a restart, belongs to the next job."""
    joined: dict[object, Training] = defaultdict(Training)
    starts: Counter[tuple[int, int]] = Counter()
    for process in processes:
        if not (found := _of_process(process)):
            continue
        rank, ranks = found[0].loader.rank, found[0].loader.ranks
        starts[rank, ranks] += 1
        for place, part in enumerate(found):
            whole = joined[ranks, starts[rank, ranks], place]
            whole.passes += part.passes
            whole.beside_another |= part.beside_another
            whole.unfed_steps = max(whole.unfed_steps, part.unfed_steps)
            alike: Counter[object] = Counter()
            for passes in part.held_out.values():
                alike[signature := passes[0].loader.signature] += 1
                whole.held_out.setdefault((signature, alike[signature]), []).extend(passes)
    return list(joined.values())


def _of_process(process: Process) -> list[Training]:
    passes = list(process.passes.values())
    main = [each for each in passes if each.loader.role == TRAINING or _feeds_steps(each)]
    stepped = {each.optimizer for each in main}
    main += [each for each in passes if each.optimizer not in stepped and _is_one_step(each)]
    trains = set(main)
    beside = {each for each in passes if each not in trains and _keeps_pace(each)}
    trained_data = {each.loader.data for each in trains | beside}
    known: dict[object, Training] = {}
    latest = None
    for each in passes:
        loader = each.loader
        keys = (each.optimizer, loader.signature), (each.model, loader.number)
        if each in trains or each in beside:
            training = known.get(keys[0]) or known.get(keys[1]) or Training()
            known |= dict.fromkeys(keys, training)
            training.passes.append(each)
            latest = training if each in trains else latest
        elif latest and loader.number == latest.passes[-1].loader.number and each.ended and not each.batches:
            latest.passes.append(each)  # an empty epoch
        elif latest and (loader.role == HELD_OUT or loader.data not in trained_data):
            latest.held_out.setdefault(loader.data, []).append(each)
    found = list(dict.fromkeys(known.values()))
    for training in found:
        training.beside_another = any(each.optimizer == training.passes[0].optimizer for each in beside)
    _count_unfed(found, process)
    return found


def _feeds_steps(each: Pass) -> bool:
    return 2 * each.own_steps > each.last_step - each.first_step


def _keeps_pace(each: Pass) -> bool:
    """A second loader, as in zip(labelled, unlabelled), gives a batch for each step but is not the latest to."""
    steps = each.last_step - each.first_step
    return not each.no_grad and 0 < steps <= _STEPS_ON_A_BATCH * each.batches and each.batches > 1


def _is_one_step(each: Pass) -> bool:
    """As with next(iter(loader)) in each step."""
    return each.batches == 1 and not each.ended and 0 < each.steps_after <= _STEPS_ON_A_BATCH


def _count_unfed(found: list[Training], process: Process) -> None:
    fed = [(each, training) for training in found for each in training.passes if each.batches]
    fed.sort(key=lambda pair: pair[0].first_step)
    starts = [following.first_step for (_, _), (following, _) in pairwise(fed)] + [process.steps]
    reached = 0
    for (each, training), start in zip(fed, starts, strict=False):
        reached = max(reached, each.last_step)
        for_a_batch = -(-(each.last_step - each.first_step) // max(1, each.batches - 1))
        if start - reached > max(_STEPS_ON_A_BATCH, 2 * for_a_batch):
            training.unfed_steps += start - reached
