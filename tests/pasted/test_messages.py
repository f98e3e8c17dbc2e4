import pytest

from pipeline_sim.layout.settings import SETTINGS as LAYOUT
from pipeline_sim.libraries.queues.presets import MISTAKES, SETTINGS
from pipeline_sim.libraries.registry import LIBRARIES, library_in
from pipeline_sim.pasted.messages.causes import CAUSES, SYMPTOMS
from pipeline_sim.pasted.messages.diagnosis import diagnose
from pipeline_sim.pasted.sorting import is_code
from pipeline_sim.stage.staging import stage
from tests.support import recorded

FILLING = "I0000 shuffle_dataset_op.cc:453] Filling up shuffle buffer (this may take a while): 8123 of 50000\n"
UNRELATED = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    hang(label)\nKeyError: 3\n'


@pytest.mark.parametrize("case", [*recorded("errors"), *recorded("more_errors")], ids=lambda case: case["name"])
def test_a_real_message(case):
    assert not is_code(case["message"])
    assert diagnose(case["message"]).cause == case["expect"]["cause"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILLING, "filling_buffer"),
        (FILLING + UNRELATED, None),
        ("step 1, loss 0.5\n" * 20_000 + "IndexError: Target 10 is out of bounds.", "label_out_of_range"),
        ("W0000 The calling iterator did not fully read the dataset being cached.", "partial_cache"),
        ("[rank1]:[E ProcessGroupNCCL.cpp:563] Watchdog caught collective operation timeout: Work", "uneven_ranks"),
        ("RuntimeError: DataLoader worker (pid 41) is killed by signal: Killed.", "worker_killed"),
        ("RuntimeError: Coordinator stopped with threads still running: Thread-3", "join_hangs"),
        ("NotFoundError:\nContainer localhost does not exist. (input_producer/limit_epochs/epochs)", "no_initializer"),
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", None),
        ("coord.join never returns", "join_hangs"),
        ("training hangs across GPUs", "uneven_ranks"),
        ("I get duplicates", "workers_duplicate"),
        ("the same order in every epoch", "same_order"),
        ("validation is too good", "leak"),
        ("the last batch is missing", "last_batch"),
        ("my classes come in blocks", "weak_mixing"),
        ("My picture is a grey grid", "not_transposed"),
        ("every sample shows up 4 times per epoch with num_workers=4", "workers_duplicate"),
        ("both GPUs get identical batches", "ranks_duplicate"),
        ("on two GPUs I get the same batches every epoch", "same_order"),
        ("the data isn't reshuffled between epochs", "same_order"),
        ("val accuracy is 99% but test accuracy is 70%", "leak"),
        ("验证集准确率高得离谱", "leak"),
        ("each batch only contains one class", "weak_mixing"),
        ("will create 64 worker processes. Our suggested max in current system is 2", "too_many_workers"),
        ("RuntimeError: shape '[-1, 400]' is invalid for input of size 2304", None),
        ("how do I remove duplicate keys from a dict", None),
        ("my residual blocks don't converge", None),
        ("IndexError:\u00a0Target\u00a010 is out of bounds.", "label_out_of_range"),
        ("ValueError: No files match `file_pattern` none/*.csv.", "no_files"),
        ("ValueError: Unsupported channel number: 32", "channel_order"),
        ("IndexError: index 10 is out of bounds for axis 1 with size 10", None),
        ("every epoch starts with the same images", "same_order"),
        ("training images show up in my validation set", "leak"),
        ("the first batch takes minutes with a large shuffle buffer", "filling_buffer"),
        ("GPU memory usage is duplicated", None),
        ("learning rate schedule is the same across epochs", None),
        ("hello", None),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_logs_and_plain_words(text, cause):
    assert not is_code(text)
    assert diagnose(text).cause == cause


@pytest.mark.parametrize(
    ("text", "symptom"), [("deadlock", "hang"), ("程序卡住了", "hang"), ("wrong labels", "labels")]
)
def test_a_symptom_with_many_causes_singles_out_none(text, symptom):
    found = diagnose(text)
    assert (found.cause, found.others, found.unrelated) == (None, SYMPTOMS[symptom].causes, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("shape '[3, 32, 32]' is invalid for input of size 3073", "3,073 is 3 x 32 x 32 + 1: the label byte."),
        ("cannot reshape array of size 30730 into shape (10,3,32,32)", "30,730 is 10 x (3 x 32 x 32 + 1)"),
        ("Input to reshape is a tensor with 12288 values, but the requested shape has 3072", "factor of 4"),
        ("label value of 3 which is outside the valid range of [0, 3)", "count from 1"),
        ("AttributeError: module 'tensorflow' has no attribute 'contrib'", "even from tf.compat.v1"),
        (FILLING, "8,123 of 50,000"),
    ],
)
def test_the_messages_numbers_are_used(text, words):
    assert words in diagnose(text).figures


def test_the_fix_is_in_the_messages_own_library():
    found = diagnose("RuntimeError: stack expects each tensor to be equal size, but got [3] at entry 0 and [4] at")
    assert list(CAUSES[found.cause].fixes_in(found.library)) == ["torch"]


@pytest.mark.parametrize("name", [name for name in MISTAKES if name not in ("two_fetches", "extra_fetch", "no_join")])
def test_a_mistakes_own_output_leads_back_to_it(name):
    run = stage(LIBRARIES["queues"].scenario(SETTINGS.defaults(name)))
    found = diagnose("\n".join(run["trouble"]["console"]) or "it hangs")
    causes = [found.cause] if found.cause else found.others
    assert {"preset": name} in [CAUSES[cause].example_in("queues").query for cause in causes]


@pytest.mark.parametrize("name", CAUSES)
def test_every_cause_links_to_a_run(name):
    assert CAUSES[name].examples
    for page, query in CAUSES[name].examples.values():
        values, problems = (LAYOUT if page == "layout" else library_in(query).settings).read(query)
        assert not problems
        assert page == "layout" or len(stage(library_in(query).scenario(values))["steps"]) > 2
