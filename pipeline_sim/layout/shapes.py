"""Shapes and permutations as people type them, and the arithmetic of those that don't fit."""

import math
import re
import unicodedata

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.layout.index_map import Axes

MOST_AXES = 12  # 3,072 has 11 prime factors, so only axes of size 1 could make more
INFERRED = -1
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_TIMES = re.compile(r"\s*[x×*]\s*")
_SEPARATORS = re.compile(r"[\s,;、()\[\]{}【】]+")
_NAMED = re.compile(r"\b(?:shape|perm|axes|dims)\s*=")


def tidied(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).lower().replace("−", "-").strip()


def parse_axes(typed: str) -> Axes:
    """Read "3,32,32", "[3, 32*32]", "3x32x32" and the like."""
    tidy = _NAMED.sub("", tidied(typed))
    parts = [part for part in _SEPARATORS.split(_TIMES.sub("*", tidy)) if part]
    # Alone, 3x32x32 is how people write a shape. In a list, or with * in brackets, it is Python's product.
    if len(parts) == 1 and ("*" not in tidy or stars_are_axes(tidy)):
        parts = parts[0].split("*")
    if len(parts) > MOST_AXES:
        raise InputError(t("That is {count} axes, and the limit here is {limit}.", count=len(parts), limit=MOST_AXES))
    for part in parts:
        if not all(map(_NUMBER.fullmatch, part.split("*"))):
            raise InputError(
                t("{part} isn't a whole number of at most 9 digits, or a product such as 32*32.", part=quoted(part))
            )
    return tuple(math.prod(map(int, part.split("*"))) for part in parts)


def stars_are_axes(typed: str) -> bool:
    """Say whether the text is like 3*32*32, which is read as three axes though it could be one."""
    return bool(re.fullmatch(r"-?\d+(\s*\*\s*-?\d+)+", tidied(typed)))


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
    return fit_axes(perm, rank)


def fit_axes(axes: Axes, rank: int) -> Axes:
    order = tuple(fit_axis(axis, rank) for axis in axes)
    for axis in order:
        if order.count(axis) > 1:
            raise InputError(t("Axis {axis} is named twice.", axis=axis))
    return order


def fit_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise InputError(t("There is no axis {axis}: axes count from 0 to {last}.", axis=axis, last=rank - 1))
    return axis % rank
