"""The set-up's code, and the same code with all that it needs to run."""

import textwrap

from pipeline_sim.core.listing import listing
from pipeline_sim.core.payload import Code
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch import program
from pipeline_sim.libraries.torch.engine.datasets import Sample
from pipeline_sim.libraries.torch.engine.events import EventKind
from pipeline_sim.libraries.torch.engine.simulation import TorchTrace
from pipeline_sim.libraries.torch.scenario import TorchScenario

PATIENCE = "timedelta(seconds=30)"
_IMPORTS = """\
import multiprocessing
import os
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
"""
_HELPERS = """
paths = list(FILES)

def load(tag):
    info = get_worker_info()
    if info and info.id == SLOW_WORKER:
        time.sleep(0.03)
    return tag

def read(path):
    return map(load, FILES[path])

class Pictures(Dataset):
    tags = [tag for tags in FILES.values() for tag in tags]

    def __len__(self):
        return len(self.tags)

    def __getitem__(self, index):
        return load(self.tags[index])

def crop(tag, offsets):
    return "{} at {},{}".format(tag, *offsets.tolist())

def show(split, batch):
    sys.stdout.write(f"rank {dist.get_rank()} {split} {list(batch)}\\n")
    sys.stdout.flush()

def train(batch):
    show("train", batch)
    dist.all_reduce(torch.zeros(1))

def evaluate(batch):
    show("validation", batch)

"""


_LABELS = "labels = torch.tensor([file for file, tags in enumerate(FILES.values()) for tag in tags])\n\n"
_AS_LAUNCHED = """\
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), ACCELERATE_USE_CPU="true")
    os.environ.update(WORLD_SIZE="{ranks}", LOCAL_WORLD_SIZE="{ranks}", MASTER_ADDR="127.0.0.1")
"""


def code(trace: TorchTrace, records: Records) -> Code:
    scenario = trace.scenario
    classes, training = list(program.classes(scenario)), list(program.training(scenario))
    shown = listing([*classes, *training])
    body = (
        f"# {t('Stand-in data: each record is just its tag on the stage.')}\n{records.tags_code()}\n"
        f"SLOW_WORKER = {scenario.slow_worker}\n{_HELPERS}"
        + _LABELS * scenario.samples_by("weighted")
        + (listing(classes).text + "\n" if classes else "")
        + _main(scenario, listing(training).text)
    )
    return Code(shown.text, shown.lines, f"{_IMPORTS}\n{program.imports(body)}\n\n{body}", _prints(trace, records))


def _main(scenario: TorchScenario, training: str) -> str:
    return f"""\
def main(rank, store):
    # {t("Ranks that wait for each other give up after this time. PyTorch's own limit is 30 minutes.")}
    dist.init_process_group("gloo", store, {PATIENCE}, {scenario.world_size}, rank)
{_AS_LAUNCHED.format(ranks=scenario.world_size) * scenario.shards_twice}    dataset = Pictures()

{textwrap.indent(training, "    ")}
    dist.barrier()
    dist.destroy_process_group()

if __name__ == "__main__":
    store = Path(tempfile.mkdtemp(), "store").as_uri()
    ranks = [multiprocessing.Process(target=main, args=(rank, store)) for rank in range({scenario.world_size})]
    for process in ranks:
        process.start()
    for process in ranks:
        process.join()
    sys.exit(any(process.exitcode for process in ranks))
"""


def _prints(trace: TorchTrace, records: Records) -> str:
    def shown(sample: Sample) -> str:
        return records.tag(sample.number) + (" at {},{}".format(*sample.crop) if sample.crop else "")

    splits = {task: loop.split for loops in trace.loops for loop in loops for task in loop.tasks}
    return "\n".join(
        f"rank {rank} {splits[task]} {[shown(sample) for sample in task.samples]}"
        for what, _, rank, task, _ in trace.events
        if what is EventKind.DELIVERED and task
    )
