"""Short programs, kept in text files. Each prints a name and a batch, for every batch that it gets."""

from pathlib import Path
from typing import NamedTuple

from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.scenarios.description import Answers

IMPORTS = {
    "torch": "import itertools, os\nimport numpy as np\nimport torch\nfrom torch.utils.data import *\n",
    "tf.data": "import os\nimport numpy as np\nimport tensorflow as tf\n",
    "queues": "import tensorflow.compat.v1 as tf\n",
}


class Program(NamedTuple):
    library: str
    name: str
    code: str
    ranks: int = 1
    by_class: bool = False
    fixed: str = ""  # written out, where the fix is given only in words

    def explained(self):
        return Explanation(self.code, Answers((6, 6), self.ranks, self.by_class))

    def __str__(self):
        return f"{self.library}: {self.name}"


def programs(file):
    """A heading is `### library | name | options`. A line `--- old => new` says how to fix the program."""
    found = []
    for block in Path(__file__).with_name(f"{file}.txt").read_text("utf-8").split("### ")[1:]:
        heading, _, rest = block.partition("\n")
        library, name, *options = heading.split(" | ")
        code, *changes = rest.split("--- ")
        fixed = code = IMPORTS[library] + code
        for change in changes:
            old, new = change.rstrip("\n").replace("\\n", "\n").split(" => ")
            fixed = fixed.replace(old, new)
        ranks = 2 if "two ranks" in options else 1
        found.append(Program(library, name, code, ranks, "by class" in options, fixed if changes else ""))
    return found
