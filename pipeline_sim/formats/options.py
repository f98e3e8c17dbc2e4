"""What a viewer may say about their files, to supply what a file leaves out or to correct a guess."""

from dataclasses import dataclass

from pipeline_sim.core.datafile import PixelOrder

NO_COLUMN = "none"


@dataclass(frozen=True)
class Options:
    """None leaves it to the file."""

    skip_header_lines: int | None = None
    shape: tuple[int, ...] | None = None  # of raw pixels that state none
    stored: PixelOrder | None = None
    record_bytes: int | None = None  # of a binary file in no known format
    label: str | None = None  # the column or feature that holds it, or NO_COLUMN
    encoding: str | None = None


DEFAULTS = Options()
