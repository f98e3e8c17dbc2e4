import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.layout.dialects import DIALECTS, NUMPY, TENSORFLOW, TORCH
from pipeline_sim.layout.index_map import arranged
from pipeline_sim.layout.judgement import axis_names, verdict
from pipeline_sim.layout.playground import outcomes
from pipeline_sim.layout.shapes import fit_perm, fit_shape, parse_axes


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
    [((1, 0), "shape: 3. In the permutation: 2"), ((1, 2, 3), "no axis 3"), ((2, -1, 0), "2 is named twice")],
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


@pytest.mark.parametrize(
    "typed", ["3, 32*32", "(3, 32 * 32)", "[3*32, -1]", "(3*32*32)", "3*32*32,", "2*2*2*2, 3, 8*8"]
)
def test_a_product_is_one_axis_as_in_numpy(typed):
    assert fit_shape(parse_axes(typed), 3072) == np.zeros(3072).reshape(eval(typed)).shape


def codes(*boxes):
    return [outcome.code for outcome in outcomes(*boxes, TORCH)]


@pytest.mark.parametrize(
    "boxes",
    [
        ("view(3,32,32)", "1,2,0", "contiguous().view(-1)"),
        ("x = x.view(3, 32, 32).permute(1, 2, 0).contiguous().view(-1)", "", ""),
        ("view 3x32x32", "dims=(1, 2, 0)", "contiguous, view -1"),
        ("VIEW（3，32，32）", "", ".permute([1, -1, 0]) → contiguous → view(-1)"),
    ],
)
def test_steps_are_read_as_people_type_them(boxes):
    assert codes(*boxes) == [
        "x = flat.view(3, 32, 32)",
        "x = x.permute(1, 2, 0)",
        "x = x.contiguous()",
        "x = x.view(-1)",
    ]


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("squeeze()", "squeeze.* isn't a step"),
        ("3, 1024", "Name each step"),
        ("view(5)", "3,067 too few"),
        ("view(3, 2**10)", "isn't a whole number"),
        ("permute()", "needs the axes"),
        ("transpose(0, 3)", "no axis 3"),
        ("contiguous(1)", "isn't a step"),
        ("channels_last", "needs four axes"),
        ("x.view(", "isn't one whole expression"),
        ("x.view(__import__('os'))", "isn't a whole number"),
        ("contiguous " * 6, "limit is 6 steps"),
    ],
)
def test_a_bad_step_says_why(then, message):
    with pytest.raises(InputError, match=message):
        codes("3,32,32", "", then)


@given(
    st.lists(
        st.sampled_from(
            [*"().,*x=- ", "3", "-1", "0", "1024", "view", "transpose", "contiguous", "x.", "np.", "T", "[", "]"]
        )
    ).map("".join)
)
def test_any_steps_give_code_or_a_refusal(typed):
    try:
        assert codes(typed, "", typed)
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("shape", "perm", "words"),
    [
        ((3, 32, 32), (1, 2, 0), "right picture"),
        ((1, 3, 32, 32), (0, 2, 3, 1), "right picture"),
        ((3, 32, 32), (2, 1, 0), "mirrored"),
        ((3, 32, 32), (), "three planes"),
        ((32, 32, 3), (), "don't come from one pixel"),
        ((3, 16, 64), (1, 2, 0), "aren't arranged"),
        ((96, 32), (), "drawn alone"),
    ],
)
def test_verdicts(shape, perm, words):
    assert words in str(verdict(arranged(shape, perm)))


@pytest.mark.parametrize("library", DIALECTS.values(), ids=DIALECTS)
def test_the_code_that_is_shown_can_be_typed_back(library):
    last = "channels_last" if library.has_strides else "contiguous"
    for then in "contiguous.view(-1)", "flip(-1).T", last:
        shown = list(outcomes("1,3,32,32", "0,2,3,1", then, library))
        *_, again = outcomes(" ".join([library.imports, *(each.code for each in shown)]), "", "", library)
        assert (again.result.tolist(), again.typed_as) == (shown[-1].result.tolist(), "")


def test_another_librarys_code_is_refused_and_a_bare_step_is_translated():
    with pytest.raises(InputError, match=r"is PyTorch code. In NumPy, write x.transpose\(1, 2, 0\)"):
        list(outcomes("3,32,32", "", "x.permute(1, 2, 0)", NUMPY))
    *_, last = outcomes("3,32,32", "", "permute(1, 2, 0)", TENSORFLOW)
    assert (last.code, last.typed_as) == ("x = tf.transpose(x, [1, 2, 0])", ".permute(1, 2, 0)")


@pytest.mark.parametrize(
    ("shape", "perm", "names"),
    [
        ((1, 3, 32, 32), (0, 2, 3, 1), "batch, height, width, channel"),
        ((3, 1024), (), "channel, height × width"),
        ((3, 32, 2, 16), (), "channel, height, part of width, part of width"),
        ((32, 32, 3), (), "mixed, mixed, mixed"),
    ],
)
def test_axes_are_named_after_what_they_hold(shape, perm, names):
    assert ", ".join(axis_names(arranged(shape, perm))) == names
    assert axis_names(arranged((3, 32, 32), (1, 2, 0)).ravel()) == ["height × width × channel"]
