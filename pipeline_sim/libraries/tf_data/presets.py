"""Ready-made chains."""

from typing import Any

from pipeline_sim.core.presets import Preset, settings_of
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.tf_data.scenario import CHAINS, ChainScenario


def _values(ops: str, **values: Any) -> dict[str, Any]:
    values = {"files": (4, 4, 4), "ops": ops} | values
    return {name: chain(value) if name in CHAINS else value for name, value in values.items()}


def _preset(title: Text, ops: str, **values: Any) -> Preset:
    return Preset(title, _values(ops, **values))


_CIFAR = "list_files(seed=1).interleave(2).shuffle(4,seed=1).batch(3).prefetch(1)"
_FULL = "from_tensor_slices().shuffle(12,seed=1)"

EXAMPLES = {
    "cifar": _preset(Text("CIFAR images"), _CIFAR),
    "in_memory": _preset(Text("Shuffle, then batch"), "from_tensor_slices().shuffle(4,seed=1).batch(3)"),
    "cached": _preset(Text("Cache, then shuffle"), "files().map().cache().shuffle(12,seed=1).batch(4)"),
    "split": _preset(
        Text("Train and validation"),
        "from_tensor_slices().shuffle(12,seed=1,reshuffle_each_iteration=false)",
        train="skip(4).shuffle(8,seed=2).batch(4)",
        validation="take(4).batch(4)",
    ),
    "pairs": _preset(
        Text("zip pictures and labels"), "from_tensor_slices().zip().shuffle(8,seed=1).batch(4)", files=(4, 4)
    ),
    "endless": _preset(Text("Endless: repeat()"), f"{_FULL}.repeat().batch(4)", epochs=1),
    "hundred": _preset(
        Text("How early can it come?"),
        "from_tensor_slices().shuffle(10,seed=1).batch(10)",
        files=(100,),
        epochs=1,
        many_seeds=True,
    ),
}
MISTAKES: dict[str, dict[str, Any]] = {
    "batch_first": _values("from_tensor_slices().batch(3).shuffle(4,seed=1)"),
    "repeat_first": _values("from_tensor_slices().repeat(2).shuffle(12,seed=1).batch(4)", epochs=1),
    "cache_last": _values(f"{_FULL}.cache().batch(4)"),
    "leak": _values(_FULL, train="skip(4).batch(4)", validation="take(4).batch(4)"),
    "small_buffer": _values(
        "files().shuffle(3,seed=1).batch(4)",
        data="by_class",
        files=(8, 8, 8),
        epochs=1,
    ),
    "shard_last": _values(
        "from_tensor_slices()",
        worker0="shuffle(12,seed=1).shard(2,0).batch(3)",
        worker1="shuffle(12,seed=2).shard(2,1).batch(3)",
        epochs=1,
    ),
    "no_reshuffle": _values(
        "from_tensor_slices().shuffle(12,seed=1,reshuffle_each_iteration=false).batch(4)",
    ),
    "shuffled_apart": _values(
        "from_tensor_slices().shuffle(6,seed=1).zip().batch(3)",
        labels="from_tensor_slices().shuffle(6,seed=2)",
        files=(3, 3),
        epochs=1,
    ),
    "dropped_evaluation": _values(
        "from_tensor_slices()",
        train="skip(5).shuffle(7,seed=1).batch(3)",
        validation="take(5).batch(3,drop_remainder=true)",
        epochs=1,
    ),
    "sorted_split": _values(  # as Keras's validation_split=1/3 divides arrays
        "from_tensor_slices()",
        train="take(24).shuffle(24,seed=1).batch(6)",
        validation="skip(24).batch(6)",
        data="by_class",
        files=(12, 12, 12),
        epochs=1,
    ),
    "too_many_steps": _values(f"{_FULL}.batch(4)", steps_per_epoch=5),
}

SETTINGS = settings_of(
    ChainScenario,
    {"epochs": 2, **EXAMPLES["cifar"].values},
    {"epochs": 20, "max_batches": 1000, "steps_per_epoch": 1000},
    EXAMPLES,
    MISTAKES,
)
