"""A journal as a file of JSON lines, which is whole after every line and never grows past a limit."""

from __future__ import annotations

import json
import os
import threading
import time
from pathlib import Path

from .journal import Event, Journal

FORMAT, VERSION = "pipeline-sim recording", 1
SUFFIX = ".jsonl"
MOST_BYTES = 300_000_000  # shared among the ranks
FOR_KNOWN_LOADERS = 0.8  # the rest is kept for loaders that come late, such as the test set's


class FileJournal(Journal):
    def __init__(self, folder: str) -> None:
        super().__init__(self._append)
        self._folder = folder
        self._start_afresh()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def _start_afresh(self) -> None:
        self._lock = threading.RLock()
        self._file: int | None = None
        self._size, self._ranks = 0, 1
        self._known: set[tuple[object, ...]] = set()
        self._nearly_full = False

    def wants(self, loader: Event) -> bool:
        self._ranks = max(self._ranks, loader.get("ranks", 1))
        name = loader.get("made"), loader.get("dataset"), loader.get("records")
        if not self._nearly_full:
            self._known.add(name)
            return True
        return name not in self._known and self._size < MOST_BYTES / self._ranks

    def _append(self, event: Event) -> None:
        with self._lock:
            if self._size >= MOST_BYTES / self._ranks or (self._nearly_full and event["event"] == "step"):
                return
            try:
                if self._file is None:
                    # A random name, so that files from several machines can be put into one folder.
                    path = Path(self._folder, f"process-{os.getpid()}-{os.urandom(4).hex()}{SUFFIX}")
                    self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
                    self._line(self._file, {"format": FORMAT, "version": VERSION, "started": time.time()})
                self._line(self._file, event)
                if not self._nearly_full and self._size >= FOR_KNOWN_LOADERS * MOST_BYTES / self._ranks:
                    self._nearly_full = True
                    self._line(self._file, {"event": "full"})
            except OSError:  # as when the disk is full. What was written can still be audited
                self._size, self._nearly_full = MOST_BYTES, True

    def _line(self, file: int, event: Event) -> None:
        line = json.dumps(event, separators=(",", ":")).encode() + b"\n"
        if os.write(file, line) < len(line):
            raise OSError
        self._size += len(line)
