"""What each cause's messages say, and how people put a symptom that has no message."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pipeline_sim.pasted.messages import figures

_N = r"\d{1,18}"
_SHAPE = r"[\[(][-\d, None?]{1,80}[\])]"


class Sign(NamedTuple):
    """`where` must be somewhere in the whole paste, frames included, and `unless` must not be in the message."""

    cause: str
    pattern: str
    figures: Callable[[re.Match[str]], str | None] | None = None
    where: str = ""
    unless: str = ""


_NOT_DATA = (
    r"(?i)checkpoint|ckpt|\.(pth?|so|dll|h5|keras|pb|safetensors|ya?ml|cfg|ini|log|py)\b|config|weights|saved_?model"
)
_DATA_FILE = r"(?i)data|\.(tfrecords?|csv|jpe?g|png|tar|npy|npz|bin|parquet)\b|images?/"
CLOSED = "is closed and has insufficient elements"
# The more telling come first.
SIGNS = (
    Sign("no_coordinator", r"Exception in QueueRunner(?!.{0,80}(cancelled|closed))"),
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
        r"fewer shards than workers|Too many dataloader workers|not enough for the required \d+ (shards|workers)",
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
        r"No (images|audio files|text files) found in directory|doesn't contain any data files",
    ),
    Sign("compressed_or_damaged", rf"(corrupted|truncated) record at (?P<offset>{_N})", figures.offset),
    Sign("compressed_or_damaged", r"inflate\(\) failed|Not a gzipped file|Compressed file ended before"),
    Sign(
        "missing_file",
        r"(NotFoundError|NOT_FOUND|Not found)(?<!FileNotFoundError).{0,2000}(No such file|cannot find the (file|path))",
        unless=_NOT_DATA,
    ),
    Sign("missing_file", r"; No such file or directory", unless=_NOT_DATA),
    Sign(
        "missing_file",
        r"FileNotFoundError.{0,200}(No such file|cannot find the| not found)",
        where=_DATA_FILE,
        unless=_NOT_DATA,
    ),
    Sign(
        "unequal_shapes",
        rf"stack expects each tensor to be equal size, but got (?P<first>{_SHAPE}) at entry \d+ and "
        rf"(?P<other>{_SHAPE})",
        figures.shapes,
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
        r"stack expects each tensor to be equal|Attempted to pad to a smaller size|"
        r"`generator` yielded an element of shape|Shapes of all inputs must match.{0,200}Op:Pack",
    ),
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
        rf"label value of (?P<label>-?{_N}) which is outside the valid range of \[0, (?P<classes>{_N})",
        figures.label,
    ),
    Sign("label_out_of_range", rf"Target (?P<label>-?{_N}) is out of bounds", figures.label),
    Sign(
        "label_out_of_range",
        r"(\bt|cur_target) >= 0 && \w+ < n_classes|Class values must be (smaller than num_classes|non-negative)",
    ),
    Sign(
        "label_out_of_range",
        rf"index (?P<label>{_N}) is out of bounds for axis 1 with size (?P<classes>{_N})",
        figures.label,
        r", in to_categorical",
    ),
    Sign("label_out_of_range", r"all elements of target should be between 0 and 1|target out of range"),
    Sign("last_batch_of_one", r"Expected more than 1 value per channel when training"),
    Sign(
        "channel_order",
        rf"expected input ?(?P<shape>{_SHAPE}) to have (?P<channels>{_N}) channels",
        figures.channels_last,
    ),
    Sign("channel_order", rf"Invalid shape (?P<shape>{_SHAPE}) for image data", figures.channels_first),
    Sign(
        "channel_order",
        rf"expected shape=(?P<wanted>{_SHAPE}), found shape=(?P<shape>{_SHAPE})",
        figures.channels_first,
    ),
    Sign(
        "channel_order",
        rf"Expected shape (?P<wanted>{_SHAPE}), but input has incompatible shape (?P<shape>{_SHAPE})",
        figures.channels_first,
    ),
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
    Sign(
        "size_mismatch",
        rf"shape '(?P<want>{_SHAPE})' is invalid for input of size (?P<have>{_N})",
        figures.viewed,
        r"\A(?![\s\S]*, in forward\n.*\n[\s^~]*RuntimeError)",
    ),
    Sign(
        "size_mismatch",
        rf"cannot reshape array of size (?P<have>{_N}) into shape (?P<want>\([-\w, ]{{1,80}}\))",
        figures.sizes,
    ),
    Sign(
        "size_mismatch",
        rf"Input to reshape is a tensor with (?P<have>{_N}) values, but the requested shape (has|"
        rf"requires a multiple of) (?P<want>{_N})",
        figures.sizes,
    ),
    Sign(
        "size_mismatch",
        rf"Cannot reshape a tensor with (?P<have>{_N}) elements to shape (?P<want>{_SHAPE})",
        figures.sizes,
    ),
    Sign(
        "size_mismatch",
        rf"sizes (?P<want>{_SHAPE}) don't multiply up to the size of dim \d+ \((?P<have>{_N})",
        figures.sizes,
    ),
    Sign(
        "size_mismatch",
        rf"tensor \w+ \[(?P<have>{_N})\] is not compatible with expected shape \[(?P<want>{_N})\]",
        figures.sizes,
    ),
    Sign("size_mismatch", rf"Expected size\[0\] in \[0, (?P<have>{_N})\], but got (?P<want>{_N})", figures.sizes),
    Sign(
        "size_mismatch",
        r"Input to DecodeRaw has length|Shape mismatch in tuple component|not an exact multiple of the record length|"
        r"buffer size must be a multiple of element size",
    ),
    Sign(
        "undecodable",
        r"Expect \d+ fields but have|in record \d+ is not a valid|is required but could not be found|"
        r"Could not parse example input|Can't parse serialized Example|Unknown image file format|"
        r"StringToNumberOp could not correctly convert|"
        r"cannot identify image file|image file is truncated|Unquoted fields cannot have",
    ),
    Sign(
        "shuffle_not_allowed",
        r"sampler option is mutually exclusive with (batch_size, )?shuffle|"
        r"IterableDataset: expected unspecified (shuffle|sampler|batch_sampler) option",
    ),
    Sign("old_api", r"'tensorflow' has no attribute 'contrib'|No module named 'tensorflow\.contrib", figures.contrib),
    Sign(
        "old_api",
        r"module '(tensorflow|tf)[\w.]*' has no attribute '(\w*Session|placeholder|\w+_producer|"
        r"(shuffle_)?batch(_join)?|\w+Reader|start_queue_runners|\w*QueueRunner|\w+Queue|\w+_initializer|"
        r"initialize_\w+|python_io|decode_(raw|csv)|parse_(single_)?example|FixedLenFeature|read_file|"
        r"match_filenames_once|app|flags|gfile|set_random_seed|(get|reset)_default_graph|get_variable|variable_scope|"
        r"ConfigProto|random_\w+|Supervisor|Monitored\w+|add_queue_runner|string_(to_number|split)|py_func|"
        r"resize_\w+|queue_runner|limit_epochs|(dis|en)able_eager_execution|logging|layers|Saver|[A-Z]\w+Optimizer)'",
    ),
    Sign(
        "old_api",
        r"(not supported|not compatible) (when|with|in) eager (execution|mode)|has no attribute 'make_(one_shot|"
        r"initializable)_iterator'|Session graph is empty|No module named 'tensorflow\.examples|"
        r"Dataset' object has no attribute 'output_(shapes|types)'|'IteratorBase' has no attribute 'from_",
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
    ),
    Sign(
        "worker_killed",
        r"DataLoader worker \(pid.{0,200}(killed by signal|exited unexpectedly)|"
        r"Unexpected bus error encountered in worker",
    ),
    Sign("join_hangs", r"Coordinator stopped with threads still running"),
    Sign("join_hangs", r"KeyboardInterrupt", where=r'coordinator\.py", line \d+, in join'),
    Sign("no_runners", r"no queue runners were defined|Timed out waiting for notification"),
    Sign("ran_out", rf"{CLOSED} \(requested \d+, current size (?P<size>{_N})", figures.left_over),
    Sign("ran_out", rf"{CLOSED}|input ran out of data|End of sequence|Dataset was empty"),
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
)
_HANGS = (
    r"\bhang|\bhung|freez|frozen|stuck|for ?ever|never (returns|ends|finishes)|deadlock|"
    r"(n.t|not|never) (exit|return|finish)|\bsits (at|on|there)|others? (\w+ )?wait|"
    r"\bblocks (on|at|in)\b|卡|挂起|没反应|死锁"
)
_DATA = r"data|sample|record|example|image|batch|epoch|worker|loader|\bget\b|\bsee\b|数据|样本|记录|批|^\W*\w+\W*$"
_RANKS = r"gpus?\b(?! memory)|\branks?\b|\bddp\b|多卡|每张卡"
_REPEATS = (
    r"duplicat|twice|repeated|more than once|(\d+|two|three|four|several|multiple) times|重复|"
    r"\b\d+x (longer|more|as)|doubl"
)
_MISMATCH = r"wrong|match|mixed up|incorrect|line up|align|correspond|out of sync|不对|错"
_SAME = r"(same|identical) (\w+ )?(data|samples|records|images|batch)"
# Each is a symptom, the cause that the words single out, and the patterns that must all be found.
COMPLAINTS = (
    (
        "hang",
        "filling_buffer",
        (rf"{_HANGS}|slow|minutes|long time|ages|很慢|很久", r"shuffle.(buffer|queue)|min_after_dequeue|缓冲"),
    ),
    ("hang", "join_hangs", (_HANGS, r"\bjoin")),
    ("hang", "uneven_ranks", (_HANGS, r"gpus|\branks?\b|\bddp\b|distributed|nccl|multi.?gpu|多卡")),
    (
        "duplicates",
        "ranks_duplicate",
        (rf"{_REPEATS}|{_SAME}|(whole|entire|full|all (of )?the) data", _RANKS, r"\A(?!.*(every|each) epoch)"),
    ),
    ("duplicates", "workers_duplicate", (rf"{_REPEATS}|{_SAME}", r"worker")),
    (
        "same_order",
        "same_order",
        (
            r"(same|identical) (\w+ )?(order|batches|sequence)|"
            r"(batch(es)?|order|shuffle) (is|are|stays?) (always |exactly )?(the same|identical)|"
            r"(order|shuffl\w+) (never|does ?n.t|does not) change|"
            r"(not|n't|never) (\w+ )?reshuffl|顺序(都)?(一样|相同|不变)",
        ),
    ),
    (
        "same_order",
        "same_order",
        (
            r"\bsame\b|identical",
            r"(every|each) epoch (starts|begins)|(across|between) epochs",
            r"order|shuffl|batch|sample|image|record|data",
        ),
    ),
    ("too_good", "leak", (r"\bin both\b", r"train", r"\bval|\btest")),
    ("duplicates", "workers_duplicate", (rf"{_REPEATS}|{_SAME}", _DATA)),
    (
        "too_good",
        "leak",
        (r"\bval|\btest|验证", r"too (good|high)|suspicious|leak|overlap|(100|99(\.\d+)?) ?%|太好|太高|高得|泄"),
    ),
    ("too_good", "leak", (r"\bval|\btest", r"(higher|better) than (it should|expected)|take.{0,12}skip")),
    (
        "too_good",
        "leak",
        (r"train", _DATA, r"(show|appear|end|turn|also|both)\w* .{0,30}\b(val\w*|test) ?(set|split|data)"),
    ),
    (
        "skipped",
        "last_batch",
        (
            r"(last|final) (\w+ )?(batch|record|sample|example|image|row)|最后",
            r"missing|lost|drop|skip|never|ignor|disappear|gone|where did|left out|丢|少",
        ),
    ),
    ("skipped", "", (r"\d+ (samples|records|examples|images|rows)", r"only (\w+ )?\d")),
    ("hang", "", (_HANGS, r"\A(?!.*(froz|freez)\w* (\w+ )?(layer|weight|backbone|param))")),
    (
        "blocks",
        "weak_mixing",
        (
            r"\bin blocks\b|\bblocks of\b|^\W*blocks\W*$|(one|same|single) (class|label) (in|per|at)|"
            r"(only|all) (\w+ )?(one|a single|the same) (class|label)|(not|n't|badly|poorly) (\w+ )?(shuffled|mixed)|"
            r"(has|holds|contains) (only |just )?(one|a single) (class|label)|"
            r"(labels|classes) .{0,20}(runs|streaks|chunks|one after)|"
            r"(sorted|ordered|grouped) by (class|label)|\ball \w+,? (and )?then all\b|成块|同一类",
        ),
    ),
    ("labels", "two_fetches", (r"labels?\b|标签", _MISMATCH, r"sess\.run|\.eval\(")),
    ("labels", "", (r"labels?\b|标签", _MISMATCH)),
    (
        "picture",
        "not_transposed",
        (r"gr[ae]y|grid|scrambled|3 ?[x×] ?3|灰|九宫格", r"picture|image|photo|cifar|gr[ae]y grid|图|九宫格"),
    ),
    (
        "skipped",
        "extra_fetch",
        (r"\bhalf (of )?(the|my|as)\b|every other|一半", r"data|sample|record|batch|step|数据|批"),
    ),
    ("skipped", "", (r"\bskip(s|ped)\b|never arrive|(records|samples) (are )?missing|only get \d|fewer \w+ than|丢",)),
)
