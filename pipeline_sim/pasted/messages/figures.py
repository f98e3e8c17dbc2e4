"""What the numbers in a message say. Each takes a match, and returns a sentence, or None if the cause doesn't hold."""

import math
import re
from re import Match

from pipeline_sim.core.words import t

_CHANNELS = (1, 3, 4)
_SMALLEST_SIDE = 16
_PICTURES = {3072: "3 x 32 x 32", 784: "28 x 28"}


def whole_numbers(text: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d{1,18}", text or "")]


def sizes(found: Match[str]) -> str | None:
    [have], shape = whole_numbers(found["have"]), whole_numbers(found["want"])[:8]
    want = abs(math.prod(shape))
    if not (want and have):
        return t("There are no values at all: the record or the file is empty.") if want else ""
    for pixels, spelled in _PICTURES.items():
        for extra in 1, 2:
            records, rest = divmod(have, pixels + extra)
            if not rest and want % pixels == 0 and (-1 in shape or records == want // pixels):
                whole = f"{spelled} + {extra}" if records == 1 else f"{records:,} x ({spelled} + {extra})"
                if extra == 1:
                    return t("{have:,} is {whole}: the label byte.", have=have, whole=whole)
                return t("{have:,} is {whole}: CIFAR-100's two label bytes.", have=have, whole=whole)
    words = {"have": have, "want": want}
    small, large = sorted((have, want))
    if large - small <= 2:
        return t("{have:,} against {want:,}: a label byte too many or too few, or a wrong record_bytes.", **words)
    if large == small * 3:
        return t("{have:,} against {want:,} is a factor of 3: grey against colour.", **words)
    if large in (small * 2, small * 4, small * 8):
        return t(
            "{have:,} against {want:,} is a factor of {times}: likely another dtype than was written.",
            times=large // small,
            **words,
        )
    return t("There are {have:,} values, and the shape needs {want:,}.", **words)


def picture_sizes(found: Match[str]) -> str | None:
    return sizes(found) if _is_picture(whole_numbers(found["want"])) else None


def _is_picture(shape: list[int]) -> bool:
    """Say whether a shape ends in a square picture with its channels, or in a well-known one that is flattened."""
    first, middle, last = [0, 0, 0, *shape][-3:]
    square = (first in _CHANNELS and middle == last >= _SMALLEST_SIDE) or (
        last in _CHANNELS and first == middle >= _SMALLEST_SIDE
    )
    return square or last in (*_PICTURES, 3073, 3074) or middle == last == 28


def short_batch(found: Match[str]) -> str | None:
    [have], [batch, *record] = whole_numbers(found["have"]), whole_numbers(found["want"])[:8] or [0]
    if batch <= max(_CHANNELS) or not record or min(record) < 1:
        return None
    count, rest = divmod(have, math.prod(record))
    # A full batch of smaller records has the same number of values: grey ones, say, or another layer's output.
    could_be_full = count * 3 == batch if _is_picture(record) else have % batch == 0
    if rest or not 0 < count < batch or could_be_full:
        return None
    return t("The shape is for {batch:,} records, and the values are those of {count:,}.", batch=batch, count=count)


def one_record(found: Match[str]) -> str | None:
    wanted, shape = (found[name].strip("()[],").replace(" ", "").split(",") for name in ("wanted", "shape"))
    if wanted[1:] != shape or shape[0] == "None":
        return None
    return t("{shape} is the shape of one record.", shape=found["shape"])


def channel_counts(found: Match[str]) -> str | None:
    return t("Channels in this picture: {have}. The code expects {want}.", have=found["have"], want=found["want"])


def marker(found: Match[str]) -> str | None:
    return t("A label of {label} often marks a record or pixel that has no label.", label=found["label"])


def first_byte(found: Match[str]) -> str | None:
    return t("It fails at byte 0, so the file is probably gzip, read as plain.")


def workers(found: Match[str]) -> str | None:
    return t("{workers} workers share {cores} cores.", workers=found["workers"], cores=found["cores"])


def label(found: Match[str]) -> str | None:
    value, classes = int(found["label"]), whole_numbers(found.groupdict().get("classes"))
    if classes == [value]:
        return t("Label {label} with {label} classes: the labels probably count from 1.", label=value)
    if classes:
        return t("Label {label}, but the model has {count} classes.", label=value, count=classes[0])
    return t("Label {label} needs at least {count} classes.", label=value, count=value + 1)


def shapes(found: Match[str]) -> str | None:
    first, other = whole_numbers(found["first"]), whole_numbers(found["other"])
    differing = [{a, b} for a, b in zip(first, other, strict=False) if a != b]
    if len(first) == len(other) == 3 and differing in ([{1, 3}], [{3, 4}]) and first[1] == other[1] > 4:
        return t(
            "{first} against {other}: only the channels differ, so convert every picture to RGB.",
            first=first,
            other=other,
        )
    return t("One record is {first}, and another is {other}.", first=first, other=other)


def channels_last(found: Match[str]) -> str | None:
    shape, wanted = whole_numbers(found["shape"]), int(found["channels"])
    if wanted not in _CHANNELS or shape[-1:] != [wanted] or len(shape) < 3:
        return None
    return t("In {shape}, the {count} channels come last.", shape=shape, count=wanted)


def channels_first(found: Match[str]) -> str | None:
    shape = whole_numbers(found["shape"])[-3:]
    wanted = whole_numbers(found.groupdict().get("wanted"))[-1:] or _CHANNELS
    if len(shape) < 3 or shape[0] not in _CHANNELS or shape[0] not in wanted or shape[2] in _CHANNELS:
        return None
    return t("In {shape}, the {count} channels come first.", shape=shape, count=shape[0])


def copies(found: Match[str]) -> str | None:
    return t(
        "The dataset has {count} records, and {fetched} have come.", count=found["length"], fetched=found["fetched"]
    )


def shards(found: Match[str]) -> str | None:
    return t("{workers} workers share {shards} shards.", workers=found["workers"], shards=found["shards"])


def filled(found: Match[str]) -> str | None:
    return t("It holds {count:,} of {total:,} records so far.", count=int(found["count"]), total=int(found["total"]))


def offset(found: Match[str]) -> str | None:
    count = int(found["offset"])
    return t("The first {count:,} bytes are sound, so the file is damaged or cut short.", count=count) if count else ""


def left_over(found: Match[str]) -> str | None:
    return (
        t("{count} records were left in the queue, too few for a batch.", count=found["size"])
        if int(found["size"])
        else ""
    )
