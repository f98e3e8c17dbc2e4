"""Keeping text as text where Streamlit expects Markdown."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>#|~$&]|(?<![^\W_])_|_(?![^\W_])|^\s*[-+=]")
_LIST_NUMBER = re.compile(r"^(\s*\d+)([.)]\s)")
# Links, emoji and icons are found after escapes are resolved, so only an invisible character stops them.
_SHORTHAND = re.compile(r":(?=//|[\w+/-]+:|[a-z-]+\\\[)|www(?=\.)|@", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Return Markdown that shows `text` as it is, on one line."""
    line = " ".join(str(text).splitlines())
    escaped = _MARKUP.sub(lambda found: "\\" + found[0].lstrip(), line)
    return _SHORTHAND.sub(lambda found: found[0] + _WORD_JOINER, _LIST_NUMBER.sub(r"\1\\\2", escaped))
