"""How much data is accepted. Each limit is above what people bring, and is checked before the work is done."""

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text

MB = 2**20  # as Streamlit counts its upload limit
MAX_FILE_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 400 * MB  # for everything that is opened together
HEAVY_BYTES = 20 * MB  # from here on, a server opens one viewer's files at a time
MAX_JSON_BYTES = 20 * MB  # of one document, which is parsed whole
MAX_FILES = 1_000
MAX_MEMBERS = 20_000  # of an archive, where each picture is a file
MAX_PIXELS = 64_000_000
LONGEST_SIDE = 1024  # a photograph is never shown or packed larger
MAX_RECORDS = 5_000_000
MAX_TFRECORDS = 200_000  # lower, because each one is checksummed and parsed


class NoRoom(InputError):
    """Data that takes more memory than is left for it."""


def check_records(count: int, limit: int = MAX_RECORDS) -> None:
    if count > limit:
        raise InputError(Text("It holds more than the limit of {limit:,} records.", limit=limit))


def check_files(count: int, limit: int = MAX_FILES) -> None:
    if count > limit:
        raise InputError(Text("There are more than the limit of {limit:,} files.", limit=limit))


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        words = {"width": width, "height": height, "limit": MAX_PIXELS}
        raise InputError(Text("Its {width:,} × {height:,} pixels are more than the limit of {limit:,}.", **words))


def check_unpacked(size: int, room: int) -> None:
    if size > room:
        raise NoRoom(Text("Unpacked, the data is larger than the limit of {limit} MB.", limit=MAX_UNPACKED_BYTES // MB))
