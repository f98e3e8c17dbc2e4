"""Names that a fragment uses without importing them, and the modules whose unknown calls leave a pipeline alone."""

import sys

_FROM_TORCH = (
    "DataLoader", "Dataset", "IterableDataset", "TensorDataset", "Subset", "ConcatDataset", "random_split", "Sampler",
    "RandomSampler", "SequentialSampler", "SubsetRandomSampler", "WeightedRandomSampler", "BatchSampler",
    "DistributedSampler", "get_worker_info",
)  # fmt: skip
USUAL_NAMES = {name: f"torch.utils.data.{name}" for name in _FROM_TORCH} | {
    "tf": "tensorflow", "np": "numpy", "nn": "torch.nn", "F": "torch.nn.functional", "dist": "torch.distributed",
    "mp": "torch.multiprocessing", "optim": "torch.optim", "datasets": "torchvision.datasets", "tqdm": "tqdm.tqdm",
    "transforms": "torchvision.transforms", "plt": "matplotlib.pyplot", "pd": "pandas", "xrange": "range",
    "tfds": "tensorflow_datasets", "AUTOTUNE": "tensorflow.data.AUTOTUNE", "islice": "itertools.islice",
    "Path": "pathlib.Path", "dataclass": "dataclasses.dataclass", "layers": "keras.layers",
}  # fmt: skip
# The three libraries watch their own unknown calls.
KNOWN_MODULES = sys.stdlib_module_names - {"code", "queue", "types", "test", "this", "profile", "trace"} | {
    "queue", "types", "torch", "torchvision", "tensorflow", "keras", "numpy", "pandas", "matplotlib", "tqdm", "absl",
    "sklearn", "PIL", "cv2", "yaml", "wandb", "scipy", "six", "tensorboardX",
    "print", "repr", "type", "id", "format", "input", "object", "set", "setattr", "callable", "ord", "chr", "hash",
}  # fmt: skip
