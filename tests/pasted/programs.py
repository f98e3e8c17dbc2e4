"""Programs in many styles. Each prints its loader's name and every batch that it gets."""

from pathlib import Path
from typing import NamedTuple

IMPORTS = {
    "torch": "import os\nimport numpy as np\nimport torch\nfrom torch.utils.data import *\n",
    "tf_data": "import os\nimport numpy as np\nimport tensorflow as tf\n",
}


class Program(NamedTuple):
    name: str
    code: str
    files: tuple[int, ...] | None
    ranks: int

    @property
    def knowable(self):
        return not self.name.startswith("unknowable")


def programs(library):
    found = []
    for block in Path(__file__).with_name(f"{library}_programs.txt").read_text("utf-8").split("### ")[1:]:
        heading, _, code = block.partition("\n")
        name, *options = heading.split(" | ")
        given = dict(option.split("=") for option in options)
        files = tuple(map(int, given["files"].split(","))) if "files" in given else None
        found.append(Program(name, IMPORTS[library] + code, files, int(given.get("ranks", 1))))
    return found


def scripts():
    """Return scripts as people really write them: large, unseeded, or in pieces."""
    blocks = Path(__file__).with_name("scripts.txt").read_text("utf-8").split("### ")[1:]
    return dict(block.split("\n", 1) for block in blocks)
