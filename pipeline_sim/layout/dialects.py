"""How TensorFlow, PyTorch and NumPy spell the same few operations."""

from dataclasses import dataclass

from pipeline_sim.layout.index_map import Axes


@dataclass(frozen=True)
class Dialect:
    """The templates take a tensor `{x}` and some `{axes}`. `twelve` and `decode` are whole expressions."""

    title: str
    imports: str
    has_strides: bool  # without them, a tensor's values always lie in memory in the order of its axes
    transpose_name: str
    decode_name: str
    twelve: str
    decode: str
    from_numpy: str
    cast: str
    reshape: str
    view: str
    permute: str
    contiguous: str
    flip: str
    channels_last: str = ""  # none, without strides
    view_complaint: str = ""

    def spell(self, operation: str, x: str, axes: Axes = ()) -> str:
        template: str = getattr(self, operation)
        return template.format(x=x, axes=", ".join(map(str, axes)))


TENSORFLOW = Dialect(
    "TensorFlow",
    "import tensorflow.compat.v1 as tf",
    has_strides=False,
    transpose_name="transpose",
    decode_name="decode_raw",
    twelve="tf.constant(list(range(1, 13)), tf.uint8)",
    decode="tf.decode_raw(value, tf.uint8)",
    from_numpy="tf.constant({x})",
    cast="tf.cast({x}, tf.float32)",
    reshape="tf.reshape({x}, [{axes}])",
    view="tf.reshape({x}, [{axes}])",
    permute="tf.transpose({x}, [{axes}])",
    contiguous="tf.identity({x})",
    flip="tf.reverse({x}, [{axes}])",
)
TORCH = Dialect(
    "PyTorch",
    "import torch",
    has_strides=True,
    transpose_name="permute",
    decode_name="frombuffer",
    twelve="torch.arange(1, 13, dtype=torch.uint8)",
    decode="torch.frombuffer(bytearray(value), dtype=torch.uint8)",
    from_numpy="torch.from_numpy({x})",
    cast="{x}.float()",
    reshape="{x}.reshape({axes})",
    view="{x}.view({axes})",
    permute="{x}.permute({axes})",
    contiguous="{x}.contiguous()",
    flip="{x}.flip({axes})",
    channels_last="{x}.contiguous(memory_format=torch.channels_last)",
    view_complaint=(
        "RuntimeError: view size is not compatible with input tensor's size and stride "
        "(at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead."
    ),
)
NUMPY = Dialect(
    "NumPy",
    "import numpy as np",
    has_strides=True,
    transpose_name="transpose",
    decode_name="frombuffer",
    twelve="np.arange(1, 13, dtype=np.uint8)",
    decode="np.frombuffer(value, np.uint8)",
    from_numpy="{x}",
    cast="{x}.astype(np.float32)",
    reshape="{x}.reshape({axes})",
    view="{x}.reshape({axes}, copy=False)",
    permute="{x}.transpose({axes})",
    contiguous="np.ascontiguousarray({x})",
    flip="np.flip({x}, [{axes}])",
    channels_last="np.ascontiguousarray({x}.transpose(0, 2, 3, 1)).transpose(0, 3, 1, 2)",
    view_complaint="ValueError: Unable to avoid creating a copy while reshaping.",
)
DIALECTS = {"tensorflow": TENSORFLOW, "torch": TORCH, "numpy": NUMPY}
