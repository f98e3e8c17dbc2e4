"""Bytes to text. chardet says which encoding a file is in, and Python's codecs do the rest."""

import codecs
import io
from typing import BinaryIO, TextIO

SAMPLE_BYTES = 200_000  # as much as chardet looks at
CHUNK_BYTES = 1024 * 1024
# Python's codecs, and what people call them.
_GUESSED = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "utf-32": "UTF-32",
    "utf-32-le": "UTF-32LE",
    "utf-32-be": "UTF-32BE",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift-JIS",
    "euc_jis_2004": "EUC-JP",
    "cp949": "EUC-KR",
    "cp1252": "Windows-1252",
}
# A few accented letters can't tell these from Windows-1252, so they have to be chosen.
ENCODINGS = _GUESSED | {"cp1250": "Windows-1250", "cp1251": "Windows-1251"}
# The three that are left out are known by their byte order mark, so nobody has to choose them.
CHOICES = {codec: name for codec, name in ENCODINGS.items() if codec not in ("utf-8-sig", "utf-16", "utf-32")}


def encoding_of(content: bytes | memoryview) -> str:
    """Return a codec's name. ASCII counts as UTF-8, and so does binary data, for which chardet names none."""
    import chardet  # which only a server has

    found = chardet.detect(bytes(content[:SAMPLE_BYTES]), include_encodings=["ascii", *_GUESSED], compat_names=False)
    return "utf-8" if found["encoding"] in ("ascii", None) else str(found["encoding"])


def text_of(content: bytes | memoryview, encoding: str = "") -> str:
    """Return a small file's text, with LF line ends."""
    return text_stream(io.BytesIO(content), encoding or encoding_of(content)).read()


def text_stream(file: BinaryIO, encoding: str) -> TextIO:
    """Read a file as text with LF line ends. An invalid byte becomes �."""
    return io.TextIOWrapper(file, encoding, "replace")


def first_invalid_byte(content: memoryview, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding.removesuffix("-sig"))()  # -sig counts from after its mark
    for start in range(0, len(content), CHUNK_BYTES):
        carried_over = len(decoder.getstate()[0])
        try:
            decoder.decode(bytes(content[start : start + CHUNK_BYTES]), final=start + CHUNK_BYTES >= len(content))
        except UnicodeDecodeError as error:
            return start - carried_over + error.start
    return None
