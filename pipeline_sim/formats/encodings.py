"""Which encoding a text file is in. TensorFlow never asks; this is only for showing the text to people."""

import codecs
import re

import chardet

SAMPLE_BYTES = 64 * 1024
CHUNK_BYTES = 1024 * 1024
# Python's codecs, and what people call them.
_DETECTED = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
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
ENCODINGS = _DETECTED | {"cp1250": "Windows-1250", "cp1251": "Windows-1251"}
_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")  # not tabs, line ends, Ctrl-Z or escape


def detect_encoding(content: memoryview) -> str:
    candidates = [*_DETECTED, "utf-8-sig", "utf-16", "utf-32"]
    found = chardet.detect(_sample(content), include_encodings=candidates, compat_names=False)["encoding"] or "utf-8"
    if found in ("utf-16", "utf-32"):  # lines are decoded one by one, and only the first has the byte order mark
        return f"{found}-{'le' if content[0] == 0xFF else 'be'}"
    return found.removesuffix("-sig")


def unit_bytes(encoding: str) -> int:
    return len("\n".encode(encoding))


def decode(content: bytes | memoryview, encoding: str) -> str:
    return str(content, encoding, "replace")


def looks_like_text(content: memoryview, encoding: str) -> bool:
    """Tell text from binary data by how rare control characters and undecodable bytes are."""
    text = decode(content[:SAMPLE_BYTES], encoding)
    stray = 2  # so that one odd byte doesn't disqualify a short file
    return len(_CONTROL.findall(text)) + text.count("\ufffd") <= stray + len(text) // 100


def first_invalid_byte(content: memoryview, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    for start in range(0, len(content), CHUNK_BYTES):
        carried_over = len(decoder.getstate()[0])
        try:
            decoder.decode(bytes(content[start : start + CHUNK_BYTES]), final=start + CHUNK_BYTES >= len(content))
        except UnicodeDecodeError as error:
            return start - carried_over + error.start
    return None


def _sample(content: memoryview) -> bytes:
    """Return the words that aren't ASCII. In a table or a lesson, digits and English would drown them."""
    head = bytes(content[:SAMPLE_BYTES])
    if mark := next(filter(head.startswith, _MARKS), None):
        return mark  # whatever damage follows it
    if 0 in head:
        return head  # wide characters have no ASCII to leave out
    chunks = range(0, len(content), SAMPLE_BYTES)
    start = next((at for at in chunks if not bytes(content[at : at + SAMPLE_BYTES]).isascii()), None)
    words = [] if start is None else re.findall(rb"[0-9@-\xff]+", content[start : start + 2 * SAMPLE_BYTES])
    return b"\n".join(dict.fromkeys(word for word in words if not word.isascii()))
