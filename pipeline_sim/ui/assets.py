"""Sends a view's script, style, words and pictures to each browser once. player/adapter.js puts them back.

A message is JSON cut into pieces at NUL, which JSON never holds. Assets take turns with plain pieces. An asset is
its hash, followed the first time by its text.
"""

import hashlib
import re
from functools import lru_cache

_HASH_LENGTH = 16
_PICTURE = re.compile(r'(data:image/[^"\\]{200,})')


def packed(constant: str, changing: str, sent: set[str]) -> bytes:
    """Join two texts in one message. All of `constant` is an asset, and so are the pictures in `changing`."""
    pieces = [constant, *_PICTURE.split(changing)]
    for number in range(0, len(pieces), 2):
        name = _constant_hash(constant) if number == 0 else _hash(pieces[number])
        pieces[number] = name if name in sent else name + pieces[number]
        sent.add(name)
    return "\0".join(pieces).encode()


def unpacked(message: bytes, known: dict[str, str]) -> str:
    """Do as the browser does, for tests and benchmarks."""
    pieces = message.decode().split("\0")
    pieces[::2] = [known.setdefault(piece[:_HASH_LENGTH], piece[_HASH_LENGTH:]) for piece in pieces[::2]]
    return "".join(pieces)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_LENGTH]


_constant_hash = lru_cache(64)(_hash)
