import gc
import gzip
import tracemalloc
from weakref import ref

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import MB
from pipeline_sim.formats.opening import Spare, open_uploads
from pipeline_sim.formats.options import Options
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.stage.staging import stage
from pipeline_sim.ui.server import memory
from pipeline_sim.ui.server.weighing import weigh
from tests.formats.makers import CIFAR10_BYTES


def test_results_keep_to_their_share_and_give_way_to_files(monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, "40")
    keys = [object() for _ in range(4)]
    kept = [ref(memory.shared(key, lambda: np.zeros(3 * MB, np.uint8))) for key in keys[:3]]
    memory.shared(keys[0], pytest.fail)
    kept.append(ref(memory.shared(keys[3], lambda: np.zeros(3 * MB, np.uint8))))
    assert [each() is not None for each in kept] == [True, False, True, True]
    memory.make_room(coming=35 * MB)
    assert [each() is not None for each in kept] == [False, False, False, True]


def test_a_private_result_is_one_viewers_and_goes_with_them():
    def page():
        import numpy as np
        import streamlit as st

        from pipeline_sim.ui.server import memory

        st.session_state["result"] = memory.private("same key", lambda: np.zeros(1))

    one, other = AppTest.from_function(page).run(), AppTest.from_function(page).run()
    mine, theirs = ref(one.session_state["result"]), ref(other.session_state["result"])
    assert one.run().session_state["result"] is mine() is not theirs()
    del one.session_state["result"], other.session_state["result"], one.session_state["owner"]
    gc.collect()
    memory.forget_unused()
    assert mine() is None
    assert theirs() is not None


@pytest.mark.parametrize("records", [20, 1000])
def test_a_run_is_weighed_roughly_right(records):
    scenario = QueueScenario(files=(records,), num_epochs=1, max_batches=1000, batch_size=4)
    stage(scenario)
    tracemalloc.start()
    run = stage(scenario)
    gc.collect()
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert taken / 2 < weigh(run) < taken * 3


def test_files_that_are_no_use_are_named_and_those_that_an_option_may_mend_are_not():
    uploads = [("a.bin", CIFAR10_BYTES), ("b.pdf", b"%PDF-1.4"), ("c.bin", bytes(range(61)) * 2)]
    assert list(open_uploads(uploads).refused) == [1]
    assert not open_uploads(uploads, Options(record_bytes=7)).refused


def test_unpacking_keeps_to_the_memory_that_is_left():
    packed, busy = gzip.compress(b"line\n" * 20_000), Text("Remove my earlier files")
    opened = open_uploads([("a.gz", packed), ("b.gz", packed), ("c.txt", b"line")], spare=Spare(150_000, busy))
    assert [file.name for file in opened.files] == ["a.gz", "c.txt"]
    assert list(map(str, opened.refused[1])) == [f"b.gz: {busy}"]
    assert opened.unpacked >= 100_000


@pytest.mark.parametrize("given", ["1.5", "9", "lots", "9" * 5000])
def test_a_bad_budget_is_refused_at_the_start(cli, monkeypatch, given):
    monkeypatch.setenv(memory.VARIABLE, "400")
    result = cli("serve", "--memory", given)
    assert result.status == 2
    assert "Give a whole number of MB, 10 or more" in result.err
