"""The DataLoaders that a program loops over, as a TorchScenario's settings."""

import ast
import re
from dataclasses import replace

from pipeline_sim.core.fields import declared
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.torch.engine.datasets import share
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.pasted.describing.description import Description, span
from pipeline_sim.pasted.libraries import torch
from pipeline_sim.pasted.libraries.dice import Dice
from pipeline_sim.pasted.libraries.torch import DistributedSampler, PastedLoader, Sampler, Subset, TensorDataset
from pipeline_sim.pasted.loops import Loops, loops_of
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, Caveat, RankRun, Tone
from pipeline_sim.pasted.python.values import Function, Instance
from pipeline_sim.pasted.reading import Transcript

_OF_THE_LOADER = ("dataset", "batch_size", "drop_last", "num_workers", "prefetch_factor", "persistent_workers")


def describe(reading: Transcript) -> Description:
    run = reading.runs[0]
    loops = loops_of(run)
    loader = loader_of(loops)
    values = {name: getattr(loader.settings, name) for name in _OF_THE_LOADER}
    values |= {"epochs": loops.epochs, "world_size": len(reading.runs)}
    passages = {"loader": loader.call, "train": loops.training[0].site}
    described = Description(TorchScenario, values, passages, [], {"loader": loader, "loop": loops.training[0]})
    own = loader.dataset.dataset if isinstance(loader.dataset, Subset) else loader.dataset
    if isinstance(own, Instance):
        method = own.kind.find("__iter__" if loader.streams else "__getitem__")
        if isinstance(method, Function):
            passages["fetch"], values["crop"] = method.node, _random_numbers(loader, own, ast.unparse(method.node))
    if loader.streams:
        _stream(reading, loader, described)
    else:
        _sampler(loops, loader, described)
        _split(reading, loops, loader, described)
    _seeding(run, loops, loader, described)
    return described


def _random_numbers(loader: PastedLoader, dataset: Instance, code: str) -> str:
    """Say where the dataset's own random numbers come from. A worker_init_fn may seed them anew."""
    kept = [name for name, value in dataset.names.items() if isinstance(value, Dice)]
    for name in kept if loader.start_worker is None and not re.search(r"seed|get_worker_info\(\)\.", code) else ():
        if (
            re.search(rf"self\.{name}\.(integers|randint|random|uniform|normal)\(", code)
            and f"self.{name} =" not in code
        ):
            return "numpy"
    return "torch" if "torch.randint(" in code else "none"


def loader_of(loops: Loops) -> PastedLoader:
    feed = loops.training[0].feed
    assert isinstance(feed, PastedLoader)
    return feed


def _sampler(loops: Loops, loader: PastedLoader, described: Description) -> None:
    sampler, values = loader.sampler, described.values
    if not isinstance(sampler, Sampler):
        values["sampler"] = "sequential" if isinstance(sampler, range) else "random"
        text = Text("{what} is followed, but the stage can't draw it.", what="sampler")
        described.notes.append(Caveat(Tone.ASSUMED, span(loader.call)[0], text))
        described.places["borrowed"] = True
        return
    if sampler.kind == "sequential" and isinstance(loader.dataset, TensorDataset) and loader.dataset.unseen:
        text = Text("What this dataset already does isn't known. It is taken to give its records in order.")
        described.notes.append(Caveat(Tone.UNREAD, span(loader.call)[0], text))
    values |= sampler.settings | {"sampler": "random" if loader.shuffles else sampler.kind}
    described.passages["sampler"] = sampler.call
    if "indices" in values:
        whole = values["indices"] == range(loader.size)
        values["indices"] = () if whole or loader.size > MAX_FOLLOWED else tuple(map(int, values["indices"]))
    if isinstance(sampler, DistributedSampler):
        told = {each.facts["epoch"] for each in loops.training}
        values["set_epoch"] = len(told) > 1 or (len(loops.training) == 1 and sampler.told_at is not None)
        values["world_size"] = sampler.ranks
        described.passages |= {"set_epoch": sampler.told_at} if sampler.told_at else {}


def _split(reading: Transcript, loops: Loops, loader: PastedLoader, described: Description) -> None:
    values, total = described.values, loader.size
    held = loops.validation[0].feed if loops.validation else None
    described.places["held"] = held if isinstance(held, PastedLoader) and not held.streams else None
    if isinstance(held, PastedLoader) and isinstance(held.dataset, Subset) and isinstance(loader.dataset, Subset):
        split = held.dataset.split
        if split and split == loader.dataset.split:
            call, generator = split
            own = generator is not reading.runs[0].state(torch.TorchState).generator
            values |= {"validation": held.size, "split_seed": generator.seed if own else None}
            values["pad_validation"] = (
                isinstance(held.sampler, DistributedSampler) or values["sampler"] != "distributed"
            )
            described.passages |= {"val_loader": held.call, "validation": loops.validation[0].site}
            described.places |= {"split": call}
            total += held.size
    files = reading.given.files
    values["files"] = files if files and sum(files) == total else (total,)


def _seeding(run: RankRun, loops: Loops, loader: PastedLoader, described: Description) -> None:
    shared = run.state(torch.TorchState).generator
    generator = getattr(loader.sampler, "generator", None) or shared
    if described.values.get("sampler") != "distributed":
        described.values["seed"] = None if generator.seed is None else generator.seed % 2**63
    described.values["seeded_by"] = "manual_seed" if generator is shared else "generator"
    seedings = [each.facts["seedings"] for each in loops.training]
    again = generator.seedings[max(0, seedings[0] - 1) :]
    in_loop = len(set(seedings)) > 1 or (len(seedings) == 1 and again and again[-1].statement is not again[-1].call)
    if in_loop and len({each.seed for each in again}) == 1 and again[0].seed is not None:
        described.values["reseed"] = True
        described.passages["epoch"] = again[-1].call
        described.places["seeding"] = again[-1].statement


def _stream(reading: Transcript, loader: PastedLoader, described: Description) -> None:
    """Find the split that gives each worker what its __iter__ did, or else one with the same faults."""
    values, given = described.values, reading.given
    seen = [
        [[each.number for each in part] for part in loader_of(loops_of(run)).shares]
        for run in reading.runs
        if run.passes
    ]
    every = {number for parts in seen for part in parts for number in part}
    from_files = given.asked_size and given.numbers
    values["files"] = given.counts if from_files else (max(1, len(every), *(len(part) for part in seen[0])),)
    if sum(values["files"]) <= MAX_FOLLOWED and not reading.has(Tone.UNREAD):
        plain = replace(loader.settings, files=values["files"], world_size=len(seen))
        splits = declared(TorchScenario)["split"].options  # type: ignore[attr-defined]
        for equal in False, True:
            for split in splits:
                scenario = replace(plain, split=split, equal_shares=equal)
                if all(
                    part == list(share(scenario, rank, worker))
                    for rank, parts in enumerate(seen)
                    for worker, part in enumerate(parts)
                ):
                    values |= {"split": split, "equal_shares": equal}
                    return
    words = {getattr(node, "id", "") + getattr(node, "attr", "") for node in ast.walk(loader.dataset.kind.node)}
    by_worker = any(part != seen[0][0] for part in seen[0]) or (reading.has(Tone.UNREAD) and "get_worker_info" in words)
    by_rank = any(parts != seen[0] for parts in seen) or (
        reading.has(Tone.UNREAD) and any("rank" in word for word in words)
    )
    parts = [name for name, holds in {"rank": by_rank, "worker": by_worker}.items() if holds]
    values["split"] = "records_by_" + "_and_".join(parts) if parts else "none"
    described.places["borrowed"] = True
    if reading.has(Tone.UNREAD):
        values["files"] = given.counts
