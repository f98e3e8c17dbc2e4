"""A server on loopback and a Chromium to look at it, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    pid: int


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str] = (*STREAMLIT, "app.py"),
    *,
    port: int = 0,
    base: str = "",
    folder: Path = ROOT,
    environment: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """Run a Streamlit server for the length of a `with` block."""
    port = port or free_port()
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", f"--server.baseUrlPath={base}"]
    flags += ["--server.headless=true", "--browser.gatherUsageStats=false"]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    variables = {**os.environ, **(environment or {})}
    process = subprocess.Popen([*command, *flags], cwd=folder, env=variables, stdout=subprocess.DEVNULL)
    try:
        wait_for(f"{url}/_stcore/health", process)
        yield Server(url, port, process.pid)
    finally:
        process.kill()
        process.wait()


def wait_for(url: str, process: "subprocess.Popen[bytes]") -> None:
    """Wait until a process that was just started answers at `url`."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise RuntimeError(f"nothing answers at {url}")


def find_chromium() -> str | None:
    """Return the program named by $CHROMIUM, or else one on the PATH."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-quic", "--disable-gpu"])


def settle(page: Page, idle_ms: int = 400) -> None:
    """Wait until Streamlit has drawn the page and stayed idle for long enough that any rerun would have begun."""
    page.locator(".st-key-header h1, [data-testid=stException]").first.wait_for(timeout=60_000)
    page.evaluate("window.idleSince = undefined")
    page.wait_for_function(
        """(idleMs) => {
          const views = [...document.querySelectorAll('[data-testid=stBidiComponentIsolated]')];
          const busy = views.some((view) => !view.shadowRoot?.querySelector('.view'))
            || document.querySelector('[data-test-script-state]').dataset.testScriptState !== 'notRunning'
            || document.querySelector('[data-testid=stSkeleton]');
          window.idleSince = busy ? undefined : (window.idleSince ?? performance.now());
          return performance.now() - window.idleSince > idleMs;
        }""",
        arg=idle_ms,
        timeout=90_000,
    )
