"""How to tell each mistake of the catalogue from its messages."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pipeline_sim.pasted.messages import figures

_N = r"\d{1,18}"
_SHAPE = r"[\[(][-\d, None?]{1,80}[\])]"


class Sign(NamedTuple):
    """`where` and `sure_in` are looked for in the whole paste, frames included."""

    mistake: str
    pattern: str
    figures: Callable[[re.Match[str]], str | None] | None = None
    where: str = ""  # without this, the message is about something else
    sure_in: str = ""  # without this, the mistake is only a possibility
    unless: str = ""  # in the message's line
    fix: str = ""  # the one fix that applies. The entry's example shows another case, so it isn't offered
    elsewhere: bool = False  # it goes wrong in another thread, process or device, and so explains any later error


_NEVER = r"(?!)"
_DATALOADER = r"dataloader\.py|_utils.(fetch|collate|worker)\.py|DataLoader worker"
_LOADING = rf"{_DATALOADER}|collate|IteratorGetNext|dataset_ops\.py|QueueRunner|[Dd]ecode_?[Rr]aw"
_LOADING_OR_NO_FRAMES = rf'{_LOADING}|\A(?![\s\S]*(File "|Traceback))'
_OUTSIDE_A_MODEL = r"\A(?![\s\S]*, in (forward|call)\n)"
_NOT_SAVING = r"\A(?![\s\S]*(save\w*|imwrite)\b[(\n])"
_RESHAPES = (
    rf"shape '(?P<want>{_SHAPE})' is invalid for input of size (?P<have>{_N})",
    rf"cannot reshape array of size (?P<have>{_N}) into shape (?P<want>\([-\w, ]{{1,80}}\))",
    rf"Input to reshape is a tensor with (?P<have>{_N}) values, but the requested shape (has|requires a multiple of) "
    rf"(?P<want>{_N})",
    rf"Cannot reshape a tensor with (?P<have>{_N}) elements to shape (?P<want>{_SHAPE})",
    rf"sizes (?P<want>{_SHAPE}) don't multiply up to the size of dim \d+ \((?P<have>{_N})",
    rf"tensor \w+ \[(?P<have>{_N})\] is not compatible with expected shape \[(?P<want>{_N})\]",
    rf"Expected size\[0\] in \[0, (?P<have>{_N})\], but got (?P<want>{_N})",
)
_KERAS_SHAPES = (
    rf"expected shape=(?P<wanted>{_SHAPE}), found shape=(?P<shape>{_SHAPE})",
    rf"Expected shape (?P<wanted>{_SHAPE}), but input has incompatible shape (?P<shape>{_SHAPE})",
)
_NOT_DATA = (
    r"(?i)checkpoint|ckpt|\.(pth?|so|dll|h5|keras|pb|safetensors|ya?ml|cfg|ini|log|py)\b|config|weights|saved_?model"
)
_DATA_FILE = r"(?i:\.(tfrecords?|jpe?g|png|bmp|wav))\b"
CLOSED = "is closed and has insufficient elements"
# The more telling come first.
SIGNS = (
    Sign("no_coordinator", r"Exception in QueueRunner(?!.{0,80}(cancelled|closed))", elsewhere=True),
    Sign(
        "no_main_guard",
        r"An attempt has been made to start a new process before",
        sure_in=_LOADING_OR_NO_FRAMES,
        elsewhere=True,
    ),
    Sign(
        "not_picklable",
        r"[Cc]an('t|not) pickle|Can't get (local object|attribute '\w+' on <module '__m)|objects cannot be pickled",
        where=_DATALOADER,
        sure_in=r"popen_(spawn|forkserver)|spawn\.py",
        elsewhere=True,
    ),
    Sign("not_picklable", r"Can't (pickle|get) (local object|<function <lambda>)", sure_in=_NEVER),
    Sign(
        "cuda_in_dataset",
        r"Cannot re-initialize CUDA in forked subprocess|CUDA error: initialization error",
        sure_in=_DATALOADER,
    ),
    Sign("cuda_in_dataset", r"cannot pin 'torch\.cuda\.\w+' only dense CPU tensors"),
    Sign("too_many_open_files", r"Too many open files\. Communication with the workers"),
    Sign("too_many_open_files", r"received 0 items of ancdata", sure_in=_LOADING_OR_NO_FRAMES),
    Sign("too_many_open_files", r"Too many open files", where=r"multiprocessing.reductions?\.py", sure_in=_DATALOADER),
    Sign("needs_workers", r"prefetch_factor option could only be|persistent_workers option needs num_workers"),
    Sign(
        "not_a_list",
        r"DataLoaderIter' object has no attribute 'next'|"
        r"'(DataLoader|_?(Batch|Prefetch|(Parallel)?Map|Shuffle|Take|TensorSlice)Dataset|\w*DatasetV[12]\w*)' object "
        r"(is not (subscriptable|an iterator)|does not support indexing)",
    ),
    Sign(
        "unequal_lengths",
        r"Size mismatch between tensors|Data cardinality is ambiguous|should have the same number of samples as target",
    ),
    Sign("unequal_lengths", r"Dimensions \d+ and \d+ are not compatible", where="from_tensor_slices"),
    Sign(
        "wrong_picture_type",
        r"(pic|img|tensor) should be (a )?(PIL Image|(torch )?[Tt]ensor)[\w ]{0,20}\. Got <|"
        r"tensor is not a torch image|Input tensor should be a torch tensor\. Got <",
    ),
    Sign("wrong_picture_type", r"Unexpected type <class 'numpy\.ndarray'>", sure_in="torchvision"),
    Sign("negative_stride", r"stride in the given numpy array is negative|strides of a given numpy array are negative"),
    Sign("no_node_split", r"add an explicit nodesplitter"),
    Sign("not_collatable", r"batch must contain tensors, (numpy arrays, )?numbers, dicts or lists"),
    Sign(
        "pandas_index",
        r"^KeyError: (np\.int\d+\()?\d+\)?\s*$",
        where=r"pandas.(core|_libs)",
        sure_in=r"(_utils.fetch|dataloader)\.py",
    ),
    Sign("split_lengths", r"Sum of input lengths does not equal the length of the input dataset"),
    Sign("split_needs_seed", r"`validation_split` and shuffling the data, you must provide a `seed`"),
    Sign(
        "no_length",
        r"object of type '(?!NoneType|int|float|type|method|function)\w+' has no len\(\)",
        where=r'data.(dataloader|sampler|distributed|dataset)\.py.*\n(?!(.*\n){0,3}\s*File ").*(\n.*){0,2}has no len',
    ),
    Sign(
        "no_length",
        r"[Tt]he dataset (length is unknown|is infinite)|dataset length is (unknown|infinite)|"
        r"When (providing|passing) an infinite(ly repeating)? dataset|When using a generator for validation data|"
        r"train_dataset does not implement __len__|object of type '\w*IterableDataset' has no len",
    ),
    Sign("no_length", r"(?i)object of type '\w*(dataset|loader|sampler)' has no len", sure_in=_NEVER),
    Sign(
        "workers_duplicate",
        rf"Length of IterableDataset .{{0,300}}reported to be (?P<length>{_N}).{{0,60}}but (?P<fetched>{_N}) samples",
        figures.copies,
        "multiprocessing",
    ),
    Sign(
        "too_few_shards",
        rf"Too many dataloader workers: (?P<workers>{_N}) \(max is dataset\.n\w*_shards=(?P<shards>{_N})",
        figures.shards,
    ),
    Sign(
        "too_few_shards",
        r"fewer shards than workers|Too many dataloader workers|"
        r"not enough for the required (\d+ )?(shards|workers)|enough elements in this dataset for each shard",
    ),
    Sign(
        "no_initializer",
        r"(uninitialized value|Could not find (variable|resource:?)|Resource) \S{0,200}(epochs|matching_filenames)",
    ),
    Sign("no_initializer", r"Container localhost does not exist.{0,200}(epochs|matching_filenames)"),
    Sign(
        "no_files",
        r"No files match(ed pattern| `)|datasets should not be an empty iterable|"
        r"requires a non-null input tensor|positive integer(al)? value, but got num_samples=0",
    ),
    Sign(
        "no_files",
        r"Found 0 (files|images) in subfolders|Found no valid file for|Couldn't find any class folder|"
        r"No (images|audio files|text files) found in directory|doesn't contain any data files|"
        r"(Sequence|PyDataset) has length 0|With n_samples=0, test_size|corresponds to no data|"
        r"passed an array with shape', \(0,\)",
    ),
    Sign("no_files", r"Must provide at least one structure", where=r"Found 0 (validated )?image"),
    Sign("no_files", r"\(Empty logs\)|Expect x to be a non-empty array|^Found 0 (files|images) belong", sure_in=_NEVER),
    Sign("compressed_or_damaged", r"corrupted record at 0\b", figures.first_byte, fix="compression"),
    Sign("compressed_or_damaged", r"inflate\(\) failed.{0,40}incorrect header check", fix="compression"),
    Sign("compressed_or_damaged", rf"(corrupted|truncated) record at (?P<offset>{_N})", figures.offset),
    Sign(
        "compressed_or_damaged",
        r"inflate\(\) failed|Not a gzipped file|Compressed file ended before",
        sure_in=rf"{_LOADING}|mnist|cifar",
    ),
    Sign(
        "missing_file",
        r"(NotFoundError|NOT_FOUND|Not found)(?<!FileNotFoundError).{0,2000}(No such file|cannot find the (file|path))",
        sure_in=rf"{_DATA_FILE}|{_LOADING}|ReadFile|Reader",
        unless=_NOT_DATA,
    ),
    Sign("missing_file", r"Dataset not found( or corrupted)?\. You can use download=True"),
    # OpenCV's imread only warns, and returns None.
    Sign("missing_file", r"!_?s(rc|size)\.empty\(\)|'NoneType' object", where=r"imread_\(.{0,300}can't open/read file"),
    Sign("missing_file", r"!_?s(rc|size)\.empty\(\)", where=_DATALOADER, sure_in=_NEVER),
    Sign("missing_file", r"; No such file or directory", sure_in=_LOADING_OR_NO_FRAMES, unless=_NOT_DATA),
    Sign(
        "missing_file",
        r"(FileNotFound|IO)Error.{0,200}(No such file|cannot find the| not found)",
        where=rf"{_NOT_SAVING}[\s\S]*({_DATA_FILE}|{_DATALOADER}|torchvision.datasets)",
        unless=_NOT_DATA,
    ),
    Sign(
        "unequal_shapes",
        rf"stack expects each tensor to be equal size, but got (?P<first>{_SHAPE}) at entry \d+ and "
        rf"(?P<other>{_SHAPE})",
        figures.shapes,
        sure_in=_LOADING_OR_NO_FRAMES,
    ),
    Sign(
        "unequal_shapes",
        rf"Cannot add tensor to the batch.{{0,80}}\[tensor\]: (?P<other>{_SHAPE}), \[batch\]: (?P<first>{_SHAPE})",
        figures.shapes,
    ),
    Sign(
        "unequal_shapes",
        rf"First element had shape (?P<first>{_SHAPE}) and element \d+ had shape (?P<other>{_SHAPE})",
        figures.shapes,
    ),
    Sign(
        "unequal_shapes",
        r"Cannot batch tensors with different shapes|each element in list of batch should be of equal size|"
        r"Attempted to pad to a smaller size",
    ),
    Sign("unequal_shapes", r"stack expects each tensor to be equal", sure_in=_LOADING_OR_NO_FRAMES),
    Sign("unequal_shapes", r"Shapes of all inputs must match.{0,200}Op:Pack", sure_in="from_tensor_slices"),
    Sign("unequal_shapes", r"you should probably activate (truncation|padding)", sure_in="expected sequence of length"),
    Sign("unequal_shapes", r"`generator` yielded an element of shape", sure_in=_NEVER),
    Sign(
        "unequal_shapes", r"Trying to resize storage that is not resizable|Sizes of tensors must match", where="collate"
    ),
    Sign(
        "unequal_shapes",
        r"Can't convert non-rectangular Python sequence|all input arrays must have the same shape|inhomogeneous shape|"
        r"expected sequence of length \d+ at dim",
        where=r"collate|from_tensor_slices|dataloader\.py",
    ),
    Sign(
        "undefined_shapes",
        r"All shapes must be fully defined|Cannot infer Tensor's rank|'images' contains no shape|"
        r"as_list\(\) is not defined on an unknown TensorShape",
    ),
    Sign(
        "label_out_of_range",
        r"(label value of|Target) (?P<label>-\d{1,18}|255) (which )?is out",
        figures.marker,
        fix="ignore",
    ),
    Sign(
        "label_out_of_range",
        rf"label value of (?P<label>{_N}) which is outside the valid range of \[0, (?P<classes>{_N})",
        figures.label,
        fix="number",
    ),
    Sign("label_out_of_range", rf"Target (?P<label>{_N}) is out of bounds", figures.label, fix="number"),
    Sign(
        "label_out_of_range",
        rf"index (?P<label>{_N}) is out of bounds for axis 1 with size (?P<classes>{_N})",
        figures.label,
        r", in to_categorical",
        fix="number",
    ),
    Sign(
        "label_out_of_range",
        r"Class values must be (smaller than num_classes|non-negative)|target out of range",
        fix="number",
    ),
    # A GPU doesn't say which label it met, so both fixes are given.
    Sign("label_out_of_range", r"(\bt|cur_target) >= 0 && \w+ < n_classes", elsewhere=True),
    Sign("last_batch_of_one", r"Expected more than 1 value per channel when training"),
    *(Sign("not_batched", pattern, figures.one_record) for pattern in _KERAS_SHAPES),
    Sign("batched_twice", r"expected shape=\(None, ([\d, ]{1,40})\), found shape=\(None, None, \1\)"),
    Sign("not_batched", r"expected (min_)?ndim=4, found ndim=3", sure_in=_NEVER),
    Sign("not_batched", r"Expected 4-dimensional input for 4-dimensional weight.{0,60}got 3-dim", sure_in=_NEVER),
    Sign(
        "mixed_channels",
        r"tensor a \((?P<have>[24])\) must match the size of tensor b \((?P<want>3)\) at non-singleton dimension 0",
        figures.channel_counts,
        sure_in=rf"{_DATALOADER}|[Nn]ormalize",
    ),
    Sign(
        "mixed_channels",
        r"output with shape \[(?P<have>1), \d+, \d+\] doesn't match the broadcast shape \[(?P<want>3), \d+, \d+\]",
        figures.channel_counts,
    ),
    Sign(
        "channel_order",
        rf"expected input ?(?P<shape>{_SHAPE}) to have (?P<channels>{_N}) channels",
        figures.channels_last,
    ),
    Sign("mixed_channels", r"expected shape=\((\w+, ){3}3\), found shape=\((\w+, ){3}[14]\)", sure_in=_NEVER),
    Sign("mixed_channels", r"to have [13] channels, but got [134] channels", sure_in=_NEVER),
    Sign("channel_order", rf"Invalid shape (?P<shape>{_SHAPE}) for image data", figures.channels_first),
    *(Sign("channel_order", pattern, figures.channels_first) for pattern in _KERAS_SHAPES),
    Sign(
        "channel_order",
        rf"axis -1 of input shape to have value (?P<wanted>{_N}),? but received input with shape (?P<shape>{_SHAPE})",
        figures.channels_first,
    ),
    Sign("channel_order", r"Cannot handle this data type: \(1, 1, ([5-9]|\d\d+)\)|pic should not have > 4 channels"),
    Sign(
        "channel_order",
        r"evenly divisible by filter depth: \d{2,4} vs 3\b|"
        r"\(\d{2,4}\) is not a multiple of input depth of filter \(3\)",
    ),
    Sign("channel_order", r"(Unsupported channel number: |image must have 1, 2, 3, or 4 channels, got )\d\d"),
    Sign("not_contiguous", r"view size is not compatible with input tensor's size and stride|input is not contiguous"),
    Sign("short_batch", _RESHAPES[0], figures.short_batch),
    # Models reshape too, so a reshape is blamed on the records only if it is to a picture, or while loading.
    *(Sign("size_mismatch", pattern, figures.picture_sizes, sure_in=_OUTSIDE_A_MODEL) for pattern in _RESHAPES),
    *(Sign("size_mismatch", pattern, figures.sizes, _LOADING, unless="gradient") for pattern in _RESHAPES),
    Sign(
        "size_mismatch",
        r"Input to DecodeRaw has length|Shape mismatch in tuple component|not an exact multiple of the record length",
    ),
    Sign("size_mismatch", r"buffer size must be a multiple of element size", sure_in=rf"{_LOADING}|frombuffer"),
    Sign(
        "undecodable",
        r"Expect \d+ fields but have|in record (\d+ )?is not a valid|is required but could not be found|"
        r"Could not parse example input|Can't parse serialized Example|Unknown image file format|"
        r"StringToNumberOp could not correctly convert|Unquoted fields cannot have|"
        r"jpeg::Uncompress failed|Invalid (JPEG|PNG) (data|header)|Number of channels inherent in the image must|"
        r"Key: .{1,100}(Data types don't match|values != expected)",
    ),
    Sign(
        "undecodable",
        r"cannot identify image file|image file is truncated|broken data stream when reading image",
        sure_in=_LOADING_OR_NO_FRAMES,
    ),
    Sign(
        "shuffle_not_allowed",
        r"sampler option is mutually exclusive with (batch_size, )?shuffle|"
        r"IterableDataset: expected unspecified (shuffle|sampler|batch_sampler) option",
    ),
    Sign("old_api", r"'tensorflow' has no attribute 'contrib'|No module named 'tensorflow\.contrib", fix="contrib"),
    Sign("old_api", r"No module named 'tensorflow\.examples", fix="examples"),
    Sign(
        "old_api",
        r"module '(tensorflow|tf)' has no attribute 'layers'|`[a-z]\w+` is not available with Keras 3",
        fix="layers",
    ),
    Sign(
        "old_api",
        r"module '(tensorflow|tf)[\w.]*' has no attribute '(\w*Session|placeholder|\w+_producer|"
        r"(shuffle_)?batch(_join)?|\w+Reader|start_queue_runners|\w*QueueRunner|\w+Queue|\w+_initializer|"
        r"initialize_\w+|python_io|decode_(raw|csv)|parse_(single_)?example|FixedLenFeature|read_file|"
        r"match_filenames_once|app|flags|gfile|set_random_seed|(get|reset)_default_graph|get_variable|variable_scope|"
        r"ConfigProto|random_\w+|Supervisor|Monitored\w+|add_queue_runner|string_(to_number|split)|py_func|"
        r"resize_\w+|queue_runner|limit_epochs|truncated_normal|"
        r"(dis|en)able_eager_execution|logging|Saver|[A-Z]\w+Optimizer)'",
        fix="compat",
    ),
    Sign(
        "old_api",
        r"(Queues|Readers|placeholder\(\)|[Ii]terator|Queue ?[Rr]unners) (is|are) not (supported|compatible) \w+ eager|"
        r"has no attribute 'make_(one_shot|initializable)_iterator'|Session graph is empty|"
        r"Dataset' object has no attribute 'output_(shapes|types)'|'IteratorBase' has no attribute 'from_",
        fix="compat",
    ),
    Sign(
        "capacity_too_small",
        r"capacity \d+ must be bigger than min_after_dequeue|min_after_dequeue \d+ must be < capacity",
    ),
    Sign("capacity_too_small", r"ZeroDivisionError", where=r"in _shuffle_batch_join"),
    Sign(
        "uneven_ranks",
        r"Watchdog caught collective operation timeout|NCCL.{0,300}(ran for \d+ milliseconds|[Tt]imed? ?out)|"
        r"Timed out waiting \d+ms for (recv|send) operation",
        sure_in=_NEVER,  # a rank that has crashed, or is busy elsewhere, gives these too
    ),
    Sign(
        "worker_killed",
        r"DataLoader worker \(pid.{0,200}(killed by signal|exited unexpectedly)|"
        r"Unexpected bus error encountered in worker|unable to write to file </torch_",
        unless="Terminated",  # that is how workers are stopped when the program ends
    ),
    Sign("join_hangs", r"Coordinator stopped with threads still running"),
    Sign("join_hangs", r"KeyboardInterrupt", where=r'coordinator\.py", line \d+, in join'),
    Sign("no_runners", r"no queue runners were defined|Timed out waiting for notification"),
    Sign("ran_out", rf"{CLOSED} \(requested \d+, current size (?P<size>{_N})", figures.left_over),
    Sign(
        "ran_out", rf"{CLOSED}|input ran out of data|OutOfRangeError.{{0,300}}End of sequence|^\s*End of sequence\s*$"
    ),
    Sign("ran_out", r"(OUT_OF_RANGE|Out of range): +End of sequence", where="OutOfRangeError", unless="rendezvous"),
    Sign("ran_out", r"^StopIteration", where=r"dataloader\.py|iterator_ops\.py"),
    Sign("no_join", r"Skipping cancelled enqueue attempt|Enqueue operation was cancelled"),
    Sign(
        "too_many_workers",
        rf"will create (?P<workers>{_N}) worker processes.{{0,80}}current system is (?P<cores>{_N})",
        figures.workers,
    ),
    Sign("partial_cache", r"did not fully read the dataset being cached"),
    Sign(
        "filling_buffer",
        rf"Filling up shuffle buffer \(this may take a while\): (?P<count>{_N}) of (?P<total>{_N})",
        figures.filled,
    ),
    Sign("filling_buffer", r"Filling up shuffle buffer|Filling queue with \d+"),
    Sign("end_of_sequence", r"(rendezvous is aborting with status|StartAbort):? (OUT_OF_RANGE|Out of range): End of"),
    Sign("sharded_by_record", r"AUTO sharding policy will apply DATA|switching to DATA-based sharding"),
    Sign(
        "dataset_raised", r"\w(Error|Exception)\b", where=r"_utils.fetch\.py[\s\S]{0,1500}__getitem__", sure_in=_NEVER
    ),
)
