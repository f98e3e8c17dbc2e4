"""What Share says about a link, in the app and on a live site alike."""

import html
import re
from typing import Any
from urllib.parse import urlsplit

import segno

_THIS_COMPUTER = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")


def shared(url: str) -> dict[str, Any]:
    source = html.escape(f"{url}{'&' if '?' in url else '?'}embed=true")
    return {
        "url": url,
        "only_here": bool(_THIS_COMPUTER.fullmatch(urlsplit(url).hostname or "")),
        "qr_code": _qr_code(url),
        "iframe": f'<iframe src="{source}" title="pipeline-sim" width="100%" height="760" allow="fullscreen"></iframe>',
    }


def _qr_code(url: str) -> str | None:
    try:
        return str(segno.make_qr(url, error="l").png_data_uri(scale=10))
    except segno.DataOverflowError:
        return None
