from threading import Lock
from unittest import mock

from pipeline_sim.ui import garbage


def test_many_reruns_share_one_collection_and_a_later_rerun_gets_another(monkeypatch):
    monkeypatch.setattr(garbage, "_pending", Lock())
    with mock.patch.object(garbage, "Timer") as timer, mock.patch.object(garbage, "gc") as gc:
        for _ in range(5):
            garbage.collect_soon()
        assert timer.call_count == 1
        _, when_due, arguments = timer.call_args.args
        when_due(*arguments)
        assert gc.collect.called
        garbage.collect_soon()
        assert timer.call_count == 2
