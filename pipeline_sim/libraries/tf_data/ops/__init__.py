"""tf.data's ops, each as one class. `op.py` says what a class must have."""

from pipeline_sim.libraries.tf_data.ops.background import Map, Prefetch
from pipeline_sim.libraries.tf_data.ops.batching import Batch, Unbatch
from pipeline_sim.libraries.tf_data.ops.cache import Cache
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Chain, Op
from pipeline_sim.libraries.tf_data.ops.pairing import Zip
from pipeline_sim.libraries.tf_data.ops.reading import SOURCES, Files, FromTensorSlices, Interleave, ListFiles
from pipeline_sim.libraries.tf_data.ops.repeat import Repeat
from pipeline_sim.libraries.tf_data.ops.selecting import Shard, Skip, Take
from pipeline_sim.libraries.tf_data.ops.shuffle import Shuffle
from pipeline_sim.libraries.tf_data.ops.spelling import MAX_OPS, OPS, Calls, chain, op_of

__all__ = [
    "LARGEST",
    "MAX_OPS",
    "OPS",
    "SOURCES",
    "Batch",
    "Cache",
    "Calls",
    "Chain",
    "Files",
    "FromTensorSlices",
    "Interleave",
    "ListFiles",
    "Map",
    "Op",
    "Prefetch",
    "Repeat",
    "Shard",
    "Shuffle",
    "Skip",
    "Take",
    "Unbatch",
    "Zip",
    "chain",
    "op_of",
]
