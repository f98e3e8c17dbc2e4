"""The code that the stage shows, run on TensorFlow with its default options, prints the engine's elements."""

import re
import warnings
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from pipeline_sim.engine import simulate
from pipeline_sim.formats import samples
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.download import code
from pipeline_sim.libraries.tf_data.narration.story import console, narrate
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.stage.records import own_settings, records_of
from tests.chains import draw_chain
from tests.conformance.forking import FIRST_SEED

LIBRARY = LIBRARIES["tf.data"]


@pytest.fixture
def check(tf, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # so that it is put back after the program's chdir
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def compare(scenario, files=()):
        trace = simulate(scenario)
        program, said = code(trace, records_of(scenario, files)), ""
        assert program.download.endswith(program.text)
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            try:
                exec(program.download, {})
            except tf.errors.InvalidArgumentError as error:
                said = f"InvalidArgumentError: {error.message}"
            finally:
                tf.compat.v2.random.set_seed(None)
        printed = capsys.readouterr().out.strip()
        if trace.doubts:
            assert re.sub("'.*?'", "", printed).count("train") == program.prints.count("train") or trace.failure
            return trace
        assert printed == program.prints
        said += "".join(f"{each.category.__name__}: {each.message}" for each in warned)
        assert ("Error: " in said, "ran out of data" in said) == (
            bool(trace.failure),
            any(x.ran_out for x in trace.loops),
        )
        assert all(part in said for line in console(trace) for part in line.split(": ", 1))
        return trace

    return compare


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 120))
def test_fresh_chains(check, seed):
    check(draw_chain(seed))


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 30))
def test_fresh_chains_under_keras(check, seed):
    check(draw_chain(seed, keras=True))


@pytest.mark.parametrize("name", LIBRARY.settings.presets)
def test_each_preset_and_its_fix(check, name):
    scenario = LIBRARY.scenario(LIBRARY.settings.defaults(name))
    check(scenario)
    if trouble := narrate(scenario, records_of(scenario)).trouble:
        for fix in trouble.faults[0].fixes:
            check(replace(scenario, **fix.changes))


@pytest.mark.parametrize("reshuffle", ["true", "false"])
@pytest.mark.parametrize("size", [3, 6, 40])
def test_a_merged_shuffle_and_repeat_that_is_abandoned(check, reshuffle, size):
    ops = chain(f"files().shuffle(9,5).shuffle({size},1,{reshuffle}).repeat(9).take(7)")
    assert not check(ChainScenario(files=(6,), ops=ops, epochs=4)).doubts


def test_batches_of_unequal_batches_fail(check):
    assert check(ChainScenario(files=(7,), ops=chain("files().batch(2).batch(2)"))).failure


def test_own_tfrecords(check):
    files = (samples.tfrecord(),)
    values = LIBRARY.settings.defaults() | own_settings(files, LIBRARY.kind) | {"data": "own"}
    check(LIBRARY.scenario(values), files)


def test_an_endless_repeat_makes_its_inputs_iterator_before_it_is_asked(check):
    ops = chain("files().shuffle(9,5).batch(1).repeat().take(3).repeat(2)")
    assert not check(ChainScenario(files=(6,), ops=ops, epochs=3)).doubts


def test_the_sorted_split_holds_out_what_keras_does(tf):
    trace, seen = simulate(LIBRARY.scenario(LIBRARY.settings.defaults("sorted_split"))), {"train": [], "validation": []}
    keras = import_module("keras")

    class Recorder(keras.Model):
        def train_step(self, batch):
            seen["train"] += batch[0].numpy().tolist()
            return {}

        def test_step(self, batch):
            seen["validation"] += batch[0].numpy().tolist()
            return {}

    model, rows = Recorder(), np.arange(trace.scenario.total)
    model.compile(run_eagerly=True)
    model.fit(rows, rows, validation_split=1 / 3, verbose=0)
    assert {name: sorted(got) for name, got in seen.items()} == {
        loop.branch: sorted(np.concatenate(loop.numbers).tolist()) for loop in trace.loops
    }
