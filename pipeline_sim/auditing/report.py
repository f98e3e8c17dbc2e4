"""What an audit found: the verdict, and its words for people and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from pipeline_sim.auditing import html, wording
from pipeline_sim.auditing.causes import causes_of
from pipeline_sim.auditing.evidence import Evidence, Unchecked
from pipeline_sim.auditing.pictures import pictures_of
from pipeline_sim.auditing.wording import Said
from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, distinct, in_several_splits
from pipeline_sim.core.findings.mixing import MOST_COUNTED
from pipeline_sim.core.mistakes import Mistake
from pipeline_sim.core.words import Text

Verdict = Literal["sound", "faulty", "unknown"]
_FIGURES = ("verdict", "ok", "duplicates", "missing", "leaked", "same_order_every_epoch", "uneven_ranks", "grade")


class Explained(NamedTuple):
    finding: Finding
    causes: list[Mistake]


class Report:
    """A run may train several models. The figures are those of the first with a fault, or else of the largest."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self._main = main = max(evidence, key=lambda each: (any(_faults(each)), len(each.table)))
        self._models = len(evidence)
        found: dict[Kind, tuple[Finding, Evidence]] = {}
        for each in (main, *evidence):
            for finding in each.remarks.findings:
                if finding.kind not in found or (found[finding.kind][0].slight and not finding.slight):
                    found[finding.kind] = finding, each
        self._found = sorted(found.values(), key=lambda pair: (pair[0].slight, list(Kind).index(pair[0].kind)))
        self.findings = [Explained(finding, causes_of(finding, each)) for finding, each in self._found]
        self.unchecked: list[Unchecked] = list(
            dict.fromkeys(one for each in evidence for one in each.remarks.unchecked)
        )
        self.unchecked.sort(key=lambda each: not each.decisive)
        self.notes = list(dict.fromkeys(note for each in evidence for note in each.remarks.notes))

        self.table = table = main.table
        first = table.record[next(table.passes(TRAIN), slice(0))]
        if len(first) > MOST_COUNTED:
            self.notes.append(Text("The classes' mixing was judged on a random sample of the batches."))
        self.duplicates = len(first) - len(distinct(first)) + main.equal
        delivered = len(distinct(first if table.for_training else table.record[table.epoch == 0]))
        self.missing = None if table.records is None or table.cut_short else table.records - delivered
        hidden = found[Kind.LEAK][0].figures["count"] if Kind.LEAK in found else 0
        self.leaked = len(in_several_splits(table)) or hidden
        self.same_order_every_epoch = Kind.FROZEN_ORDER in found
        self.uneven_ranks = Kind.UNEVEN_RANKS in found
        self.grade = main.mixing.grade
        self.waiting = main.waiting and round(main.waiting.share, 4)

    @property
    def verdict(self) -> Verdict:
        """Findings that sound loaders have too, such as padding or a dropped last batch, don't count."""
        if any(not finding.slight for finding, _ in self.findings):
            return "faulty"
        return "unknown" if any(each.decisive for each in self.unchecked) else "sound"

    @property
    def ok(self) -> bool:
        return self.verdict == "sound"

    @property
    def reason(self) -> str:
        """Why the mixing got its grade."""
        return str(self._main.mixing.reason)

    def said(self) -> Said:
        """Return the report's sentences, in the current language."""
        items = [
            wording.item(finding, causes, each, self._main)
            for (finding, causes), (_, each) in zip(self.findings, self._found, strict=True)
        ]
        return wording.said(self.verdict, items, self.unchecked, self.notes, self._main, self._models)

    def to_json(self) -> dict[str, Any]:
        findings = [item.to_json() for item in self.said().items]
        unchecked = [
            {"check": each.check.value, "because": str(each.because), "decisive": each.decisive}
            for each in self.unchecked
        ]
        figures = {key: getattr(self, key) for key in (*_FIGURES, "reason", "waiting")}
        return figures | {"findings": findings, "unchecked": unchecked, "notes": list(map(str, self.notes))}

    def to_html(self) -> str:
        """Return one page that needs no server and no network."""
        return html.page(self._repr_html_())

    def __repr__(self) -> str:
        return "\n".join(wording.lines(self.said()))

    def _repr_html_(self) -> str:
        return html.fragment(self.said(), pictures_of(self.table))


def _faults(evidence: Evidence) -> Iterator[bool]:
    return (not finding.slight for finding in evidence.remarks.findings)
