"""A PyTorch set-up as code. It takes `dataset`, or `paths` and `read`, and calls `train` and `evaluate`."""

import re
import textwrap
from collections.abc import Iterator

from pipeline_sim.core.findings.deliveries import TRAIN
from pipeline_sim.core.listing import Passage, call
from pipeline_sim.libraries.torch.engine.datasets import CROP_OFFSETS, smallest_share
from pipeline_sim.libraries.torch.scenario import TorchScenario

_DATA_NAMES = (
    "DataLoader", "Dataset", "DistributedSampler", "IterableDataset", "RandomSampler", "SubsetRandomSampler",
    "WeightedRandomSampler", "get_worker_info", "random_split",
)  # fmt: skip


def imports(code: str) -> str:
    """Return the imports that some of this module's code needs."""
    names = [name for name in _DATA_NAMES if re.search(rf"\b{name}\(|\({name}\)", code)]
    lines = {
        "from itertools import islice\n": "islice(" in code,
        "import numpy as np": "np." in code,
        "import torch": True,
        "import torch.distributed as dist": "dist." in code,
        "from accelerate import Accelerator": "Accelerator(" in code,
        f"from torch.utils.data import {', '.join(names)}": True,
    }
    return "\n".join(line for line, needed in lines.items() if needed)


def classes(scenario: TorchScenario) -> Iterator[Passage]:
    """The dataset's class, where it has rules of its own."""
    if not scenario.reads_files and scenario.crop == "none":
        return
    kept = {"dataset": not scenario.reads_files, "rank": _by_rank(scenario), "ranks": _by_rank(scenario)}
    arguments = [name for name, needed in kept.items() if needed]
    setup = [f"self.{name} = {name}" for name in arguments]
    setup += ["self.rng = np.random.default_rng(0)"] * (scenario.crop == "numpy")
    setup += ["self.augment = True"] * _switches_off(scenario)
    yield "", "class Records(IterableDataset):" if scenario.reads_files else "class RandomCrops(Dataset):"
    if setup:
        yield (
            "",
            f"    def __init__({', '.join(['self', *arguments])}):\n" + "".join(f"        {line}\n" for line in setup),
        )
    draw = (
        f"self.rng.integers(0, {CROP_OFFSETS}, 2)"
        if scenario.crop == "numpy"
        else f"torch.randint({CROP_OFFSETS}, (2,))"
    )
    if scenario.reads_files:
        body = _share(scenario)
        cropped = ["for record in records:", f"    yield crop(record, {draw})"]
        body += ["yield from records"] if scenario.crop == "none" else cropped
        yield "", "    def __iter__(self):"
        yield "fetch", "\n".join(f"        {line}" for line in body)
    else:
        yield "", "    def __len__(self):\n        return len(self.dataset)\n\n    def __getitem__(self, index):"
        plain = "        if not self.augment:\n            return self.dataset[index]\n" * _switches_off(scenario)
        yield "fetch", f"{plain}        return crop(self.dataset[index], {draw})"
    yield "", ""


def _switches_off(scenario: TorchScenario) -> bool:
    return scenario.crop != "none" and not scenario.cropped


def _by_rank(scenario: TorchScenario) -> bool:
    return scenario.reads_files and "rank" in scenario.split


def _share(scenario: TorchScenario) -> list[str]:
    lines, part, parts = [], "self.rank", "self.ranks"
    if "worker" in scenario.split:
        lines += ["info = get_worker_info()", "worker, workers = (info.id, info.num_workers) if info else (0, 1)"]
        part, parts = "worker", "workers"
        if _by_rank(scenario):
            lines.append("part, parts = self.rank * workers + worker, self.ranks * workers")
            part, parts = "part", "parts"
    paths = f"paths[{part}::{parts}]" if scenario.split.startswith("files") else "paths"
    lines.append(f"records = (r for path in {paths} for r in read(path))")
    if scenario.split.startswith("records"):
        lines.append(f"records = islice(records, {part}, None, {parts})")
    return lines + [f"records = islice(records, {smallest_share(scenario)})"] * scenario.equal_shares


def training(scenario: TorchScenario) -> Iterator[Passage]:
    """What every rank runs."""
    process = [*_datasets(scenario), *_loaders(scenario), ("", ""), *_loops(scenario)]
    if not scenario.interruption:
        yield from process
        return
    yield "", "def process(dataset, checkpoint, stop_after=None):"
    yield from ((name, textwrap.indent(code, "    ")) for name, code in process)
    yield "", f'\ncheckpoint = process(dataset, {{"epoch": 0}}, stop_after={scenario.stop_after})'
    yield "restart", "process(dataset, checkpoint)  # really a new process"


def _seed(scenario: TorchScenario) -> str:
    return f"{scenario.seed}{' + dist.get_rank()' * scenario.seeds_by_rank}"


def _datasets(scenario: TorchScenario) -> Iterator[Passage]:
    splits_first = bool(scenario.held_out) and scenario.cropped == (TRAIN,)
    if scenario.seeds_globally:
        yield "", f"torch.manual_seed({_seed(scenario)})"
    if scenario.has_generator:
        yield "", f"generator = torch.Generator().manual_seed({_seed(scenario)})"
    if scenario.reads_files:
        yield "", f"dataset = Records({'dist.get_rank(), dist.get_world_size()' * _by_rank(scenario)})"
    elif scenario.crop != "none" and not splits_first:
        yield "", "dataset = RandomCrops(dataset)"
    if scenario.held_out:
        own = (
            {}
            if scenario.split_seed is None
            else {"generator": f"torch.Generator().manual_seed({scenario.split_seed})"}
        )
        sizes = [scenario.total - scenario.held_out, scenario.held_out]
        yield "", call("dataset, val_set = random_split", "dataset", sizes, **own)
    if scenario.samples_by("weighted"):
        yield "weights", _weights(scenario)
    if splits_first:
        yield "", "dataset = RandomCrops(dataset)"
    if _switches_off(scenario):
        yield "", "val_set.dataset.augment = False"


def _weights(scenario: TorchScenario) -> str:
    if scenario.weights:
        by_class = call("class_weights = torch.tensor", list(scenario.weights), dtype="torch.double")
    else:
        by_class = "class_weights = 1 / torch.bincount(labels).double()"
    if scenario.weights_for == "classes":
        return by_class
    labels = "labels[dataset.indices]" if scenario.held_out else "labels"
    return f"{by_class}\nweights = class_weights[{labels}]  # one for each record"


def _loaders(scenario: TorchScenario) -> Iterator[Passage]:
    generator = {"generator": "generator"} if scenario.has_generator else {}
    order: dict[str, object] = {}
    if scenario.samples_by("random"):
        order = {"shuffle": True, **generator}
    elif not (scenario.reads_files or scenario.samples_by("sequential")):
        order = {"sampler": "sampler"}
        yield "sampler", _sampler(scenario, generator)
    workers = _changed(num_workers=(scenario.num_workers, 0))
    if scenario.num_workers:
        workers |= _changed(
            prefetch_factor=(scenario.prefetch_factor, 2), persistent_workers=(scenario.persists, False)
        )
    options = order | _changed(drop_last=(scenario.drop_last, False)) | workers
    yield "loader", call("loader = DataLoader", "dataset", batch_size=scenario.batch_size, **options)
    if scenario.shards_twice:
        yield "prepare", "loader = Accelerator().prepare(loader)"
    if scenario.held_out:
        order = {}
        if scenario.sampler == "distributed":
            order = {"sampler": "val_sampler"}
            plain = "range(dist.get_rank(), len(val_set), dist.get_world_size())"
            yield (
                "",
                f"val_sampler = {'DistributedSampler(val_set, shuffle=False)' if scenario.pad_validation else plain}",
            )
        yield (
            "val_loader",
            call("val_loader = DataLoader", "val_set", batch_size=scenario.batch_size, **order | workers),
        )


def _sampler(scenario: TorchScenario, generator: dict[str, str]) -> str:
    if scenario.sampler == "distributed":
        options = _changed(
            shuffle=(scenario.shuffle, True),
            seed=(scenario.seed or 0, 0),
            drop_last=(scenario.sampler_drop_last, False),
        )
        return call("sampler = DistributedSampler", "dataset", **options)
    if scenario.sampler == "subset":
        return call("sampler = SubsetRandomSampler", list(scenario.indices) or "range(len(dataset))", **generator)
    if scenario.sampler == "weighted":
        weights = "weights" if scenario.weights_for == "records" else "class_weights"
        return call("sampler = WeightedRandomSampler", weights, "len(dataset)", **generator)
    replacement = _changed(replacement=(scenario.sampler == "replacement", False))
    return call("sampler = RandomSampler", "dataset", **replacement | generator)


def _changed(**options: tuple[object, object]) -> dict[str, object]:
    """Keep the options whose value is not their default."""
    return {name: value for name, (value, default) in options.items() if value != default}


def _loops(scenario: TorchScenario) -> Iterator[Passage]:
    if scenario.interruption:
        yield from _resuming(scenario)
    else:
        yield "", f"for epoch in range({scenario.epochs}):"
    if scenario.reseed and scenario.seed is not None:
        yield "epoch", f"    {'generator' if scenario.has_generator else 'torch'}.manual_seed({_seed(scenario)})"
    if scenario.samples_by("distributed") and scenario.set_epoch:
        yield "set_epoch", "    sampler.set_epoch(epoch)"
    together = scenario.world_size > 1
    step = "        train(batch)" + "  # all ranks average their gradients" * together
    if scenario.interruption:
        yield from _counted_steps(scenario, step)
    else:
        yield "train", f"    for batch in loader:\n{step}"
    if together:
        yield "barrier", "    dist.barrier()"
    if scenario.held_out:
        yield "validation", "    for batch in val_loader:\n        evaluate(batch)"


def _resuming(scenario: TorchScenario) -> Iterator[Passage]:
    everything = scenario.restores == "everything"
    get_state, set_state = (
        ("generator.get_state", "generator.set_state")
        if scenario.has_generator
        else ("torch.get_rng_state", "torch.set_rng_state")
    )
    if everything:
        yield "", f'if "state" in checkpoint:\n    {set_state}(checkpoint["state"])'
    yield "", f'steps = 0\nfor epoch in range(checkpoint["epoch"], {scenario.epochs}):'
    if everything:
        yield "", f"    state = {get_state}()  # before the sampler draws"


def _counted_steps(scenario: TorchScenario, step: str) -> Iterator[Passage]:
    saved = ['"epoch": epoch']
    if scenario.restores == "epoch":
        yield "train", f"    for batch in loader:\n{step}"
    else:
        saved += ['"batches": number', *['"state": state'] * (scenario.restores == "everything")]
        yield "", '    done = checkpoint.pop("batches", 0)\n    for number, batch in enumerate(loader, 1):'
        yield "skip", "        if number <= done:\n            continue"
        yield "train", step
    yield "stop", f"        steps += 1\n        if steps == stop_after:\n            return {{{', '.join(saved)}}}"
