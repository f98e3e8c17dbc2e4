import pytest

from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.pasted.messages.diagnosis import diagnose
from pipeline_sim.pasted.messages.signs import SIGNS
from pipeline_sim.pasted.sorting import is_code
from pipeline_sim.stage.staging import stage
from tests.story.runs import preset_of
from tests.support import recorded

FILLING = "I0000 shuffle_dataset_op.cc:453] Filling up shuffle buffer (this may take a while): 8123 of 50000\n"
UNRELATED = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    hang(label)\nKeyError: 3\n'
RENDEZVOUS = "I0000 local_rendezvous.cc:407] Local rendezvous is aborting with status: OUT_OF_RANGE: End of sequence\n"
AUTOSHARD = "W auto_shard.cc:776] AUTO sharding policy will apply DATA sharding policy as it failed to apply FILE"
LAUNCHER = "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n"
RECORDED = [case for name in ("errors", "more_errors", "loader_errors") for case in recorded(name)]


def raised(function, message):
    return f'Traceback (most recent call last):\n  File "a.py", line 3, in {function}\n    y = f(x)\n{message}\n'


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_a_real_message(case):
    assert not is_code(case["message"])
    assert diagnose(case["message"]).cause == case["expect"]["cause"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILLING, "filling_buffer"),
        (FILLING + UNRELATED, None),
        (UNRELATED + FILLING, None),
        (FILLING + "KeyboardInterrupt", "filling_buffer"),
        (FILLING + LAUNCHER, None),
        (UNRELATED + "RuntimeError: DataLoader worker (pid 41) is killed by signal: Terminated.", None),
        (FILLING + "Segmentation fault (core dumped)", None),
        (FILLING + "cv2.error: OpenCV(4.5.5) :-1: error: (-5:Bad argument)", None),
        ("IndexError: Target 3 is out of bounds.\n" + UNRELATED + LAUNCHER, None),
        (
            "0: IndexError: Target 3 is out of bounds.\n1: RuntimeError: Connection closed by peer\n" + LAUNCHER,
            "label_out_of_range",
        ),
        ("Assertion `t >= 0 && t < n_classes` failed.\nRuntimeError: CUDA error: device-side", "label_out_of_range"),
        (
            "imread_('a.jpg'): can't open/read file\nAttributeError: 'NoneType' object has no attribute 'shape'",
            "missing_file",
        ),
        ("AttributeError: 'NoneType' object has no attribute 'shape'", None),
        (raised("spawned", "RuntimeError: Cannot re-initialize CUDA in forked subprocess."), None),
        ("ValueError: Asked to retrieve element 0, but the Sequence has length 0", "no_files"),
        ("ValueError: expected shape=(None, 8, 8, 3), found shape=(None, None, 8, 8, 3)", "batched_twice"),
        ("step 1, loss 0.5\n" * 20_000 + "IndexError: Target 10 is out of bounds.", "label_out_of_range"),
        ("W0000 The calling iterator did not fully read the dataset being cached.", "partial_cache"),
        ("[rank1]:[E ProcessGroupNCCL.cpp:563] Watchdog caught collective operation timeout: Work", None),
        ("RuntimeError: DataLoader worker (pid 41) is killed by signal: Killed.", "worker_killed"),
        ("RuntimeError: Coordinator stopped with threads still running: Thread-3", "join_hangs"),
        ("NotFoundError:\nContainer localhost does not exist. (input_producer/limit_epochs/epochs)", "no_initializer"),
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", None),
        ("will create 64 worker processes. Our suggested max in current system is 2", "too_many_workers"),
        ("RuntimeError: shape '[-1, 400]' is invalid for input of size 2304", None),
        ("IndexError:\u00a0Target\u00a010 is out of bounds.", "label_out_of_range"),
        ("ValueError: No files match `file_pattern` none/*.csv.", "no_files"),
        ("ValueError: Unsupported channel number: 32", "channel_order"),
        ("IndexError: index 10 is out of bounds for axis 1 with size 10", None),
        (
            "Could not apply FILE based sharding: 1 file(s), which is not enough for the required shards",
            "too_few_shards",
        ),
        (RENDEZVOUS + "UserWarning: Your input ran out of data; interrupting training.", "ran_out"),
        (RENDEZVOUS + UNRELATED, None),
        ("InvalidArgumentError: Field 1 in record is not a valid int32", "undecodable"),
        ("ValueError: End of sequence token is not set", None),
        (raised("forward", "RuntimeError: shape '[1, 512, 32, 128]' is invalid for input of size 524288"), None),
        (raised("forward", "RuntimeError: shape '[64, 400]' is invalid for input of size 12800"), None),
        (raised("forward", "RuntimeError: shape '[64, 784]' is invalid for input of size 12544"), "short_batch"),
        ("RuntimeError: shape '[96, 3, 32, 32]' is invalid for input of size 98304", "size_mismatch"),
        (raised("fit", "ValueError: cannot reshape array of size 10 into shape (3,4)"), None),
        (raised("loss", "RuntimeError: stack expects each tensor to be equal size, but got [3] at entry 0"), None),
        (raised("main", "FileNotFoundError: [Errno 2] No such file or directory: '/data/notes.txt'"), None),
        (raised("savefig", "FileNotFoundError: [Errno 2] No such file or directory: 'out/loss.png'"), None),
        (raised("main", "TypeError: object of type 'Model' has no len()"), None),
        (raised("save", "TypeError: cannot pickle '_thread.lock' object"), None),
        (raised("loss", "RuntimeError: The size of tensor a (4) must match the size of tensor b (3) at non-si"), None),
        ("RuntimeError: tf.gradients is not supported when eager execution is enabled.", None),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_only_a_message_that_shows_its_cause_is_given_one(text, cause):
    assert not is_code(text)
    assert diagnose(text).cause == cause


@pytest.mark.parametrize(("text", "name"), [(RENDEZVOUS, "end_of_sequence"), (AUTOSHARD, "sharded_by_record")])
def test_a_harmless_line_is_explained_and_not_called_a_fault(text, name):
    found = diagnose(text)
    assert (found.cause, found.others, found.unrelated) == (None, (name,), False)


def test_a_worker_that_dies_for_want_of_a_main_guard_is_not_blamed_on_memory():
    [case] = [case for case in RECORDED if case["expect"]["cause"] == "no_main_guard"]
    assert diagnose(case["message"]).others == ()


def test_an_unknown_error_in_a_dataset_is_placed_there_and_a_known_one_is_only_named():
    fetch = '  File "torch/utils/data/_utils/fetch.py", line 49, in fetch\n'
    unknown = diagnose(fetch + raised("__getitem__", "ValueError: too few points"))
    assert (unknown.cause, unknown.others, unknown.unrelated) == (None, ("dataset_raised",), False)
    known = diagnose(fetch + raised("__getitem__", "OSError: image file is truncated"))
    assert (known.cause, known.others) == ("undecodable", ())


def test_a_description_gets_search_results_and_no_cause():
    found = diagnose("every sample shows up 4 times per epoch with num_workers=4")
    assert (found.cause, found.searched, found.others[0]) == (None, True, "workers_duplicate")
    assert diagnose("hello").unrelated


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("IndexError: Target -1 is out of bounds.", "ignore"),
        ("Received a label value of -1 which is outside the valid range of [0, 3)", "ignore"),
        ("IndexError: Target 10 is out of bounds.", "number"),
        ("AttributeError: module 'tensorflow' has no attribute 'Session'", "compat"),
        ("AttributeError: module 'tensorflow' has no attribute 'layers'", "layers"),
        ("AttributeError: `dense` is not available with Keras 3.", "layers"),
        ("ModuleNotFoundError: No module named 'tensorflow.examples'", "examples"),
        ("AttributeError: module 'tensorflow' has no attribute 'contrib'", "contrib"),
        ("QueueRunner: DataLossError: corrupted record at 0", "compression"),
    ],
)
def test_a_message_that_tells_its_case_gets_that_fix_alone_and_no_run_of_another(text, fix):
    answer = diagnose(text).answer
    assert ([each.name for each in answer.fixes], answer.example) == ([fix], None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("shape '[3, 32, 32]' is invalid for input of size 3073", "3,073 is 3 x 32 x 32 + 1: the label byte."),
        ("cannot reshape array of size 30730 into shape (10,3,32,32)", "30,730 is 10 x (3 x 32 x 32 + 1)"),
        ("Input to reshape is a tensor with 12288 values, but the requested shape has 3072", "factor of 4"),
        ("label value of 3 which is outside the valid range of [0, 3)", "count from 1"),
        (FILLING, "8,123 of 50,000"),
    ],
)
def test_the_messages_numbers_are_used(text, words):
    assert words in diagnose(text).figures


def test_the_fix_is_in_the_messages_own_library():
    found = diagnose("RuntimeError: stack expects each tensor to be equal size, but got [3] at entry 0 and [4] at")
    assert [fix.library for fix in found.answer.fixes] == ["torch"]


def test_no_run_in_another_library_is_offered():
    found = diagnose("ValueError: num_samples should be a positive integer value, but got num_samples=0 (DataLoader)")
    assert (found.cause, found.answer.example) == ("no_files", None)


@pytest.mark.parametrize("preset", sorted(set(LIBRARIES["queues"].mistakes) - {"two_fetches", "extra_fetch"}))
def test_a_mistakes_own_output_leads_back_to_it(preset):
    trouble = stage(preset_of("queues", preset))["trouble"]
    found = diagnose("\n".join(trouble["console"]) or "sess.run hangs, and no batch comes from the queue")
    assert preset == "last_batch" or trouble["faults"][-1]["mistake"] in (found.cause, *found.others)


def test_each_entrys_messages_lead_to_it():
    for name, mistake in MISTAKES.items():
        for found in map(diagnose, mistake.messages):
            assert not found.searched
            assert name == (found.cause or found.others[0])


def test_each_sign_names_an_entry_and_one_of_its_fixes():
    for sign in SIGNS:
        assert sign.fix in ("", *(fix.name for fix in MISTAKES[sign.mistake].fixes))
