"""What people notice first. Links name these, so the names never change."""

from typing import NamedTuple

from pipeline_sim.core.words import Text


class Symptom(NamedTuple):
    title: Text
    keywords: Text | str = ""  # a search for these finds every mistake that has the symptom


SYMPTOMS = {
    "closed": Symptom(Text("“is closed and has insufficient elements”")),
    "hang": Symptom(Text("It hangs"), Text("hung, stuck, freezes, deadlock, blocks forever, never returns")),
    "duplicates": Symptom(Text("Records come twice"), Text("duplicates, duplicated, repeated, several times, copies")),
    "same_order": Symptom(
        Text("Every epoch has the same order"),
        Text("identical, never changes, isn't shuffled or reshuffled between or across epochs, isnt"),
    ),
    "too_good": Symptom(Text("Validation is too good"), Text("leak, overlap, test accuracy suspiciously high")),
    "blocks": Symptom(
        Text("Classes come in blocks"),
        Text("only one class in a batch, sorted labels, loss spikes, up and down, sawtooth"),
    ),
    "labels": Symptom(Text("My labels are wrong"), Text("mismatched, don't match, mixed up")),
    "picture": Symptom(Text("My picture is a grey grid"), Text("scrambled, garbled, tiles")),
    "skipped": Symptom(Text("Some records never arrive"), Text("missing, lost, dropped, skipped, fewer")),
    "other": Symptom(Text("Another error")),
}
