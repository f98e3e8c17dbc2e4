"""`record` as a command, and recordings as files. A stand-in for PyTorch's hooks keeps these quick."""

import io
import json
import os
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from pipeline_sim.auditing.files import report_on
from pipeline_sim.auditing.recorder import journal_file
from pipeline_sim.auditing.recorder.journal_file import FileJournal
from pipeline_sim.core.errors import InputError
from pipeline_sim.feeding.setup import Way
from pipeline_sim.ui.server.uploads import Upload
from pipeline_sim.web.feeding.settings import SETTINGS
from tests.pages import open_page
from tests.support import ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="this system has no process groups")
RECORDS = 400
SOURCE = {"number": 0, "dataset": "Pictures", "records": RECORDS, "fingerprint": 0, "stores": ""}
LOADER = {"library": "torch", "number": 1, "data": 0, "dataset": "Pictures", "made": "<b>.py:7", "batch_size": 20}
LOADER |= {"sampler": "RandomSampler", "draws": "shuffle", "records": RECORDS, "length": RECORDS, "sources": [SOURCE]}


def train(folder, seeds=(0, 1), rank=0, ranks=1, status=0):
    """Write what a process would that waits 30 ms for each batch, and then trains for 10."""
    folder.mkdir(exist_ok=True)
    journal = FileJournal(str(folder))
    for seed in seeds:
        begun = journal.begin(LOADER | {"rank": rank, "ranks": ranks, "shared": int(ranks > 1)})
        for rows in np.random.default_rng(seed).permutation(RECORDS)[rank::ranks].reshape(-1, 20):
            begun.batch((rows[:, None] + np.zeros(3), rows // 100), 0, index=rows.tolist(), wait=30_000, busy=10_000)
            journal.write({"event": "step", "optimizer": 2})
        begun.end()
    journal.write({"event": "exit", "status": status})
    return folder


def zipped(folder):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in folder.iterdir():
            archive.write(path, f"run/{path.name}")
    return content.getvalue()


def start(folder, program, **options):
    command = [sys.executable, "-m", "pipeline_sim", "record", "-o", "run", "--", sys.executable, "-c", program]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(folder / "own")])}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, env=settings, text=True, **pipes, **options)


def test_a_script_keeps_its_input_output_status_and_sitecustomize(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/sitecustomize.py").write_text("MINE = 7")
    program = """
import sys, sitecustomize
print(input(), sitecustomize.MINE, {"numpy", "pipeline_sim"} & set(sys.modules))
sys.exit(3)
"""
    process = start(tmp_path, program)
    out, err = process.communicate("typed\n")
    assert (out, process.returncode, "Unknown" in err) == ("typed 7 set()\n", 3, True)


def test_a_framework_that_the_recorder_does_not_fit_still_runs(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/torch.py").write_text("")
    process = start(
        tmp_path, "import sys; sys.modules['pipeline_sim'] = sys.modules['pandas'] = None; import torch; print(1)"
    )
    out, err = process.communicate()
    assert (out, process.returncode, "recorder failed with AttributeError" in err) == ("1\n", 0, True)


@posix
@pytest.mark.parametrize(("number", "to_group"), [(signal.SIGINT, True), (signal.SIGTERM, False)])
def test_a_signal_reaches_the_script_once_and_ends_the_command_alike(tmp_path, number, to_group):
    program = f"""
import os, signal, time
got = []
signal.signal({number}, lambda *_: got.append(1))
time.sleep(0.3)
print(flush=True)
while not got:
    time.sleep(0.01)
time.sleep(0.5)
print(len(got), flush=True)
signal.signal({number}, signal.SIG_DFL)
os.kill(os.getpid(), {number})
"""
    process = start(tmp_path, program, start_new_session=True, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.stdout.readline()
    (os.killpg if to_group else os.kill)(process.pid, number)
    out, err = process.communicate(timeout=60)
    assert (out, process.returncode, "Unknown" in err) == ("1\n", -number, True)


def test_bad_uses_of_record_are_named_and_lose_nothing(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "never overwritten" in cli("record", "-o", tmp_path, "--", sys.executable, "-V").err
    assert "can't be run" in cli("record", "-o", tmp_path / "run", "--", tmp_path / "absent").err
    assert cli("record", "-o", tmp_path / "run").status == 2
    assert [path.name for path in tmp_path.rglob("*.*")] == ["notes.txt"]


def test_ranks_from_two_machines_are_joined_and_one_alone_is_not_enough(cli, tmp_path):
    first, second = (train(tmp_path / str(rank), rank=rank, ranks=2) for rank in range(2))
    assert [cli("audit", *paths, "--strict").status for paths in ([first, second], [tmp_path], [first])] == [0, 0, 1]
    assert "1 of the 2 ranks" in cli("audit", first).out
    assert cli("audit", first, first, second).out == cli("audit", tmp_path).out


def test_a_process_that_was_killed_as_it_wrote_can_be_audited(tmp_path):
    [path] = train(tmp_path, seeds=(0, 0, 0)).iterdir()
    whole = path.read_bytes()
    verdicts = []
    for share in 0.2, 0.5, 0.9:
        path.write_bytes(whole[: int(share * len(whole))])
        verdicts.append(report_on([("run", tmp_path)]).verdict)
    assert verdicts == ["unknown", "faulty", "faulty"]


def test_a_recording_stops_at_its_limit_but_has_room_for_a_late_loader(tmp_path, monkeypatch):
    monkeypatch.setattr(journal_file, "MOST_BYTES", 100_000)
    [path] = train(tmp_path, seeds=range(30)).iterdir()
    report = report_on([("run", tmp_path)])
    assert (path.stat().st_size < 100_000, report.verdict, "limit on disk" in str(report)) == (True, "sound", True)
    journal = FileJournal(str(tmp_path))
    journal.begin(LOADER)
    journal.write({"event": "filler", "text": "x" * 80_000})
    assert (journal.wants(LOADER), journal.wants(LOADER | {"made": "test.py:1"})) == (False, True)


def test_a_folder_that_cannot_be_written_to_stops_nothing(tmp_path):
    journal = FileJournal(str(tmp_path / "gone"))
    journal.begin(LOADER).batch([1, 2], 0)
    assert not journal.wants(LOADER)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version":1', '"version":2', "version 2"),
        ('"format"', '"other"', "no recording"),
        ('"ranks":1', '"ranks":"one"', "damaged in line 2"),
        ('"size":20', '"size":[]', "damaged in line 3"),
    ],
)
def test_a_bad_recording_is_refused_by_name(cli, tmp_path, old, new, said):
    [path] = train(tmp_path).iterdir()
    path.write_text(path.read_text().replace(old, new, 1))
    result = cli("audit", tmp_path)
    assert (result.status, said in result.err) == (2, True)


def test_a_zip_file_is_read_like_its_folder_and_within_the_memory_given(tmp_path):
    content = zipped(train(tmp_path))
    assert str(report_on([("run.zip", content)])) == str(report_on([("run", tmp_path)]))
    for files, memory, said in (
        ([content[:-30]], None, "can't be read"),
        ([content], 9000, "limit"),
        ([content, b"id\n1"], None, "both"),
    ):
        with pytest.raises(InputError, match=said):
            report_on([("name", each) for each in files], memory=memory)


def test_the_wait_is_a_share_of_each_step_and_opens_the_feeding_page(tmp_path):
    report = report_on([("run", train(tmp_path))])
    values, problems = SETTINGS.read(report.said().feeding)
    assert (report.waiting, problems) == (0.75, [])
    assert (values["preprocess_ms"], values["train_ms"], values["way"]) == (30 / 20, 10, Way.DATA_LOADER)


def test_the_html_file_holds_its_pictures_and_players_and_keeps_text_as_text(cli, tmp_path):
    result = cli("audit", train(tmp_path / "run", seeds=(0, 0)), "--json", "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert json.loads(result.out)["findings"][0]["likely_causes"][0]["mistake"] == "reseeded"
    assert (page.count("<svg"), page.count("<iframe"), "localhost" in page, "<b>.py" in page) == (2, 2, False, False)


def test_the_check_page_keeps_a_recording_and_gives_the_same_verdict(tmp_path):
    content = zipped(train(tmp_path, seeds=(0, 0)))
    app = open_page("check")
    app.session_state["check-logs kept"] = [Upload("run.zip", content, "run")]
    headline = str(report_on([("run", content)])).splitlines()[0]
    assert any(headline in each.value for each in app.run().markdown)
    app.button("check-logs-remove").click().run()
    assert not any(headline in each.value for each in app.markdown)
