"""What some steps on a CIFAR picture came to, in words."""

import numpy as np

from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.cifar import PLANES
from pipeline_sim.layout.index_map import NCHW_TO_NHWC, IndexMap, arranged, cifar_picture

NO_VIEW = Text(
    "A view never copies, and the values don't lie in memory in the order that this shape needs. "
    "Put contiguous before it, or use reshape: either copies them."
)
AXES = CHANNEL, HEIGHT, WIDTH = Text("channel"), Text("height"), Text("width")


def axis_names(result: IndexMap) -> list[str]:
    """Name each axis after what changes along it: the channel, the row or the column that a value came from."""
    origins = np.unravel_index(result, PLANES)
    names = []
    for axis, size in enumerate(result.shape):
        changes = [np.count_nonzero(np.diff(origin, axis=axis)) for origin in origins]
        changing = sorted(np.flatnonzero(changes).tolist(), key=changes.__getitem__)  # the slowest first
        if not changing:
            names.append(t("batch") if axis == 0 else "1")
        elif size == np.prod([PLANES[at] for at in changing]):
            names.append(" × ".join(str(AXES[at]) for at in changing))
        else:
            names.append(t("part of {axis}", axis=AXES[changing[0]]) if len(changing) == 1 else t("mixed"))
    return names


def colour_order(result: IndexMap) -> str:
    """Return RGB or BGR for a whole picture, with its channels first or last."""
    for name, planes in ("RGB", arranged(PLANES)), ("BGR", arranged(PLANES)[::-1]):
        if any(np.array_equal(result.squeeze(), each) for each in (planes, np.moveaxis(planes, 0, -1))):
            return name
    return "neither"


def memory_format(result: IndexMap) -> str:
    if result.flags.c_contiguous:
        return "contiguous"
    return "channels_last" if result.ndim == 4 and result.transpose(NCHW_TO_NHWC).flags.c_contiguous else "neither"


def verdict(result: IndexMap) -> Text:
    """Judge the offsets, not the values, so that a plain or symmetric picture can't pass by luck."""
    squeezed, goal = result.squeeze(), cifar_picture()
    if np.array_equal(squeezed, goal):
        return Text("That is the right picture: every pixel has its own red, green and blue, in its own place.")
    if np.array_equal(squeezed, goal.transpose(1, 0, 2)):
        return Text("The colours are right, but rows and columns have changed places: the picture is mirrored.")
    if colour_order(result) == "BGR":
        return Text("The channels are blue, green and red, as OpenCV gives them. The shape doesn't show that.")
    if colour_order(result) == "RGB" and memory_format(result) == "channels_last":
        return Text("This is channels_last: the shape still has the channels first, but memory goes pixel by pixel.")
    if np.array_equal(squeezed, arranged(PLANES)):
        return Text("These are the three planes, channels first. For a picture, the channel axis has to go last.")
    if squeezed.ndim == 1 and np.array_equal(squeezed, goal.ravel()):
        return Text("This is the picture as one long row: each pixel's red, green and blue, and then the next pixel.")
    if squeezed.ndim == 1 or squeezed.shape[-1] != 3:
        return Text(
            "The last axis isn't 3 colours, so each value is drawn alone, in the colour of the plane that it came from."
        )
    if (np.diff(squeezed) == 32 * 32).all():
        return Text("Each pixel has its own red, green and blue, but the pixels aren't arranged as 32 rows of 32.")
    return Text("The last axis is drawn as red, green and blue, but its three values don't come from one pixel.")
