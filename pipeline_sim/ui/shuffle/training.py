"""Why it matters: the same classifier, trained on each order."""

import altair as alt
import pandas as pd
import streamlit as st

from pipeline_sim.core.loader import Loader
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import Dataset, classifier, run
from pipeline_sim.shuffle.classifier import Curve
from pipeline_sim.shuffle.sweeps import Progress
from pipeline_sim.shuffle.tasks import MOST_CLASSES, LearningTask, Photos
from pipeline_sim.ui import charts
from pipeline_sim.ui.server.turns import progress_bar
from pipeline_sim.ui.shuffle import lines
from pipeline_sim.web.shuffle import work
from pipeline_sim.web.shuffle.lab import Lab


def show(lab: Lab, photos: Photos | None) -> None:
    if photos and not photos.enough_for(lab.data):
        photos = None
    with progress_bar(t("Training…"), len(lab.entries)) as parts:
        curves = {
            key: work.shared(_train, lab.data, entry.loader, photos, progress=progress)
            for (key, entry), progress in zip(lab.entries.items(), parts, strict=True)
        }
    finals = (f"{lab.entries[key].short_title} **{curve.accuracy[-1]:.0%}**" for key, curve in curves.items())
    st.markdown(t("The same classifier, trained on each order, ends at: {figures}", figures=" · ".join(finals)))

    titles = {key: entry.title for key, entry in lab.entries.items()}
    table = pd.concat(
        pd.DataFrame({"line": titles[key], "epochs": curve.epochs, "accuracy": curve.accuracy})
        for key, curve in curves.items()
    )
    title = t("Test accuracy on real pictures") if photos else t("Test accuracy on synthetic classes")
    x = alt.X("epochs:Q", title=t("Epochs"), axis=alt.Axis(tickCount=5)).scale(nice=False)
    y = alt.Y("accuracy:Q", title=title, axis=alt.Axis(format="%", tickCount=5))
    chart = alt.Chart(table, height=lines.HEIGHT, description=title).mark_line(strokeWidth=2.5, aria=False)
    charts.show(chart.encode(x=x, y=y, **lines.styled(titles)))
    st.markdown(" ".join(_notes(lab, photos, curves["perfect"])))


def _train(data: Dataset, loader: Loader, photos: Photos | None, progress: Progress) -> Curve:
    progress(0)
    ran = run(data, loader)
    pause()
    return classifier.train(ran, LearningTask.from_photos(data, photos) if photos else LearningTask.synthetic(data))


def _notes(lab: Lab, photos: Photos | None, curve: Curve) -> list[str]:
    notes = [t("This is a softmax classifier. Fed one class at a time, it leans towards whatever it saw last.")]
    if photos:
        notes.append(t("It learns from the loaded pictures, shrunk to 8 × 8. A fifth are kept for testing."))
    else:
        notes.append(t("The classes are synthetic: clouds of random points. Load a CIFAR set to use real pictures."))
    if lab.data.classes > MOST_CLASSES:
        notes.append(t("For speed, neighbouring classes are merged into {count}.", count=MOST_CLASSES))
    if curve.every > 1:
        notes.append(t("For speed, it trains on one batch in {every:,}.", every=curve.every))
    if lab.entries["perfect"].loader.batch_size > classifier.LARGEST_BATCH:
        notes.append(t("For speed, it takes at most {count} records of a batch.", count=classifier.LARGEST_BATCH))
    return notes
