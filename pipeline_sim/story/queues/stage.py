"""Everything that the player needs to show a run, as JSON."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pipeline_sim.engine import Trace, simulate
from pipeline_sim.engine.queues.events import COORDINATOR, PRODUCER, TRAINER
from pipeline_sim.errors import InputError
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.formats.pictures import thumbnail_url
from pipeline_sim.scenario.queues import FIELDS, QueueScenario
from pipeline_sim.story.queues import remarks, trouble
from pipeline_sim.story.queues.presets import SETTINGS
from pipeline_sim.story.queues.program import program
from pipeline_sim.story.queues.steps import Steps
from pipeline_sim.story.records import Records, letter, own_records, own_settings, sample_records
from pipeline_sim.words import t

MAX_STAGE_WORK = 6000
MAX_PICTURES = 1500
FILE_WINDOW = 10  # records of one file in view at a time
_ORDER_SHOWN = 60
_LONGEST_TEXT = 80

Stage = dict[str, Any]


def scenario_of(values: Mapping[str, Any]) -> QueueScenario:
    """Return the scenario among a page's settings."""
    return QueueScenario(**{field.name: values[field.name] for field in FIELDS})


def check_fits(scenario: QueueScenario) -> None:
    """Refuse a scenario that is too large to draw, before any work is done."""
    for field in FIELDS:
        SETTINGS[field.name].check(getattr(scenario, field.name))
    if scenario.work() > MAX_STAGE_WORK:
        raise InputError(
            t(
                "This run would move about {work:,} records and names, and the stage draws at most {limit:,}. "
                "Lower max_batches, num_epochs or batch_size, or use the shuffle lab.",
                work=scenario.work(), limit=MAX_STAGE_WORK,
            )
        )  # fmt: skip


def stage(scenario: QueueScenario, own_files: Sequence[DataFile] = ()) -> Stage:
    """Simulate a scenario and describe it in the current language. See player/pipeline/types.js."""
    check_fits(scenario)
    trace = simulate(scenario)
    dataset = own_records(scenario, own_files) if own_files else sample_records(scenario)
    steps = Steps(trace, dataset)
    verdict, reason = remarks.exactness(scenario)
    identity = repr((scenario, dataset.names, [id(file) for file in own_files]))
    return {
        "id": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "scenario": asdict(scenario)
        | {name: getattr(scenario, name) for name in ("reads_files", "shuffles_records", "joins", "threads", "total")},
        "files": [
            {"name": name, "letter": letter(file), "start": dataset.starts[file], "count": dataset.counts[file]}
            for file, name in enumerate(dataset.names)
        ],
        "window": FILE_WINDOW,
        **_records(dataset, steps),
        "tokens": list(steps.tokens),
        "steps": [vars(step) for step in steps.steps],
        "deliveries": steps.deliveries,
        "program": asdict(program(trace, dataset)),
        "order": {"exact": not scenario.doubts(), "verdict": verdict, "reason": reason},
        "remarks": list(remarks.idle_settings(trace)),
        "trouble": _trouble(trace, dataset, own_settings(own_files) if own_files else {}),
        "choices": _choices(trace),
    }


def _records(dataset: Records, steps: Steps) -> dict[str, Any]:
    """Describe the records that can come into view, with each distinct picture once."""
    wanted = set(range(min(dataset.starts[-1], _ORDER_SHOWN)))
    moved = [dataset.locate(number) for kind, number, _ in steps.tokens if kind == "record"]
    pages = {(file, index // FILE_WINDOW) for file, index in moved} | {(file, 0) for file in range(len(dataset.counts))}
    for file, page in pages:
        first = dataset.starts[file] + page * FILE_WINDOW
        wanted.update(range(first, min(first + FILE_WINDOW, dataset.starts[file + 1])))
    pictures: dict[bytes, int] = {}
    urls: list[str] = []
    described = {}
    for number in sorted(wanted):
        example, picture = dataset.example(number), None
        if example.picture is not None:
            picture = pictures.setdefault(hashlib.sha256(example.picture.tobytes()).digest(), len(urls))
            if picture == MAX_PICTURES:
                raise InputError(
                    t("The stage draws at most {limit:,} different pictures. Lower max_batches.", limit=MAX_PICTURES)
                )
            if picture == len(urls):
                urls.append(thumbnail_url(example.picture))
        label = "" if example.label is None else str(example.label)
        described[number] = {
            "file": dataset.locate(number)[0],
            "tag": dataset.tag(number),
            "key": dataset.key(number),
            "text": str(example.class_name) or example.text[:_LONGEST_TEXT] or label,
            "picture": picture,
        }
    return {"records": described, "pictures": urls}


def _trouble(trace: Trace, dataset: Records, given: Mapping[str, Any]) -> dict[str, Any] | None:
    """`given` holds what the viewer's own files decide, which no button can change."""
    found = trouble.findings(trace, dataset)
    if not found:
        return None
    return {
        "symptom": trouble.symptom(trace),
        "ends_normally": trace.failure is None,
        "console": trouble.console(trace, dataset),
        "findings": [asdict(each) | {"fix": None if each.fix.keys() & given.keys() else each.fix} for each in found],
    }


def _choices(trace: Trace) -> dict[str, Any] | None:
    scenario = trace.scenario
    if scenario.schedule != "manual":
        return None
    feeders = [str(number + 1) for number in range(scenario.threads)]
    return {
        "made": scenario.choices.replace(",", " ").split(),
        "threads": [PRODUCER, *feeders, TRAINER, *[COORDINATOR] * (COORDINATOR in trace.can_move)],
        "can_move": trace.can_move,
    }
