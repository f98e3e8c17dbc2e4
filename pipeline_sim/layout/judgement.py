"""What a reshape and transpose of a CIFAR image came to, in words."""

import numpy as np

from pipeline_sim.core.words import Text
from pipeline_sim.formats.cifar import PLANES
from pipeline_sim.layout.index_map import IndexMap, arranged, cifar_picture

NO_VIEW = Text(
    "A view may only change the strides, and no strides reach the values in this order. "
    "Put contiguous before it, or use reshape: either copies them."
)


def verdict(result: IndexMap) -> Text:
    """Judge the offsets, not the values, so that a plain or symmetric picture can't pass by luck."""
    squeezed, goal = result.squeeze(), cifar_picture()
    if np.array_equal(squeezed, goal):
        return Text("That is the right picture: every pixel has its own red, green and blue, in its own place.")
    if np.array_equal(squeezed, goal.transpose(1, 0, 2)):
        return Text("The colours are right, but rows and columns have changed places: the picture is mirrored.")
    if np.array_equal(squeezed, arranged(PLANES)):
        return Text("These are the three planes, channels first. For a picture, the channel axis has to go last.")
    if squeezed.ndim == 1 or squeezed.shape[-1] != 3:
        return Text(
            "The last axis isn't 3 colours, so each value is drawn alone, in the colour of the plane that it came from."
        )
    if (np.diff(squeezed) == 32 * 32).all():
        return Text("Each pixel has its own red, green and blue, but the pixels aren't arranged as 32 rows of 32.")
    return Text("The last axis is drawn as red, green and blue, but its three values don't come from one pixel.")
