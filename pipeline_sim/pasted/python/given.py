"""What a program doesn't say about its surroundings: its files, the size of its data, and its ranks."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

STAND_IN_FILES = 4
STAND_IN_RECORDS = 24
_LAST_NUMBER = re.compile(r"(\d{1,9})(?:-of-\d+)?[^\d/]*$")


@dataclass
class Given:
    """A first reading fills in what the program asks for, so that a second can be given something that fits."""

    files: tuple[int, ...] | None = None  # the user's answer
    world_size: int = 1
    stand_in: int = STAND_IN_RECORDS
    numbers: dict[str, int] = field(default_factory=dict)  # of the files, by name
    eager: bool = False  # background threads get as far ahead as they can
    gpu: bool = True

    asked_gpu: bool = False
    asked_size: bool = False
    asked_rank: int = 0  # the number of ranks that the program seems to be meant for
    patterns: set[str] = field(default_factory=set)
    at_least: int = 0  # records that the program's own numbers call for
    exactly: int = 0

    @property
    def counts(self) -> tuple[int, ...]:
        count = len(self.numbers) or STAND_IN_FILES
        return self.files or (max(1, self.stand_in // count),) * count

    def made_up(self, text: object) -> bool:
        """Say whether a text holds the name of a file that only stands in for what a pattern matches."""
        return bool(self.patterns) and isinstance(text, str) and re.search(r"000\d\d", text) is not None

    def records_in(self, name: str) -> range:
        starts, file = [0, *accumulate(self.counts)], self.file_number(name)
        return range(starts[file], starts[file + 1])

    def file_number(self, name: str) -> int:
        if name not in self.numbers:
            self.numbers[name] = len(self.numbers)
        return self.numbers[name] % len(self.counts)

    def numbered_by_name(self) -> dict[str, int]:
        """part-2.txt is the third file wherever it is listed. Names with no such numbers count as they come."""
        found = {name: int(number[1]) for name in self.numbers if (number := _LAST_NUMBER.search(name))}
        if len(set(found.values())) < len(self.numbers):
            return dict(self.numbers)
        if self.files and max(found.values(), default=0) < len(self.files):
            return found
        return {name: place for place, name in enumerate(sorted(found, key=found.__getitem__))}
