"""torch.distributed, for one rank at a time."""

from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.libraries import dice
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.torch.generators import TorchState
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import RankRun, Tone
from pipeline_sim.pasted.python.values import guessed

CALLS = CallTable(pure=False)


def _asks_rank(run: RankRun, answer: int) -> int:
    run.given.asked_rank = run.given.asked_rank or 2
    return answer


@CALLS("torch.distributed.init_process_group")
def _init_process_group(run: RankRun, *_: Any, **__: Any) -> None:
    run.state(TorchState).in_group = True
    _asks_rank(run, 0)


CALLS.add("torch.distributed.get_rank horovod.torch.rank", lambda run, group=None: _asks_rank(run, run.rank))
CALLS.add(
    "torch.distributed.get_world_size horovod.torch.size",
    lambda run, group=None: _asks_rank(run, run.given.world_size),
)
CALLS.add("torch.distributed.is_available", lambda run: True)
CALLS.add("torch.cuda.device_count", lambda run: run.by_chance(run.given.world_size))


@CALLS("torch.distributed.is_initialized")
def _in_group(run: RankRun) -> Any:
    """A fragment's group is probably made elsewhere, unless it finds its rank by itself."""
    elsewhere = run.given.world_size > 1 and not run.reads_rank
    return run.state(TorchState).in_group or guessed(elsewhere, run.line * elsewhere)


@CALLS("torch.cuda.is_available")
def _has_gpu(run: RankRun) -> bool:
    run.given.asked_gpu = True
    return run.given.gpu


@CALLS("torch.multiprocessing.spawn")
def _spawn(run: RankRun, fn: Any, args: Any = (), nprocs: Any = 1, **_: Any) -> None:
    ranks = run.setting("nprocs", nprocs, run.given.world_size)
    run.given.asked_rank = ranks if isinstance(nprocs, int) else 2
    if ranks != run.given.world_size:
        run.note(Tone.UNREAD, Text("This starts {count} ranks, and another number was given.", count=ranks))
    with run.forked(TorchState, *dice.GLOBAL_DICE):
        objects.call(run, fn, run.rank, *run.settle(args))
