"""Running the user's command with the recorder in every Python process that it starts."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline_sim.auditing import recorder
from pipeline_sim.auditing.recorder.journal_file import FORMAT, SUFFIX, VERSION
from pipeline_sim.core.errors import InputError, writing_to
from pipeline_sim.core.words import t

_STARTUP = Path(recorder.__file__).with_name("startup")
_PASSED_ON = [
    getattr(signal, f"SIG{name}")
    for name in ("INT", "TERM", "HUP", "QUIT", "USR1", "USR2")
    if hasattr(signal, f"SIG{name}")
]
_SAME_MOMENT = 0.2  # seconds, within which a signal reaches all of a group


def run(command: Sequence[str], folder: Path) -> int:
    """Return the command's exit status, which is negative if a signal ended it."""
    with writing_to(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(
                t("{name} exists already, and is never overwritten. Give another name with -o.", name=folder)
            )
        folder.mkdir(parents=True, exist_ok=True)
        own = (folder / f"command-{os.urandom(4).hex()}{SUFFIX}").open("x", buffering=1)
    paths = os.pathsep.join(filter(None, (str(_STARTUP), os.environ.get("PYTHONPATH"))))
    environment = os.environ | {"PYTHONPATH": paths, recorder.FOLDER: str(folder.resolve())}
    with own:
        print(json.dumps({"format": FORMAT, "version": VERSION, "started": time.time()}), file=own)
        try:
            child = subprocess.Popen(command, env=environment, close_fds=False)
        except OSError as error:
            own.close()
            Path(own.name).unlink()
            raise InputError(t("{name} can't be run: {reason}.", name=command[0], reason=error.strerror)) from None
        with _passing_signals_on(child):
            status = child.wait()
        with suppress(OSError):
            print(json.dumps({"event": "exit", "status": status}), file=own)
    return status


@contextmanager
def _passing_signals_on(child: "subprocess.Popen[bytes]") -> Iterator[None]:
    """Each signal must reach the script once. Ctrl-C goes to the whole group, but `kill` only to this process.

    An idle process in the same group tells them apart, since it dies of the first kind.
    """

    def start_witness() -> "subprocess.Popen[bytes]":
        idle = "import os, signal; [signal.signal(each, lambda *_: os._exit(0)) for each in %s]; os.read(0, 1)"
        program = [sys.executable, "-I", "-S", "-c", idle % list(map(int, _PASSED_ON))]
        return subprocess.Popen(program, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def pass_on(number: int, _: object) -> None:
        try:
            witnesses[-1].wait(_SAME_MOMENT)
            witnesses.append(start_witness())
        except subprocess.TimeoutExpired:
            with suppress(ValueError):  # Windows can't send them all
                child.send_signal(number)

    witnesses = [start_witness()]
    before = {each: signal.signal(each, pass_on) for each in _PASSED_ON if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        for witness in witnesses:
            witness.communicate()
