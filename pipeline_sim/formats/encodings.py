"""Which encoding a text file is in. TensorFlow never asks; this is only for showing the text to people."""

import codecs
import re

SAMPLE_BYTES = 64 * 1024
CHUNK_BYTES = 1024 * 1024
# UTF-32LE comes first, because its mark begins with that of UTF-16LE.
BYTE_ORDER_MARKS = {
    "UTF-32LE": codecs.BOM_UTF32_LE,
    "UTF-32BE": codecs.BOM_UTF32_BE,
    "UTF-16LE": codecs.BOM_UTF16_LE,
    "UTF-16BE": codecs.BOM_UTF16_BE,
    "UTF-8": codecs.BOM_UTF8,
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")  # not tabs, line ends, Ctrl-Z or escape


def detect_encoding(content: memoryview) -> str:
    head = bytes(content[:SAMPLE_BYTES])
    return marked_encoding(head) or _unmarked_utf16(head) or _narrow_encoding(_first_beyond_ascii(content))


def marked_encoding(head: bytes) -> str | None:
    return next((encoding for encoding, mark in BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)


def unit_bytes(encoding: str) -> int:
    return len("\n".encode(encoding))


def decode(content: bytes | memoryview, encoding: str) -> str:
    return str(content, _codec(encoding), "replace")


def looks_like_text(content: memoryview) -> bool:
    """Tell text from binary data by how rare control characters and undecodable bytes are."""
    head = content[:SAMPLE_BYTES]
    text = decode(head, detect_encoding(head))
    stray = 2  # so that one odd byte doesn't disqualify a short file
    return len(_CONTROL.findall(text)) + text.count("\ufffd") <= stray + len(text) // 100


def first_invalid_byte(content: memoryview, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(_codec(encoding))()
    for start in range(0, len(content), CHUNK_BYTES):
        carried_over = len(decoder.getstate()[0])
        try:
            decoder.decode(bytes(content[start : start + CHUNK_BYTES]), final=start + CHUNK_BYTES >= len(content))
        except UnicodeDecodeError as error:
            return start - carried_over + error.start
    return None


def _codec(encoding: str) -> str:
    return "gb18030" if encoding == "GBK" else encoding  # a superset, which today's Windows also writes


def _unmarked_utf16(head: bytes) -> str | None:
    """In UTF-16, line ends, digits and Latin letters have a zero byte, and always on the same side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < 2 or min(even, odd) * 4 > max(even, odd):
        return None
    encoding = "UTF-16LE" if odd > even else "UTF-16BE"
    text = decode(head, encoding)
    mostly_latin = max(even, odd) * 2 > len(text)
    line_feeds_pair_up = text.count("\n") * 2 > head.count(b"\n")
    return encoding if mostly_latin or line_feeds_pair_up else None


def _first_beyond_ascii(content: memoryview) -> bytes:
    """Return a sample that starts at the first byte that tells encodings apart, however late that comes."""
    for start in range(0, len(content), SAMPLE_BYTES):
        chunk = bytes(content[start : start + SAMPLE_BYTES])
        if not chunk.isascii():
            first = start + len(chunk) - len(chunk.lstrip(bytes(range(128))))
            return bytes(content[first : first + SAMPLE_BYTES])
    return b""


def _narrow_encoding(sample: bytes) -> str:
    if _mostly_valid(sample, "UTF-8"):
        return "UTF-8"
    # Chinese comes as runs of high bytes. An accented letter is mostly one high byte among plain ones.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    in_company = sum(len(run) for run in runs if len(run) > 1)
    if in_company * 3 > sum(map(len, runs)) * 2 and _mostly_valid(sample, "GBK"):
        return "GBK"
    return "Windows-1252"


def _mostly_valid(sample: bytes, encoding: str) -> bool:
    text = decode(sample, encoding)
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") * 4 <= beyond_ascii
