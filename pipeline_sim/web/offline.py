"""One of the player's views as a single HTML file that needs no server and no network."""

import html
import json
from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.words import language
from pipeline_sim.web.bundle import bundle

_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ max-width: 76rem; margin: 0 auto; padding: 0.5rem 1rem; background: light-dark(#ffffff, #12161d); }}
h1 {{ font-size: 1.3rem; }}
{style}</style>
</head>
<body>
<main><h1>{title}</h1></main>
<script type="module">
{script}
show(document.querySelector("main"), mount, {parcel}, null);
</script>
</body>
</html>
"""


def page(entry: str, data: Mapping[str, Any], title: str, step: int = 0, **memory: Any) -> str:
    """Return the HTML of the view at `entry`, showing `data`."""
    view = bundle(entry)
    return _PAGE.format(
        language=language.get(),
        title=html.escape(title),
        style=view.style,
        script=view.script,
        parcel=as_json(view.parcel(data, {"step": step, **memory})),
    )


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")  # so no text can end the script
