"""One kind of picture, drawn for several orders: its panels, its scales and its words."""

from dataclasses import dataclass, field

from pipeline_sim.core.words import Text, t
from pipeline_sim.shuffle.chart_data import Cells

INK = "#2b8fd9"  # stands out on both themes, even when faint
DENSEST = 0.25  # the share of a column at which a cell of the positions is solid
_OUTPUT = Text("Place in the output")
# The axes' titles, and how to read the picture.
_WORDS = {
    "batches": (
        Text("Batch"),
        Text("Share of the batch"),
        Text("In a well-mixed order, every bar holds every colour."),
    ),
    "variety": (
        Text("Batch"),
        Text("Different classes"),
        Text(
            "There are too few colours to give each its own, so go by height. "
            "Well-mixed bars are as tall as a perfect shuffle's."
        ),
    ),
    "stream": (
        _OUTPUT,
        Text("Records in a row"),
        Text("Each square is one record, and a column holds records that came in a row. Bands mean poor mixing."),
    ),
    "positions": (
        _OUTPUT,
        Text("Place in the files"),
        Text("A line means that records come in their order on disk. An even haze means that they are well shuffled."),
    ),
    "distances": (
        Text("Places later than on disk"),
        Text("Share of records"),
        Text("How far records move from their places on disk. A tall, narrow peak means that they hardly move."),
    ),
    "epochs": (
        _OUTPUT,
        Text("Share of records"),
        Text("Each colour is an epoch. Where they overlap, some records come again before others have come once."),
    ),
}


@dataclass(frozen=True, eq=False)
class Figure:
    kind: str
    panels: list[tuple[str, Cells]]  # each order's title and cells
    records: int
    legend_title: str = ""
    legend: list[str] = field(default_factory=list)  # in the order in which the colours are stacked
    by_file: bool = False
    remark: str = ""

    @property
    def explanation(self) -> str:
        return " ".join(filter(None, [self._bars(), str(_WORDS[self.kind][2]), self.remark]))

    def _bars(self) -> str:
        if self.kind not in ("batches", "variety"):
            return ""
        if all(cells["x2"].max() == len(set(cells["x"])) for _, cells in self.panels):
            return t("Each bar is one batch of the first epoch.")
        return t("The bars show a sample of the batches, evenly spaced through the first epoch.")

    @property
    def axis_titles(self) -> tuple[str, str]:
        x, y, _ = _WORDS[self.kind]
        return str(x), str(Text("Different files") if self.kind == "variety" and self.by_file else y)

    @property
    def in_percent(self) -> bool:
        return self.kind in ("batches", "distances", "epochs")

    def domains(self, cells: Cells) -> tuple[list[float], list[float]]:
        """Return the ends of the x axis and of the y axis."""
        x, top = [0.0, float(cells["x2"].max())], float(cells["y2"].max())
        match self.kind:
            case "stream":
                return x, [top, 0]
            case "variety":  # heights are compared between panels
                return x, [0, max(float(each["y2"].max()) for _, each in self.panels)]
            case "positions":
                return x, [0, self.records]
            case "distances":
                return [-self.records, self.records], [0, top]
        return x, [0, top]
