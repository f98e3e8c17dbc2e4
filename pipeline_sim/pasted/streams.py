"""What can be told about an IterableDataset from its __iter__."""

import ast
import re
import sys

from pipeline_sim.pasted.loaders import is_torch
from pipeline_sim.pasted.reading.script import Method, Script
from pipeline_sim.pasted.reading.values import Call, Name, Object, Unknown, Value, is_call, made_from, origins
from pipeline_sim.pasted.uses import imported_bases

# Libraries and builtins that don't look at which worker or rank they are in.
_PLAIN = {
    *sys.stdlib_module_names, "numpy", "np", "pandas", "pd", "pyarrow", "h5py", "PIL", "cv2", "torch", "tqdm",
    "open", "range", "iter", "len", "enumerate", "zip", "map", "sorted", "list", "int", "str", "min", "max",
    "get_worker_info",
} - {"queue", "socket", "multiprocessing", "sys"}  # fmt: skip
_REORDERS = {"shuffle", "sample", "permutation", "randperm", "Random", "default_rng", "seed"}


def is_stream(dataset: Value) -> bool:
    if isinstance(dataset, Object) and dataset.kind:
        return any("Iterable" in base.path for base in imported_bases(dataset.kind))
    return any(
        is_call(each, "WebDataset", "to_iterable_dataset")
        or (isinstance(each, Call) and each.keywords.get("streaming") is True)
        for each in origins(dataset)
    )


def plain_stream(script: Script, dataset: Value) -> Method | None:
    """Return a stream's __iter__, if it goes through a fixed set of records and all of it is in view."""
    if not isinstance(dataset, Object) or not dataset.kind or not (method := script.methods.get((dataset, "__iter__"))):
        return None
    bases = imported_bases(dataset.kind)
    if not bases or not all(is_torch(base) and base.path.endswith("IterableDataset") for base in bases):
        return None
    sources = [*method.handed_on, *(loop.over for loop in method.loops if not isinstance(loop.node, ast.While))]
    draws = {call.name for call in method.calls if is_random(call)}
    counts = any(isinstance(each, range) or getattr(each, "operator", "") == "range" for each in origins(*sources))
    endless = any(isinstance(loop.node, ast.While) for loop in method.loops)
    picks = {call.name for call in origins(*sources) if isinstance(call, Call) and is_random(call)} - _REORDERS
    if picks or (draws - _REORDERS and counts) or (draws and endless):
        return None  # it may make its records up, or pick them by chance
    if any(_may_decide_the_records(call, method) for call in method.calls):
        return None
    opens_files = any(call.name == "open" or call.name.startswith("read_") for call in method.calls)
    in_view = all(_is_plain(each, opens_files) for each in origins(*sources, but_not_behind=("open",)))
    return method if sources and in_view else None


def _may_decide_the_records(call: Call, method: Method) -> bool:
    """Imported code may convert each record. Asked anything else, it may pick this worker's share or make records."""
    imports = [each for each in origins(call.parts[0]) if isinstance(each, Name) and each.imported]
    if all(_is_plain(each, opens_files=False) for each in imports):
        return False
    tests = (node.test for node in ast.walk(method.node) if isinstance(node, ast.If))
    is_a_test = any(call.node in ast.walk(test) for test in tests)
    return is_a_test or not any(made_from(call, loop.item) for loop in method.loops)


def is_random(call: Call) -> bool:
    return bool(re.search(r"rand|rng|shuffle|sample|normal|uniform|choice|integers", f"{call.module} {call.name}"))


def _is_plain(value: Value, opens_files: bool) -> bool:
    """What comes from elsewhere may split itself, as a Hugging Face stream does. Names of files can't."""
    match value:
        case Name():
            return value.path.partition(".")[0] in _PLAIN or (opens_files and value.path.isupper())
        case Unknown("parameter" | "flag" | "**"):
            return opens_files
        case Object() if value.kind:
            return False
    return True
