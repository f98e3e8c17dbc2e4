"""Whole training scripts get a true verdict, and compute what they would without the recorder."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from pipeline_sim.auditing.files import report_on
from tests.conformance.forking import forking, start, until
from tests.support import ROOT, recorded

LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "HF_HUB_OFFLINE": "1"}
SAMPLE = {"SAMPLE": str(ROOT / "sample_data/cifar10_sample.bin")}
RECORDED = {case["name"]: case for case in recorded("training")}
# These go through the command itself, and their own launchers.
LAUNCHED = {
    "two ranks, without set_epoch": ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"],
    "Accelerate on two ranks": ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"],
    "Lightning starts two ranks": [],
}


def scripts(library):
    common, *sections = re.split(r"^### ", (Path(__file__).parent / f"training/{library}.txt").read_text(), flags=re.M)
    for section in sections:
        title, code = section.split("\n", 1)
        name, expected, *ranks = title.split(" | ")
        yield pytest.param(library, common + code, expected.split(), int(*ranks or "1"), id=name)


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return str(free.getsockname()[1])


@pytest.fixture(scope="module")
def forkers():
    """Importing a framework takes longer than these scripts do, so they share one import."""
    with ExitStack() as stack:
        started = {}

        def forker(library):
            if library not in started:
                module = {"torch": "torch._dynamo", "keras": "keras"}[library]
                started[library] = stack.enter_context(forking(module))
            return started[library]

        yield forker


@pytest.fixture
def record(forkers, tmp_path, request):
    def run(library, script, ranks):
        request.getfixturevalue("torch" if library == "torch" else "tf")
        (folder := tmp_path / "run").mkdir()
        (tmp_path / "train.py").write_text(script)
        shared = SAMPLE | LOOPBACK | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port()}
        started = []
        for rank in range(ranks):
            mine = {"RANK": str(rank), "LOCAL_RANK": str(rank), "WORLD_SIZE": str(ranks)} if ranks > 1 else {}
            program = f"""
import os, runpy, sys
sys.path.insert(0, {str(ROOT)!r})
os.environ.update({shared | mine!r})
os.chdir({str(tmp_path)!r})
from pipeline_sim.auditing import recorder
recorder.start("run")
runpy.run_path("train.py", run_name="__main__")
"""
            (place := tmp_path / str(rank)).mkdir()
            started.append(start(forkers(library), program, place))
        try:
            # Gloo can hang as a process group is freed, after a script has printed its result.
            until(lambda: all(status.read_text() or "result" in out.read_text() for _, (out, _, _, status) in started))
        finally:
            for process, (_, _, _, status) in started:
                with suppress(ProcessLookupError):
                    status.read_text() or os.kill(process, signal.SIGKILL)
        for _, (_, errors, _, status) in started:
            assert status.read_text() != "1", errors.read_text()
        header = {"format": "pipeline-sim recording", "version": 1, "started": 0}
        (folder / "command.jsonl").write_text(f'{json.dumps(header)}\n{{"event": "exit", "status": 0}}\n')
        return report_on([("run", folder)]), "".join(out.read_text() for _, (out, *_) in started)

    return run


def faults(report):
    return {found["kind"]: found["likely_causes"] for found in report["findings"] if not found["slight"]}


def check_recorded(case, report, printed):
    assert sorted(line for line in printed.splitlines() if line.startswith("result ")) == case["prints"]
    assert report["verdict"] == ("faulty" if case["faults"] else "sound"), report
    assert not case["faults"] or faults(report).keys() & case["faults"]
    assert all(faults(report).values())  # each has a cause


@pytest.mark.parametrize(("library", "script", "expected", "ranks"), [*scripts("torch"), *scripts("keras")])
def test_scripts_on_real_pictures(record, library, script, expected, ranks):
    report, _ = record(library, script, ranks)
    verdict, kind, cause = (*expected, None, None)[:3]
    found = faults(report.to_json())
    assert (report.verdict, kind is None or kind in found) == (verdict, True), str(report)
    assert cause is None or cause in [each["mistake"] for each in found[kind]], str(report)
    assert "recorder failed" not in str(report)


@pytest.mark.parametrize("name", [name for name in RECORDED if name not in LAUNCHED])
def test_recorded_scripts(record, name):
    case = RECORDED[name]
    report, printed = record("torch" if "torch" in case["needs"] else "keras", case["script"], case["ranks"])
    check_recorded(case, report.to_json(), printed)


@pytest.mark.parametrize("name", LAUNCHED)
def test_the_two_commands(cli, tmp_path, name):
    case, launcher = RECORDED[name], LAUNCHED[name]
    for needed in case["needs"]:
        if not find_spec(needed):
            pytest.skip(f"{needed} is not installed: pip install '.[torch]'")
    # Gloo can hang as DistributedDataParallel is freed, with or without the recorder, so leave before that.
    leave = "\n    os._exit(0)" * ("accelerate" in case["needs"])
    (tmp_path / "train.py").write_text(case["script"].replace(".encode())\n", f".encode()){leave}\n"))
    train = [sys.executable, *launcher, *[f"--master-port={free_port()}"] * bool(launcher), "train.py"]
    command = [sys.executable, "-m", "pipeline_sim", "record", "-o", "run", "--", *train]
    settings = os.environ | LOOPBACK | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    check_recorded(case, json.loads(cli("audit", tmp_path / "run", "--json").out), done.stdout)
    assert done.stderr.endswith(cli("audit", tmp_path / "run").out)
