"""A run as a table: a row for each step."""

from collections import Counter
from collections.abc import Iterator

from pipeline_sim.formats.spreadsheet import to_csv
from pipeline_sim.stage.staging import Stage


def trace_csv(run: Stage) -> bytes:
    def records_in(token: int) -> Iterator[int]:
        kind, number, _, members, _ = run["tokens"][token]
        yield from [number] if kind == "record" else (record for member in members for record in records_in(member))

    counted = {f"{station['key']}_size": station["count"][0] for station in run["stations"] if station["count"]}
    where: dict[int, str] = {}
    sizes: Counter[str] = Counter()
    rows = []
    for number, step in enumerate(run["steps"]):
        moved: list[int] = []
        for token, place, _ in step["moves"]:
            before, where[token] = where.get(token, ""), place
            sizes[before] -= 1
            sizes[place] += 1
            moved += records_in(token) if place != before else ()
        records = [run["records"][record] for record in dict.fromkeys(moved)]
        keys, contents = (" | ".join(record[column] for record in records) for column in ("key", "text"))
        rows.append((number, step["actor"], keys, contents, *(sizes[place] for place in counted.values()), step["say"]))
    return to_csv(("step", "thread", "keys", "contents", *counted, "sentence"), rows)
