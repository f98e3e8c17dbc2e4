"""The array code for tf.data and PyTorch against the step-by-step engines."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import Kind, find
from pipeline_sim.libraries.tf_data import deliveries as chain_story
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.engine.elements import numbers
from pipeline_sim.libraries.tf_data.engine.simulation import simulate_chain
from pipeline_sim.libraries.torch import deliveries as torch_story
from pipeline_sim.libraries.torch import order as torch_order
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.shuffle import Dataset, TfData, run
from pipeline_sim.stage.records import sample_records
from tests.chains import chains
from tests.setups import setups


def rows(table, *more):
    columns = [getattr(table, name) for name in ("epoch", "split", "rank", "batch", "record", *more)]
    return np.stack(columns, axis=1)[np.lexsort(columns[2::-1])].tolist()


def kinds(table):
    return {finding.kind for finding in find(table)} - {Kind.WEAK_MIXING}


@settings(max_examples=300)
@given(
    st.builds(
        TfData,
        seed=st.integers(0, 2**40),
        epochs=st.integers(1, 6),
        batch_size=st.integers(1, 40),
        buffer_size=st.integers(1, 60),
        cycle_length=st.integers(1, 5),
        block_length=st.integers(1, 3),
        shuffle_files=st.booleans(),
        repeat_before_shuffle=st.booleans(),
        reshuffle_each_iteration=st.booleans(),
    ),
    st.lists(st.integers(0, 9), min_size=1, max_size=5).filter(any),
)
def test_tf_data_has_the_engines_order_wait_and_memory(loader, files):
    [loop] = simulate_chain(loader.scenario(files), events=False).loops
    delivery = loader.deliver(files)
    assert delivery.records.tolist() == [record for batch in loop.elements for record in numbers(batch)]
    assert delivery.read_first == loop.reads[0]
    [singly] = simulate_chain(loader.changed(batch_size=1).scenario(files), events=False).loops
    assert loader.memory(sum(files), 1) == max(read - drawn for drawn, read in enumerate(singly.reads))


@settings(max_examples=500)
@given(chains() | chains(keras=True))
def test_any_chain(scenario):
    label = sample_records(scenario).label
    try:
        trace = simulate_chain(scenario, 20_000, events=False, labels=label)
    except InputError:
        assume(False)
    loader = TfChain.of(scenario)
    try:
        ours = loader.deliver(scenario.files, np.vectorize(label, otypes=[np.int64])).table
    except InputError as refusal:
        assert "labels end first" in str(refusal) or (trace.failure and "different sizes" in str(refusal))
        return
    assert not trace.failure
    assert loader.why_inexact or not trace.doubts
    if not trace.doubts:
        engines = chain_story.deliveries(trace, sample_records(scenario))
        more = ["label_from"] * scenario.zips
        assert rows(ours, *more) == rows(engines, *more)
        assert kinds(ours) == kinds(engines)


@settings(max_examples=300)
@given(setups())
def test_any_pytorch_setup(scenario):
    engines = torch_story.deliveries(simulate_torch(scenario, events=False), sample_records(scenario))
    loader = Torch.of(scenario)
    ours = loader.deliver(scenario.files).table
    more = ["worker"] * (scenario.num_workers > 1)
    assert rows(ours, *more) == rows(engines, *more)
    assert kinds(ours) == kinds(engines)
    assert bool(loader.why_inexact) == bool(scenario.doubts())


def test_runs_longer_than_one_stretch():
    files = [7000, 3000, 9001]
    chain = TfChain(ops=ops.chain("list_files(seed=1).interleave(2,3).shuffle(900,seed=2).repeat(2).batch(50)"))
    [loop] = simulate_chain(chain.scenario(files), events=False).loops
    assert chain.deliver(files).records.tolist() == [record for batch in loop.numbers for record in batch]
    scenario = replace(Torch(sampler="distributed", world_size=3).scenario(files), batch_size=500)
    table = torch_order.deliveries(scenario)
    [batches] = simulate_torch(scenario, events=False).ranks[2]
    assert table.record[table.rank == 2].tolist() == [record for batch in batches for record in batch]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("files().repeat().shuffle(1000000000000)", "asked for too much"),
        ("list_files().repeat().interleave(2).skip(1000000000000)", "asked for too much"),
        ("files().take(1).repeat(1000000000)", "asked for too much"),
        ("files().batch(7).batch(100000)", "different sizes"),
        ("files().skip(100000)", "Nothing is delivered"),
    ],
)
def test_a_chain_that_cannot_end_or_work_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        run(Dataset.described(50_000, 5, 10), TfChain(ops=ops.chain(text)))
