"""How many records a dataset has, where the text says."""

from pipeline_sim.pasted.reading.operators import counting, item, length, span
from pipeline_sim.pasted.reading.values import Call, Object, Unknown, Value, truth, whole

# The records in the training part and in the test part.
_TORCHVISION = {
    "CIFAR10": (50_000, 10_000), "CIFAR100": (50_000, 10_000),
    "MNIST": (60_000, 10_000), "FashionMNIST": (60_000, 10_000), "KMNIST": (60_000, 10_000),
}  # fmt: skip


def is_torchvision(dataset: Value) -> bool:
    return isinstance(dataset, Call) and dataset.module == "torchvision.datasets"


def size_of(dataset: Value) -> int | None:
    match dataset:
        case Call(name="from_tensor_slices"):
            return size_of(first_column(dataset.argument(0, "tensors")))
        case Call(name="range") if dataset.module.endswith("Dataset"):
            return length(span(*dataset.args))
        case Call(name="Subset"):
            return length(dataset.argument(1, "indices"))
        case Unknown("[]", (Call(name="random_split") as split, int(part))):
            return whole(item(split.argument(1, "lengths"), part))
        case Call() if dataset.name in _TORCHVISION and is_torchvision(dataset):
            train = truth(dataset.argument(1, "train", True))
            return None if train is None or "data" in dataset.fields else _TORCHVISION[dataset.name][not train]
    return length(dataset)


def first_column(tensors: Value) -> Value:
    """from_tensor_slices takes one array, or several of one length in a tuple or a dict."""
    if isinstance(tensors, Object):
        return tensors.fields.get("id", next(iter(tensors.fields.values()), None))
    is_several = isinstance(tensors, tuple) and tensors and not isinstance(tensors[0], int | float | str)
    return tensors[0] if is_several else tensors


def numbers_in(dataset: Value) -> range | None:
    """Return a dataset's records, if they are plain numbers that count up."""
    match dataset:
        case Call(name="from_tensor_slices"):
            tensors = dataset.argument(0, "tensors")
            return (
                None if isinstance(tensors, Object) and "id" not in tensors.fields else counting(first_column(tensors))
            )
        case Call(name="range") if dataset.module.endswith("Dataset") and not dataset.keywords:
            return counting(span(*dataset.args))
        case Call(name="TensorDataset", args=(first, *_)):
            return counting(first)
    return counting(dataset)
