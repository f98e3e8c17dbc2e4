"""`order`: print the order in which a data loader delivers records."""

import argparse
from pathlib import Path

from pipeline_sim.commands.output import print_json
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.loader import Loader, Order
from pipeline_sim.core.words import t
from pipeline_sim.formats import jsonfile
from pipeline_sim.shuffle.loaders import make_loader

KEYS = ("loader", "params", "files")
ROWS_AT_ONCE = 10_000
RECORDED_KEYS = ("version", "order")  # so that a recorded case can be given as it is


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="LOADER.json", help="an object with loader, params and files")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def execute(options: argparse.Namespace) -> None:
    document = jsonfile.load(options.file)
    for key in document:
        if key not in KEYS + RECORDED_KEYS:
            raise InputError(t("{name} is not one of loader, params and files.", name=quoted(key)))
    for key in "loader", "files":
        if key not in document:
            raise InputError(t("{name} must be given.", name=key))
    loader = make_loader(document["loader"], document.get("params", {}))
    delivery = loader.deliver(document["files"])
    if options.json:
        exact = loader.why_inexact is None
        print_json("order", map(int, delivery.records), {"matches": loader.version, "exact": exact})
    else:
        _print_table(loader, delivery)


def _print_table(loader: Loader, delivery: Order) -> None:
    print(loader.fidelity)
    print(f"{'position':>8}  {'epoch':>5}  {'record':>8}")
    for start in range(0, len(delivery.records), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        rows = enumerate(zip(delivery.epochs[some].tolist(), delivery.records[some].tolist(), strict=True), start)
        print("\n".join(f"{position:8}  {epoch:5}  {record:8}" for position, (epoch, record) in rows))
