import pytest

from pipeline_sim.ui.server import upkeep


def test_sweeping_goes_on_after_a_failure_and_reports_it(monkeypatch, caplog):
    failures = [RuntimeError("dictionary changed size during iteration"), SystemExit()]

    def fail():
        raise failures.pop(0)

    monkeypatch.setattr(upkeep, "SWEEP_EVERY", 0)
    monkeypatch.setattr(upkeep.internals, "drop_departed_sessions", fail)
    with pytest.raises(SystemExit):
        upkeep.keep_sweeping()
    assert "dictionary changed size" in caplog.text
