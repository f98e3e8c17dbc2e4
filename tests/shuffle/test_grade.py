"""Both errors of the grade: full shuffles must pass, and orders that only look mixed must not."""

from dataclasses import replace

import numpy as np
import pytest

from pipeline_sim.core.findings.mixing import judge
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.shuffle import Dataset, TfData, advise, run
from pipeline_sim.shuffle.baselines import NoShuffle
from pipeline_sim.shuffle.measures import measure

BALANCES = {
    "one class": lambda count: np.zeros(count, int),
    "two": lambda count: np.arange(count) * 2 // count,
    "ten": lambda count: np.arange(count) * 10 // count,
    "a rare one": lambda count: (np.arange(count) >= count * 0.96).astype(int),
    "a long tail": lambda count: (count / (1 + np.arange(count)) ** 0.8).astype(int),
    "classes of three": lambda count: np.arange(count) // 3,
    "all different": np.arange,
}


@pytest.mark.parametrize(("records", "batch_size"), [(12, 3), (24, 4), (48, 8), (200, 1), (300, 100), (3000, 32)])
def test_full_shuffles_pass(records, batch_size):
    generator, batches = np.random.default_rng(records), np.arange(records) // batch_size
    for name, balance in BALANCES.items():
        labels, orders = balance(records), [generator.permutation(records) for _ in range(300)]
        grades = [judge(order, batches, labels[order]).grade for order in orders]
        assert grades.count("well") >= 297, name


def test_large_full_shuffles_pass():
    generator, batches = np.random.default_rng(0), np.arange(100_000) // 256
    for balance in BALANCES.values():
        order = generator.permutation(100_000)
        assert judge(order, batches, balance(100_000)[order]).grade == "well"


@pytest.mark.parametrize("percent", [0.05, 1, 2, 4, 6])
def test_a_rare_class_at_the_end_is_named_with_the_batches_that_lack_it(percent):
    ran = run(Dataset.described(20_000, 1, 2, rare_percent=percent), TfData(buffer_size=1000, batch_size=128))
    lacking = int(ran.data.labels[ran.order].argmax()) // 128
    assert ran.measures.grade == "poorly"
    assert str(ran.measures.reason) == f"The model sees nothing of class 1 in the first {lacking} of 157 batches."


def test_a_class_that_comes_late_fails_however_varied_the_batches():
    queue = Queue(min_after_dequeue=30_000, capacity=30_384, batch_size=128, trainer="eager")
    measures = measure(Dataset.described(50_000, 5, 10), queue)
    assert measures.grade == "partly"
    assert str(measures.reason).startswith("The model sees nothing of class 9 in the first 11")


def test_two_sorted_classes_are_poorly_mixed_by_a_small_buffer():
    assert measure(Dataset.described(20_000, 1, 2), TfData(buffer_size=1000)).grade == "poorly"


def test_a_class_that_drifts_without_ever_being_absent_fails():
    generator = np.random.default_rng(0)
    labels = (generator.random(20_000) < np.linspace(0.1, 0.6, 20_000)).astype(int)
    mixing = judge(generator.permutation(20_000), np.arange(20_000) // 128, labels)
    assert mixing.grade == "partly"
    assert "of the epoch is over" in str(mixing.reason)


@pytest.mark.parametrize("on_disk", [True, False])
def test_batches_from_four_fixed_sets_of_files_fail_even_in_a_random_order(on_disk):
    ran = run(Dataset.described(102_400, 1024, 1000), TfData(buffer_size=1, cycle_length=1024, batch_size=256))
    assert ran.measures.class_variety > 0.99
    assert "resemble one another" in str(ran.measures.reason)
    order = np.random.default_rng(0).permutation(ran.order.reshape(-1, 256)).ravel()
    assert judge(order, ran.batches, ran.data.labels[order], on_disk).grade == "poorly"


def test_the_advisor_does_not_recommend_them():
    advice = advise(Dataset.described(64_000, 64, 64, record_bytes=1000), TfData(batch_size=16), 10**6)
    assert advice.more_readers.loader.buffer_size > 16


@pytest.mark.parametrize(
    "loader",
    [TfData(buffer_size=1000), TfData(buffer_size=15_000), TfData(buffer_size=1000).with_readers(20), NoShuffle()],
)
def test_one_class_gets_no_all_clear_without_a_full_shuffle(loader):
    assert measure(Dataset.described(20_000, 20, 1), loader).grade != "well"


def test_the_reason_calls_a_class_by_its_own_name():
    data = replace(Dataset.described(2000, 1, 2, rare_percent=5), names=("healthy", "ill"))
    assert str(measure(data, TfData(buffer_size=50)).reason).startswith("The model sees nothing of class ill")


def test_it_says_what_cannot_be_known():
    measures = measure(Dataset.described(20_000, 1, 1), TfData(buffer_size=2000))
    assert (measures.grade, "no classes" in str(measures.reason)) == ("unknown", True)


@pytest.mark.parametrize("arrangement", ["sorted", "mixed", "per_file"])
def test_described_data_can_be_imbalanced(arrangement):
    data = Dataset.described(20_000, 6, 3, arrangement, rare_percent=4)
    assert (np.bincount(data.labels).tolist(), sum(data.files)) == ([9600, 9600, 800], 20_000)
