"""The lab's pictures of a real loader's log."""

from pipeline_sim.auditing import orders
from pipeline_sim.core.findings.deliveries import TRAIN, Deliveries
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import chart_data
from pipeline_sim.web.shuffle.picture import Figure


def pictures_of(table: Deliveries) -> list[Figure]:
    """Show the classes if there are any, and the places on disk if the ids give them."""
    if TRAIN not in table.splits:
        return []
    runs = dict(zip((t("Your loader"), t("Perfect shuffle")), orders.beside_a_full_shuffle(table), strict=True))
    data, pictures = next(iter(runs.values())).data, []
    if data.classes > 1:
        draw = chart_data.variety if data.classes > chart_data.COLOURS else chart_data.batches
        panels = [(title, draw(ran, "class")) for title, ran in runs.items()]
        pictures.append(Figure(draw.__name__, panels, data.records, t("Class"), orders.legend(table)))
    if table.on_disk:
        pictures.append(
            Figure("positions", [(title, chart_data.positions(ran)) for title, ran in runs.items()], data.records)
        )
    return pictures
