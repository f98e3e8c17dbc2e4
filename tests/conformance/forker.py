"""Runs each program named on standard input in a child process, having imported one library just once.

A child writes to PROGRAM.out and PROGRAM.err, logs the line that it is on in PROGRAM.lines,
and leaves its status in PROGRAM.status.
"""

import importlib
import os
import runpy
import signal
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

importlib.import_module(sys.argv[1])


def log_lines(program):
    with program.with_suffix(".lines").open("a") as log:
        while True:
            stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident])
            print(
                next((line for frame, line in stack if frame.f_code.co_filename == str(program)), 0),
                file=log,
                flush=True,
            )
            time.sleep(0.05)


def run(program):
    for descriptor, suffix in (1, ".out"), (2, ".err"):
        os.dup2(os.open(program.with_suffix(suffix), os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # the program may have children of its own
    if "--lines" in sys.argv:
        threading.Thread(target=log_lines, args=(program,), daemon=True).start()
    signal.alarm(300)  # so that a hanging program can't outlive its test
    tempfile.tempdir = str(program.parent)
    status = 0
    try:
        runpy.run_path(str(program), run_name="__main__")
    except SystemExit as stop:
        status = int(stop.code)
    except Exception:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    program.with_suffix(".status").write_text(str(status))
    os._exit(status)


signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for line in sys.stdin:
    if child := os.fork():
        print(child, flush=True)
    else:
        run(Path(line.strip()))
