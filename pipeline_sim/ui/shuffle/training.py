"""Why it matters: the same classifier, trained on each order."""

import altair as alt
import pandas as pd
import streamlit as st

from pipeline_sim.core.loader import Loader
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import Dataset, classifier, run
from pipeline_sim.shuffle.classifier import Curve
from pipeline_sim.shuffle.settings import SIDES
from pipeline_sim.shuffle.sweeps import Progress
from pipeline_sim.shuffle.tasks import MOST_CLASSES, LearningTask, Photos
from pipeline_sim.ui import charts
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server.turns import progress_bar
from pipeline_sim.ui.shuffle import lines
from pipeline_sim.web.shuffle import work
from pipeline_sim.web.shuffle.lab import Entry, Lab
from pipeline_sim.web.shuffle.verdicts import verdict


def show(lab: Lab, photos: Photos | None) -> None:
    curves = _curves(lab, photos)
    finals = (f"{lab.entries[key].short_title} **{curve.accuracy[-1]:.0%}**" for key, curve in curves.items())
    lead = t(
        "The same small model is trained on each order. Its accuracy at the end: {figures}", figures=" · ".join(finals)
    )
    st.markdown(
        "  \n".join([lead, *(f"**{entry.short_title}** — {_harm(lab, entry, curves)}" for entry in lab.setups)])
    )

    titles = {key: entry.title for key, entry in lab.entries.items()}
    table = pd.concat(
        pd.DataFrame({"line": titles[key], "epochs": curve.epochs, "accuracy": curve.accuracy})
        for key, curve in curves.items()
    )
    title = t("Test accuracy on real pictures") if photos else t("Test accuracy on made-up data")
    x = alt.X("epochs:Q", title=t("Epochs"), axis=alt.Axis(tickCount=5)).scale(nice=False)
    y = alt.Y("accuracy:Q", title=title, axis=alt.Axis(format="%", tickCount=5))
    chart = alt.Chart(table, height=lines.HEIGHT, description=title).mark_line(strokeWidth=2.5, aria=False)
    charts.show(chart.encode(x=x, y=y, **lines.styled(titles)))
    st.caption("  \n".join(_notes(lab, photos, curves["perfect"])))


def in_a_line(lab: Lab, photos: Photos | None) -> None:
    if len(lab.setups) == len(SIDES):
        finals = {key: curve.accuracy[-1] for key, curve in _curves(lab, photos).items()}
        sentence = t(
            "**Why it matters:** a small model gets **{a:.0%}** right when it is trained in A's order, "
            "and **{b:.0%}** in B's.",
            a=finals["a"],
            b=finals["b"],
        )
        st.markdown(sentence)


def _curves(lab: Lab, photos: Photos | None) -> dict[str, Curve]:
    with progress_bar(t("Training…"), len(lab.entries)) as parts:
        return {
            key: work.shared(_train, lab.data, entry.loader, photos, progress=progress)
            for (key, entry), progress in zip(lab.entries.items(), parts, strict=True)
        }


def _harm(lab: Lab, entry: Entry, curves: dict[str, Curve]) -> str:
    names = lab.data.names if lab.data.classes <= MOST_CLASSES else ()
    if found := classifier.harms(curves[entry.key], curves["perfect"], names):
        return plain(" ".join(map(str, found)))
    if verdict(entry) in ("partly", "poorly"):
        return t(
            "The order is not well mixed, but it does this simple model no clear harm. "
            "A deep network may mind more, above all if it normalises each batch."
        )
    if verdict(entry) == "faulty":
        return t("This accuracy doesn't show the fault that is named on the card above.")
    return t("The model learns about as well as after a perfect shuffle.")


def _train(data: Dataset, loader: Loader, photos: Photos | None, progress: Progress) -> Curve:
    progress(0)
    ran = run(data, loader)
    pause()
    return classifier.train(ran, LearningTask.from_photos(data, photos) if photos else LearningTask.synthetic(data))


def _notes(lab: Lab, photos: Photos | None, curve: Curve) -> list[str]:
    notes = [t("The model is a softmax classifier. If it sees one class at a time, it guesses whichever it saw last.")]
    if photos:
        notes.append(t("It learns from the loaded pictures, shrunk to 8 × 8. A fifth are kept for testing."))
    else:
        notes.append(
            t("It learns from made-up data: each class is a cloud of random points. Load CIFAR to use real pictures.")
        )
    if lab.data.classes > MOST_CLASSES:
        notes.append(t("For speed, neighbouring classes are merged into {count}.", count=MOST_CLASSES))
    if curve.every > 1:
        notes.append(t("For speed, it trains on one batch in {every:,}.", every=curve.every))
    if lab.entries["perfect"].loader.batch_size > classifier.LARGEST_BATCH:
        notes.append(t("For speed, it takes at most {count} records of a batch.", count=classifier.LARGEST_BATCH))
    return notes
