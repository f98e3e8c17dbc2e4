"""What an audit found: for people, for a notebook and as JSON."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pipeline_sim.auditing import log_table
from pipeline_sim.auditing.causes import LikelyCause, likely_causes
from pipeline_sim.auditing.pictures import pictures_of
from pipeline_sim.core.findings.checks import Finding, Kind, find, mixing_of
from pipeline_sim.core.findings.deliveries import TRAIN, distinct, in_several_splits
from pipeline_sim.core.findings.mixing import GRADES
from pipeline_sim.core.findings.wording import all_clear, describe
from pipeline_sim.core.link import address
from pipeline_sim.core.words import Text, t
from pipeline_sim.web.shuffle import poster

APP = "http://localhost:8501/"  # where `pipeline-sim serve` shows the stage
BY_CONTENT = Text(
    "Records were told apart by their content. Equal records then count as duplicates, and random augmentation makes "
    "every copy look new, which hides duplicates, leaks and a frozen order. Give ids to be sure."
)


class Explained(NamedTuple):
    finding: Finding
    causes: list[LikelyCause]


class Report:
    """`log` has a row for each record delivered. `records` is how many the data has, if that is known."""

    def __init__(self, log: pd.DataFrame, records: int | None = None, notes: Sequence[Text] = (), **meant: Any) -> None:
        self.table = table = log_table.deliveries(log, records, **meant)
        self.mixing = mixing_of(table)
        found = find(table, self.mixing)
        kinds = {finding.kind for finding in found}
        self.findings = [Explained(finding, likely_causes(finding, table, kinds)) for finding in found]
        self.notes = [*notes, *self._limits(has_batches="batch" in log)]

        first = table.record[next(table.passes(TRAIN), slice(0))]
        self.duplicates = len(first) - len(distinct(first))
        delivered = len(distinct(table.record[table.epoch == 0]))
        self.missing = None if records is None or table.cut_short else records - delivered
        self.leaked = len(in_several_splits(table))
        self.same_order_every_epoch = Kind.FROZEN_ORDER in kinds
        self.uneven_ranks = Kind.UNEVEN_RANKS in kinds
        self.grade = self.mixing.grade

    def _limits(self, has_batches: bool) -> Iterator[Text]:
        table = self.table
        if not table.on_disk:
            yield BY_CONTENT
        if table.records is None:
            yield Text("Lost records can't be counted without the number of records in the data.")
        if len(list(table.passes(TRAIN))) < 2:
            yield Text("It takes two epochs to tell whether the order changes.")
        if not has_batches:
            yield Text("There is no batch column, so each row counts as a batch.")

    @property
    def ok(self) -> bool:
        """Whether nothing was found, beyond what sound loaders do too, such as padding or dropping a last batch."""
        return all(finding.slight for finding, _ in self.findings)

    @property
    def reason(self) -> str:
        """Why the mixing got its grade."""
        return str(self.mixing.reason)

    @property
    def headline(self) -> str:
        faults = sum(not finding.slight for finding, _ in self.findings)
        if faults:
            return t("Faults found: {count}.", count=faults)
        if self.findings or not self.table.on_disk or TRAIN not in self.table.splits:
            return t("No fault found.")
        return f"{t('No fault found.')} {all_clear(self.table)}"

    @property
    def extent(self) -> str:
        table = self.table
        return t(
            "Rows: {rows:,} · Different records: {records:,} · Epochs: {epochs:,} · Ranks: {ranks:,}",
            rows=len(table),
            records=int(np.max(table.record, initial=-1)) + 1,
            epochs=int(np.max(table.epoch, initial=-1)) + 1,
            ranks=table.ranks,
        )

    @property
    def verdict_on_mixing(self) -> str:
        """The reason is left out if a finding gives it."""
        told = self.grade in ("partly", "poorly")
        return t("Mixing: {grade}.", grade=GRADES[self.grade]) + ("" if told else f" {self.reason}")

    def to_json(self) -> dict[str, Any]:
        keys = ("duplicates", "missing", "leaked", "same_order_every_epoch", "uneven_ranks", "grade", "ok", "reason")
        findings = [
            {
                "kind": finding.kind.value,
                "says": describe(finding),
                "slight": finding.slight,
                "likely_causes": [{"because": str(each.because), "link": address("/", each.query)} for each in causes],
            }
            for finding, causes in self.findings
        ]
        return {key: getattr(self, key) for key in keys} | {"findings": findings, "notes": list(map(str, self.notes))}

    def __repr__(self) -> str:
        lines = [self.extent, self.headline]
        for finding, causes in self.findings:
            lines.append(f"{'-' if finding.slight else '!'} {describe(finding)}")
            for cause in causes:
                lines += [
                    "    " + t("Likely cause: {cause}", cause=cause.because),
                    "      " + address(APP, cause.query),
                ]
        return "\n".join([*lines, self.verdict_on_mixing, *map(str, self.notes)])

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        items = []
        for finding, causes in self.findings:
            tag = "span" if finding.slight else "b"
            lines = [f"<{tag}>{escape(describe(finding))}</{tag}>"]
            for cause in causes:
                link = f'<a href="{escape(address(APP, cause.query))}" target="_blank">{t("Watch this mistake")}</a>'
                lines.append(f"{escape(t('Likely cause: {cause}', cause=cause.because))} {link}")
            items.append(f"<li>{'<br>'.join(lines)}</li>")
        small_print = " ".join([f"{self.extent}.", *map(str, self.notes)])
        pictures = "".join(
            poster.svg(picture, t("Is my data really shuffled?")) for picture in pictures_of(self.table)[:1]
        )
        return (
            f"<div><h4>{escape(self.headline)}</h4><ul>{''.join(items)}</ul><p>{escape(self.verdict_on_mixing)}</p>"
            f"{pictures}<p><small>{escape(small_print)}</small></p></div>"
        )
