import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.errors import InputError
from pipeline_sim.layout.index_map import arranged, strides
from pipeline_sim.layout.shapes import fit_perm, fit_shape, parse_axes, spellings
from pipeline_sim.layout.verdict import verdict


@pytest.mark.parametrize(
    "typed",
    [
        "3,32,32",
        "[3, 32, 32]",
        "3x32x32",
        "(3, 32, 32,)",
        "3 × 32 × 32",
        "3*32*32",
        "３，３２，３２",
        "shape=(3,−1,32)",
    ],
)
def test_shapes_are_read_as_people_type_them(typed):
    assert fit_shape(parse_axes(typed), 3072) == (3, 32, 32)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("28,28,3", "28 × 28 × 3 = 2,352 places for 3,072 values: 720 too few"),
        ("3073", "3,073 places for 3,072 values: 1 too many"),
        ("-1,5,5", "5 × 5 = 25, and 3,072 ÷ 25 is 122 with 22 left over"),
        ("-1,-1", "Only one size"),
        ("0,-1", "size 0"),
        ("-3,-32,32", "size -32"),
        ("", "Type a shape"),
        ("3,1.5", "'1.5' isn't a whole number"),
        ("9" * 50, "at most 9 digits"),
        ("1," * 13, "13 axes"),
    ],
)
def test_a_shape_that_does_not_fit_says_why(typed, message):
    with pytest.raises(InputError, match=message):
        fit_shape(parse_axes(typed), 3072)


@pytest.mark.parametrize(
    ("perm", "message"),
    [((1, 0), "shape: 3. In the permutation: 2"), ((1, 2, 3), "no axis 3"), ((2, -1, 0), "2 twice")],
)
def test_a_bad_permutation_says_why(perm, message):
    with pytest.raises(InputError, match=message):
        fit_perm(perm, 3)


@given(st.text("0123-,x[] .e²٣", max_size=12))
def test_any_text_gives_a_shape_that_fits_or_a_refusal(typed):
    try:
        shape = fit_shape(parse_axes(typed), 12)
    except InputError as error:
        assert str(error)
    else:
        assert math.prod(shape) == 12


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.data())
def test_the_map_the_strides_and_the_numpy_code_agree(shape, data):
    perm = tuple(data.draw(st.permutations(range(len(shape)))))
    names = {"flat": np.random.default_rng(0).integers(256, size=math.prod(shape))}
    exec(spellings(tuple(shape), perm)["NumPy"], names)
    index_map = arranged(shape, perm)
    assert np.array_equal(names["flat"][index_map], names["x"])
    assert all(np.dot(index, strides(index_map)) == offset for index, offset in np.ndenumerate(index_map))


@pytest.mark.parametrize(
    ("shape", "perm", "words"),
    [
        ((3, 32, 32), (1, 2, 0), "right picture"),
        ((1, 3, 32, 32), (0, 2, 3, 1), "right picture"),
        ((3, 32, 32), (2, 1, 0), "mirrored"),
        ((3, 32, 32), (), "three planes"),
        ((32, 32, 3), (), "don't come from one pixel"),
        ((3, 16, 64), (1, 2, 0), "aren't arranged"),
        ((3072,), (), "drawn alone"),
    ],
)
def test_verdicts(shape, perm, words):
    assert words in str(verdict(arranged(shape, perm)))
