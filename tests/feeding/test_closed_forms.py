"""With steady costs, the model must give what one can work out on paper."""

from dataclasses import replace

import pytest
from pytest import approx

from pipeline_sim.feeding import Setup, Way, compare, measure

LONG = Setup(records=6400, num_epochs=1, batch_size=16, min_after_dequeue=0, record_kb=1, open_ms=3)


def test_preloading_reads_once_however_many_epochs():
    setup = Setup(records=100, num_epochs=6, batch_size=10, read_ms=2, preprocess_ms=3, open_ms=7, train_ms=20)
    figures = measure(setup, Way.PRELOADED)
    assert figures.first_batch_ms == 7 + 100 * (2 + 3)
    assert figures.total_ms == figures.first_batch_ms + 60 * 20
    assert (figures.idle_share, figures.examples_per_second) == (0, 1000 * 10 / 20)
    assert figures.memory_bytes == 100 * setup.record_kb * 1000


def test_feed_dict_adds_loading_to_training():
    setup = Setup(records=100, num_epochs=3, batch_size=10, read_ms=2, preprocess_ms=3, open_ms=7, train_ms=20)
    figures = measure(setup, Way.FEED_DICT)
    assert figures.first_batch_ms == 7 + 10 * (2 + 3)
    assert figures.total_ms == 3 * 7 + 300 * (2 + 3) + 30 * 20
    assert figures.idle_share == approx(1 - 30 * 20 / (figures.total_ms - figures.first_batch_ms))
    assert figures.memory_bytes == 10 * setup.record_kb * 1000


def test_feed_dict_holds_one_batch_whatever_the_rounding():
    setup = replace(LONG, read_ms=0.1, preprocess_ms=0.7, train_ms=3.3, jitter_percent=30)
    assert measure(setup, Way.FEED_DICT).memory_bytes == 16 * 1000


@pytest.mark.parametrize("threads", [1, 2, 4, 16])
@pytest.mark.parametrize(("read", "preprocess", "train"), [(1, 5, 30), (5, 1, 30), (1, 20, 10), (0.5, 1, 200)])
@pytest.mark.parametrize("way", [way for way in Way if LONG.threads(way)])
def test_loading_beside_training_runs_at_the_pace_of_its_slowest_stage(way, read, preprocess, train, threads):
    setup = replace(LONG, read_ms=read, preprocess_ms=preprocess, train_ms=train, num_threads=threads)
    read += setup.open_ms if way is Way.SMALL_FILES else 0
    readers = threads if way in (Way.MANY_READERS, Way.DATA_LOADER) else 1
    ms_per_record = max(train / 16, read / readers, (read + preprocess) / threads)
    figures = measure(setup, way)
    assert figures.examples_per_second == approx(1000 / ms_per_record, rel=0.01)
    assert figures.idle_share == approx(1 - train / 16 / ms_per_record, abs=0.015)


@pytest.mark.parametrize("level", [0, 40, 6384, 6399, 20_000])
def test_the_first_batch_waits_for_min_after_dequeue_or_for_the_queue_to_close(level):
    setup = replace(LONG, num_threads=1, min_after_dequeue=level, read_ms=1, preprocess_ms=5)
    assert measure(setup, Way.ONE_READER).first_batch_ms == 3 + min(level + 16, 6400) * (1 + 5)


def test_a_full_queue_holds_its_capacity_beside_a_record_in_each_hand_and_the_batch_in_training():
    setup = replace(LONG, train_ms=500, capacity=50, num_threads=3)
    assert measure(setup, Way.ONE_READER).memory_bytes == (50 + 3 + 16) * 1000


def test_a_batch_may_be_larger_than_the_queue():
    setup = replace(LONG, capacity=2, num_threads=1, read_ms=1, preprocess_ms=0, train_ms=100)
    # During a step, two records wait in the queue and one in hand. The other thirteen come after it.
    assert measure(setup, Way.ONE_READER).total_ms == 3 + 16 + 400 * 100 + 399 * 13


def test_a_smaller_last_batch_takes_a_whole_step():
    setup = Setup(records=10, num_epochs=1, batch_size=4, read_ms=0, preprocess_ms=0, open_ms=0, train_ms=10)
    assert {figures.total_ms for figures in compare(setup).values()} == {30}


def test_small_files_cost_nothing_more_if_opening_is_free():
    results = compare(Setup(open_ms=0, jitter_percent=40, stall_percent=1))
    assert results[Way.SMALL_FILES] == results[Way.ONE_READER]


def test_a_data_loader_without_workers_takes_turns():
    results = compare(Setup(num_workers=0))
    assert results[Way.DATA_LOADER] == results[Way.FEED_DICT]


def test_a_data_loader_starts_each_epoch_from_nothing_and_ends_it_with_a_short_batch():
    setup = Setup(records=50, num_epochs=3, batch_size=16, read_ms=1, preprocess_ms=5, open_ms=4, train_ms=30)
    assert measure(setup, Way.DATA_LOADER).total_ms == 3 * (4 + 16 * (1 + 5) + 4 * 30)


def test_a_data_loader_holds_prefetch_factor_batches_for_each_worker_beside_the_one_in_training():
    setup = replace(LONG, train_ms=500, num_workers=3, prefetch_factor=5)
    assert measure(setup, Way.DATA_LOADER).memory_bytes == (3 * 5 + 1) * 16 * 1000


def test_tf_data_fills_its_shuffle_buffer_at_the_readers_pace_before_it_maps():
    setup = replace(LONG, min_after_dequeue=1000, num_parallel_calls=16, read_ms=1, preprocess_ms=5)
    assert measure(setup, Way.TF_DATA).first_batch_ms == 3 + (1000 + 16) * 1 + 5
