"""A stock Firefox, driven through WebDriver BiDi. Playwright works only with a build of its own."""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from scripts.browsing import free_port, wait_for

# With no proxy and no names to look up, it can reach only the addresses that it is given.
_PREFERENCES = 'user_pref("network.proxy.type", 0);\nuser_pref("network.dns.disabled", true);\n'


def find_firefox() -> str | None:
    """Return the program named by $FIREFOX, or else one on the PATH."""
    return os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self.script_errors: list[str] = []
        self._socket = socket
        self._ids = itertools.count()
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.getTree")["contexts"][0]["context"]
        self._ask("browsingContext.setViewport", context=self._context, viewport={"width": 1366, "height": 768})

    def open(self, url: str) -> None:
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="interactive")

    def evaluate(self, expression: str) -> Any:
        """Return the value of some JavaScript, if it is a number, a text or a truth value."""
        answer = self._ask(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        if answer["type"] == "exception":
            raise RuntimeError(answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def wait_for(self, expression: str, seconds: float = 60) -> Any:
        deadline = time.monotonic() + seconds
        while not (value := self.evaluate(expression)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{expression} stays false. Script errors: {self.script_errors}")
            time.sleep(0.1)
        return value

    def _ask(self, method: str, **parameters: object) -> Any:
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(timeout=90))).get("id") != number:
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.script_errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]


@contextmanager
def firefox() -> Iterator[Tab]:
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(_PREFERENCES)
        flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)]
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([str(find_firefox()), *flags], stdout=quiet, stderr=quiet)
        try:
            wait_for(f"http://127.0.0.1:{port}", process)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.wait()
