"""From a reading to the description that the widgets build, with the user's lines for each of its parts."""

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import t
from pipeline_sim.pasted.describing import queues, tf_data, torch
from pipeline_sim.pasted.describing.description import Description
from pipeline_sim.pasted.reading import Transcript

_DESCRIBERS = {"queues": queues.describe, "tf.data": tf_data.describe, "torch": torch.describe}


def describe(reading: Transcript) -> Description:
    if not reading.library:
        stops = [f" {t('Line {line}:', line=note.line)} {note.text}" for note in reading.notes if note.line][-1:]
        raise InputError(
            t("No pipeline was found here. Paste the part with tf.train's queues, tf.data or a DataLoader.")
            + "".join(stops)
        )
    return _DESCRIBERS[reading.library](reading)
