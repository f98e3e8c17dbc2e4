"""A run as a table: a row for each step."""

from pipeline_sim.spreadsheet import to_csv
from pipeline_sim.story.queues.stage import Stage

_HEADER = ("step", "thread", "keys", "contents", "filename_queue_size", "example_queue_size", "sentence")
_THREADS = {"p": "producer", "t": "trainer", "c": "coordinator"}


def trace_csv(run: Stage) -> bytes:
    where: dict[int, str] = {}
    sizes = {"filenames": 0, "examples": 0}
    rows = []
    for number, step in enumerate(run["steps"]):
        moved = []
        for token, place, _ in step["moves"]:
            before, where[token] = where.get(token, ""), place
            sizes = {queue: size + (queue == place) - (queue == before) for queue, size in sizes.items()}
            kind, record, _ = run["tokens"][token]
            if kind == "record" and place != before:
                moved.append(run["records"][record])
        keys, contents = (" | ".join(record[column] for record in moved) for column in ("key", "text"))
        rows.append(
            (number, _THREADS.get(step["thread"], step["thread"]), keys, contents, *sizes.values(), step["say"])
        )
    return to_csv(_HEADER, rows)
