"""A report's sentences. The terminal, the HTML file and the app's page all lay out these."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pipeline_sim.auditing.evidence import Evidence, Unchecked, Waiting
from pipeline_sim.auditing.passes import Loader
from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, distinct
from pipeline_sim.core.findings.mixing import GRADES
from pipeline_sim.core.findings.wording import describe
from pipeline_sim.core.link import address
from pipeline_sim.core.mistakes import ANY, Example, Mistake
from pipeline_sim.core.words import Text, t
from pipeline_sim.feeding.setup import MAX_THREADS, Way
from pipeline_sim.web.feeding.settings import SETTINGS as FEEDING

APP = "http://localhost:8501/"  # where `pipeline-sim serve` shows the app
_NOTICEABLE = 0.1  # of a step
_SHOWN_BATCHES, _SHOWN_RECORDS = 50, 20_000  # on the feeding page


class Cause(NamedTuple):
    mistake: str
    title: str
    because: str
    fix: str
    example: Example | None


class Item(NamedTuple):
    kind: Kind
    says: str
    slight: bool
    loader: str
    is_elsewhere: bool  # than in the loader that the report names at its top
    causes: list[Cause]

    def to_json(self) -> dict[str, Any]:
        causes = [
            {"mistake": each.mistake, "because": each.because, "fix": each.fix, "link": link("/", each.example)}
            for each in self.causes
        ]
        said = {"kind": self.kind.value, "says": self.says, "slight": self.slight}
        return said | {"loader": self.loader or None, "likely_causes": causes}


class Said(NamedTuple):
    verdict: str
    headline: str
    loaders: list[str]
    items: list[Item]
    doubts: list[str]  # the checks that a sound verdict would need
    mixing: str
    waiting: str
    feeding: dict[str, str]  # the feeding page's query
    small_print: list[str]


def link(app: str, example: Example | None) -> str | None:
    return address(app + ("" if example.page == "pipeline" else example.page), example.query) if example else None


def item(finding: Finding, mistakes: Sequence[Mistake], evidence: Evidence, main: Evidence) -> Item:
    library = (evidence.loader and evidence.loader.library) or ANY
    causes = [
        Cause(
            each.name,
            str(each.title),
            str(each.cause),
            str(each.fixes_in(library)[0]),
            each.example_in(library) or each.example_in(ANY),
        )
        for each in mistakes
    ]
    says = describe(finding)
    if finding.slight and finding.kind == Kind.DUPLICATES:
        says += " " + t("That is padding, which gives the ranks equal shares.")
    elif finding.slight and finding.kind == Kind.LOST:
        says += " " + t("That is no more than dropping a last batch leaves out.")
    loader = _loader(evidence.loader)
    return Item(finding.kind, says, finding.slight, loader, loader != _loader(main.loader), causes)


def said(
    verdict: str, items: list[Item], unchecked: Sequence[Unchecked], notes: Sequence[Text], main: Evidence, models: int
) -> Said:
    headline = {
        "sound": t("Sound. No fault found."),
        "faulty": t("Faulty. Faults found: {count}.", count=sum(not each.slight for each in items)),
        "unknown": t("Unknown. No fault found, but not everything could be checked."),
    }[verdict]
    loaders = [t("Training: {loader}", loader=name) for name in [_loader(main.loader)] if name]
    loaders += [t("Validation: {loader}", loader=name) for name in dict.fromkeys(map(_loader, main.held_out)) if name]
    mixing = ""
    if main.mixing.grade != "unknown":  # else it is among the unchecked. A finding gives the reason for a bad grade
        mixing = t("Mixing: {grade}.", grade=GRADES[main.mixing.grade])
        mixing += f" {main.mixing.reason}" * (main.mixing.grade == "well")
    small_print = [*(str(each) for each in unchecked if not each.decisive), *map(str, notes), *_extent(main, models)]
    doubts = [str(each) for each in unchecked if each.decisive]
    return Said(
        verdict, headline, loaders[:4], items, doubts, mixing, _waiting(main.waiting), _feeding(main), small_print
    )


def lines(report: Said) -> Iterator[str]:
    yield from (report.headline, *(f"  {loader}" for loader in report.loaders))
    told = set()
    for each in report.items:
        yield f"{'-' if each.slight else '!'} {each.says}"
        if each.is_elsewhere:
            yield "    " + t("Training: {loader}", loader=each.loader)
        for cause in each.causes:
            yield "    " + t("Likely cause: {cause}.", cause=cause.title)
            if cause.mistake not in told:
                yield "    " + t("Fix: {fix}", fix=cause.fix)
                yield from [f"    {link(APP, cause.example)}"] * bool(cause.example)
            told.add(cause.mistake)
    yield from (f"? {doubt}" for doubt in report.doubts)
    yield from filter(None, (report.mixing, report.waiting))
    if report.feeding:
        yield f"    {address(APP + 'feeding', report.feeding)}"
    yield from report.small_print


def _loader(loader: Loader | None) -> str:
    if not loader or not loader.dataset:
        return ""
    parts = [loader.dataset, loader.sampler, " → ".join(loader.ops)]
    parts += [f"num_workers={loader.workers}"] * bool(loader.workers)
    parts += [t("{count} ranks", count=loader.ranks)] * (loader.ranks > 1)
    described = ", ".join(filter(None, parts))
    described = f"{loader.made} ({described})" if loader.made else described
    return "".join(letter if letter.isprintable() else "?" for letter in described[:300])


def _waiting(waiting: Waiting | None) -> str:
    if not waiting:
        return ""
    words = {"share": f"{waiting.share:.0%}", "wait": waiting.wait_ms, "step": waiting.wait_ms + waiting.train_ms}
    if waiting.share < _NOTICEABLE:
        return t(
            "The model hardly waits for its data: {share} of each step, or {wait:,.1f} of {step:,.1f} ms.", **words
        )
    return t("The model waits for its data for {share} of each step, or {wait:,.1f} of {step:,.1f} ms.", **words)


def _feeding(evidence: Evidence) -> dict[str, str]:
    """The recorder can't tell reading from preprocessing, so all of the loading counts as the second."""
    waiting, loader = evidence.waiting, evidence.loader
    if not waiting or not loader:
        return {}
    rows = next(evidence.table.loops(TRAIN))
    size = max(1, round(len(rows) / len(distinct(evidence.table.batches(rows)))))
    size = loader.batch_size or size
    values: dict[str, Any] = {"read_ms": 0, "open_ms": 0, "min_after_dequeue": 0, "batch_size": size}
    values |= {"preprocess_ms": float(f"{waiting.load_ms / size:.3g}"), "train_ms": float(f"{waiting.train_ms:.3g}")}
    values["records"] = min(_SHOWN_RECORDS, _SHOWN_BATCHES * size)
    if loader.library == "torch":
        values["num_workers"] = min(loader.workers, MAX_THREADS)
    else:
        values |= {"num_parallel_calls": 1, "prefetch": 0}  # only the wait is known, and this shows just that
    for name, value in values.items():
        field: Any = FEEDING[name]
        values[name] = min(max(value, field.low), field.high)
    return FEEDING.write(values | {"way": (Way.DATA_LOADER if loader.library == "torch" else Way.TF_DATA).value})


def _extent(evidence: Evidence, models: int) -> Iterator[str]:
    table = evidence.table
    if models > 1:
        yield t("All {count:,} trainings of this run were checked. The figures are those of one.", count=models)
    if len(table):
        yield t(
            "Rows: {rows:,} · Different records: {records:,} · Epochs: {epochs:,} · Ranks: {ranks:,}",
            rows=len(table),
            records=len(distinct(table.record)),
            epochs=len(list(table.loops(TRAIN))),
            ranks=table.ranks,
        )
