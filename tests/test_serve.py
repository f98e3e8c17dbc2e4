import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from unittest import mock

import psutil
import pytest

from scripts.browsing import ROOT, free_port, serving, wait_for
from scripts.viewer import look

SERVE = (sys.executable, "-m", "pipeline_sim", "serve")


@contextmanager
def started(address, *flags):
    """Unlike `serving`, leave it to the command where to listen, and expect that to be `address`."""
    port = free_port()
    quiet = ("--server.headless=true", "--browser.gatherUsageStats=false", f"--browser.serverAddress={address}")
    environment = {name: value for name, value in os.environ.items() if name != "STREAMLIT_SERVER_ADDRESS"}
    process = subprocess.Popen([*SERVE, f"--server.port={port}", *quiet, *flags], cwd=ROOT, env=environment)
    try:
        wait_for(f"http://{address}:{port}/_stcore/health", process)
        yield psutil.Process(process.pid), port
    finally:
        process.kill()
        process.wait()


def listening(process):
    return [tuple(each.laddr) for each in process.net_connections() if each.status == psutil.CONN_LISTEN]


def test_it_listens_on_loopback_only():
    with started("127.0.0.1") as (process, port):
        assert listening(process) == [("127.0.0.1", port)]


def test_streamlits_own_flag_chooses_another_address():
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("This system has no second loopback address")
    with started("127.0.0.2", "--server.address", "127.0.0.2") as (process, port):
        assert listening(process) == [("127.0.0.2", port)]


def test_the_data_folder_is_offered_to_a_viewer(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/fruit.txt").write_text("apple\npear\nplum\n")
    with serving((*SERVE, "--data", "data"), folder=tmp_path, environment={"PYTHONPATH": str(ROOT)}) as server:
        person = look(server, "/?data=own", {"Where your data comes from": "The server's folder"})
    assert not person.errors
    assert [record["text"] for record in person.stage["records"].values()] == ["apple", "pear", "plum"]


@pytest.fixture
def streamlit_main():
    """Stands in for Streamlit's command line, and undoes what `serve` does to the environment."""
    with mock.patch.dict(os.environ), mock.patch("streamlit.web.cli.main") as main:
        yield main


@pytest.mark.parametrize(("flag", "variable"), [("--data", "PIPELINE_SIM_DATA"), ("--lessons", "PIPELINE_SIM_LESSONS")])
def test_a_folder_is_passed_on_as_an_absolute_path(cli, streamlit_main, monkeypatch, tmp_path, flag, variable):
    (tmp_path / "week 1").mkdir()
    monkeypatch.chdir(tmp_path)
    assert cli("serve", "--server.port", "9000", flag, "week 1").status == 0
    assert os.environ[variable] == str(tmp_path.resolve() / "week 1")
    assert streamlit_main.call_args.args == (["run", str(ROOT / "app.py"), "--server.port", "9000"],)


@pytest.mark.parametrize("flag", ["--data", "--lessons"])
def test_a_missing_folder_is_named_and_nothing_starts(cli, streamlit_main, tmp_path, flag):
    result = cli("serve", flag, tmp_path / "nowhere")
    assert (result.status, result.err) == (2, f"pipeline-sim: {flag}: {tmp_path / 'nowhere'} is not a folder.\n")
    streamlit_main.assert_not_called()


@pytest.mark.parametrize(("given", "used"), [("127.0.0.2", "127.0.0.2"), ("", "127.0.0.1")])
def test_an_address_in_the_environment_is_kept_unless_it_is_empty(cli, streamlit_main, given, used):
    os.environ["STREAMLIT_SERVER_ADDRESS"] = given
    cli("serve")
    assert os.environ["STREAMLIT_SERVER_ADDRESS"] == used
