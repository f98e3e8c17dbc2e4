"""`fetch-cifar` against a server on loopback. No test contacts the real address."""

import hashlib
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pipeline_sim.commands.fetch_cifar import FILES, FOLDER
from pipeline_sim.formats.opening import open_folder
from tests.formats.makers import CIFAR10_BYTES, tar
from tests.support import ROOT

ARCHIVE = tar({f"{FOLDER}/{name}": CIFAR10_BYTES[:6146] for name in FILES} | {"../stray": b"x"})
LACKING = tar({f"{FOLDER}/{FILES[0]}": b""})


def md5(content):
    return hashlib.md5(content).hexdigest()


@pytest.fixture
def url(monkeypatch):
    finished = threading.Event()

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            content = LACKING if self.path == "/lacking" else ARCHIVE
            self.send_response(404 if self.path == "/missing" else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:1000] if self.path in ("/cut", "/stalled") else content)
            if self.path == "/stalled":
                finished.wait()

        def log_message(self, *_):
            """Keep the server's log out of the captured output."""

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        finished.set()
        server.shutdown()


def test_the_set_arrives_ready_to_open_and_is_fetched_once(cli, url, tmp_path):
    result = cli("fetch-cifar", tmp_path / "data", "--url", f"{url}/sound", "--md5", md5(ARCHIVE))
    assert result.status == 0
    assert "100%" in result.err
    assert {path.name for path in tmp_path.rglob("*")} == {"data", FOLDER, *FILES}
    assert [len(file.examples) for file in open_folder(tmp_path / "data").files] == [2] * 6
    assert "already" in cli("fetch-cifar", tmp_path / "data", "--url", f"{url}/missing").out


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [
        ("sound", "0" * 32, "checksum"),
        ("cut", md5(ARCHIVE), "broke off"),
        ("missing", md5(ARCHIVE), "404"),
        ("lacking", md5(LACKING), "lacks"),
    ],
    ids=["checksum", "cut", "missing", "lacking"],
)
def test_a_failure_leaves_nothing(cli, url, tmp_path, path, checksum, cause):
    result = cli("fetch-cifar", tmp_path, "--url", f"{url}/{path}", "--md5", checksum)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing(url, tmp_path, stop):
    # A test run in the background inherits an ignored Ctrl-C, so the child turns it on again.
    program = (
        "import signal; from pipeline_sim.cli import main; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); main()"
    )
    command = [sys.executable, "-c", program, "fetch-cifar", tmp_path, "--url", f"{url}/stalled"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        assert process.stderr.read(2) == b"\r["
        assert list(tmp_path.iterdir())
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])
