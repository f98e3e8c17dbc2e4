"""The lab's verdicts and pictures as one HTML file."""

from pipeline_sim.core.link import Values
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.settings import PICTURES, SIDES
from pipeline_sim.web import offline
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle import verdicts
from pipeline_sim.web.shuffle.gallery import picture_of
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots


def pictures_page(values: Values, lab: Lab, files_are_classes: bool = False) -> str:
    """Return a page with every kind of picture, which opens on the chosen one."""
    data = {
        "id": "pictures",
        "about": verdicts.about(values, lab.data, files_are_classes),
        "cards": [_card(lab, side) for side in SIDES],
        "pictures": [
            _picture(str(name), picture_of(values | {"picture": kind}, lab)) for kind, name in PICTURES.items()
        ],
    }
    step = list(PICTURES).index(values["picture"])
    return offline.page("shuffle/pictures.js", data, t("Is my data really shuffled?"), step)


def _picture(name: str, picture: Figure) -> dict[str, object]:
    legend = {"title": picture.legend_title, "keys": list(zip(picture.legend, PALETTE, strict=False))}
    return {"name": name, "explanation": picture.explanation, "legend": legend, "plots": plots(picture)}


def _card(lab: Lab, side: str) -> dict[str, str]:
    if side in lab.refusals:
        heading = t("Set-up {letter} can't run", letter=side.upper())
        return {
            "verdict": "faulty",
            "heading": heading,
            "reasons": str(lab.refusals[side]),
            "setUp": "",
            "fidelity": "",
        }
    entry = lab.entries[side]
    return {
        "verdict": verdicts.verdict(entry),
        "heading": verdicts.heading(entry),
        "reasons": " ".join(verdicts.reasons(entry)),
        "setUp": verdicts.set_up(lab.data, entry.loader, entry.summary.measures),
        "fidelity": str(entry.loader.fidelity),
    }
