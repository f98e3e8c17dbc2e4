"""One kind of picture, drawn for several orders: its panels, its scales and its words."""

from dataclasses import dataclass, field

import pandas as pd

from pipeline_sim.core.words import Text

INK = "#2b8fd9"  # stands out on both themes, even when faint
DENSEST = 0.25  # the share of a column at which a cell of the positions is solid
_OUTPUT = Text("Place in the output")
# The axes' titles, and how to read the picture.
_WORDS = {
    "batches": (
        Text("Batch"),
        Text("Share of the batch"),
        Text("Each bar is one batch of the first epoch. In a well-mixed order, every bar holds every colour."),
    ),
    "variety": (
        Text("Batch"),
        Text("Different classes"),
        Text(
            "Each bar is one batch. Colours are shared here, so go by height: "
            "well-mixed bars are as tall as a perfect shuffle's."
        ),
    ),
    "stream": (
        _OUTPUT,
        Text("Records in a row"),
        Text("Each square is one record, and each column is a run of the output. Bands of colour mean poor mixing."),
    ),
    "positions": (
        _OUTPUT,
        Text("Place in the files"),
        Text(
            "A line means that records come out as they lie on disk. An even haze means that any can come at any time."
        ),
    ),
    "distances": (
        Text("Places later than on disk"),
        Text("Share of records"),
        Text("A buffer can delay a record for long, but advance it only by its own size. Shuffled files go further."),
    ),
    "epochs": (
        _OUTPUT,
        Text("Share of records"),
        Text("A slanted border means that some records come again before others have come once."),
    ),
}


@dataclass(frozen=True, eq=False)
class Figure:
    kind: str
    panels: list[tuple[str, pd.DataFrame]]  # each order's title and cells
    records: int
    legend_title: str = ""
    legend: list[str] = field(default_factory=list)  # in the order in which the colours are stacked
    by_file: bool = False
    remark: str = ""

    @property
    def explanation(self) -> str:
        return f"{_WORDS[self.kind][2]} {self.remark}".strip()

    @property
    def axis_titles(self) -> tuple[str, str]:
        x, y, _ = _WORDS[self.kind]
        return str(x), str(Text("Different files") if self.kind == "variety" and self.by_file else y)

    @property
    def in_percent(self) -> bool:
        return self.kind in ("batches", "distances", "epochs")

    def domains(self, cells: pd.DataFrame) -> tuple[list[float], list[float]]:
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
