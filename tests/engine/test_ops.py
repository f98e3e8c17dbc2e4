import pytest

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops

PARTS = ("name", "hint", "iterate", "stream", "length", "earliest", "latest", "code", "sentence")


@pytest.mark.parametrize("lacking", PARTS)
def test_an_incomplete_op_cannot_be_defined(lacking):
    parts = {part: getattr(ops.Skip, part) for part in PARTS} | {"name": "half", "hint": Text("Half an op.")}
    del parts[lacking]
    with pytest.raises(TypeError, match=f"Half lacks: {lacking}$"):
        type("Half", (ops.Op,), parts)
