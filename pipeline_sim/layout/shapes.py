"""Shapes and permutations as people type them, and the arithmetic of those that don't fit."""

import math
import re
import unicodedata

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.layout.index_map import Axes
from pipeline_sim.words import t

MOST_AXES = 12  # 3,072 has 11 prime factors, so only axes of size 1 could make more
INFERRED = -1
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_SEPARATORS = re.compile(r"[\s,;、x×*()\[\]{}【】]+")
_NAMED = re.compile(r"^\s*(?:shape|perm|axes|dims)\s*=")


def parse_axes(typed: str) -> Axes:
    """Read "3,32,32", "[3, 32, 32]", "3x32x32" and the like."""
    tidy = _NAMED.sub("", unicodedata.normalize("NFKC", typed).lower().replace("−", "-"))
    parts = [part for part in _SEPARATORS.split(tidy) if part]
    if len(parts) > MOST_AXES:
        raise InputError(t("That is {count} axes, and the limit here is {limit}.", count=len(parts), limit=MOST_AXES))
    for part in parts:
        if not _NUMBER.fullmatch(part):
            raise InputError(t("{part} isn't a whole number of at most 9 digits.", part=quoted(part)))
    return tuple(map(int, parts))


def fit_shape(shape: Axes, count: int) -> Axes:
    """Return the shape with its -1 worked out, or explain why `count` values don't fit it."""
    if not shape:
        raise InputError(t("Type a shape, such as 3, 32, 32."))
    known = [size for size in shape if size != INFERRED]
    if any(size < 1 for size in known):
        raise InputError(t("An axis can't have size {size}. Use 1 or more, or -1 for the rest.", size=min(known)))
    if len(shape) - len(known) > 1:
        raise InputError(t("Only one size can be -1. With more, there is no single answer."))
    product = math.prod(known)
    working = " × ".join(map(str, known)) + f" = {product:,}" if len(known) > 1 else f"{product:,}"
    if INFERRED in shape:
        if count % product:
            raise InputError(
                t(
                    "No whole number fits the -1: the other sizes make {working}, and {count:,} ÷ {product:,} is "
                    "{quotient:,} with {remainder:,} left over.",
                    working=working,
                    count=count,
                    product=product,
                    quotient=count // product,
                    remainder=count % product,
                )
            )
        return tuple(count // product if size == INFERRED else size for size in shape)
    words = {"working": working, "count": count, "gap": abs(count - product)}
    if product < count:
        raise InputError(t("The shape has {working} places for {count:,} values: {gap:,} too few.", **words))
    if product > count:
        raise InputError(t("The shape has {working} places for {count:,} values: {gap:,} too many.", **words))
    return shape


def fit_perm(perm: Axes, rank: int) -> Axes:
    """Return an order of `rank` axes, each counted from the front. An empty one means no transpose."""
    if perm and len(perm) != rank:
        raise InputError(
            t(
                "The permutation must name each axis of the shape once. Axes in the shape: {rank}. "
                "In the permutation: {count}. Leave it empty for no transpose.",
                rank=rank,
                count=len(perm),
            )
        )
    order: list[int] = []
    for axis in perm:
        if not -rank <= axis < rank:
            raise InputError(t("There is no axis {axis}: axes count from 0 to {last}.", axis=axis, last=rank - 1))
        if axis % rank in order:
            raise InputError(t("The permutation names axis {axis} twice.", axis=axis % rank))
        order.append(axis % rank)
    return tuple(order)


def spellings(shape: Axes, perm: Axes) -> dict[str, str]:
    """Return the same reshape and transpose of `flat`, as each library spells it."""
    sizes, order = ", ".join(map(str, shape)), ", ".join(map(str, perm))
    lines = {
        "NumPy": (f"x = flat.reshape({sizes})", f"x = x.transpose({order})"),
        "TensorFlow": (f"x = tf.reshape(flat, [{sizes}])", f"x = tf.transpose(x, [{order}])"),
        "PyTorch": (f"x = flat.reshape({sizes})", f"x = x.permute({order})"),
    }
    return {library: "\n".join(both if perm else both[:1]) for library, both in lines.items()}
