"""The largest job that the lab takes on. Anything larger is refused before any work is done."""

from collections.abc import Sequence

import numpy as np

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Counts
from pipeline_sim.core.words import t

RECORDS = 2_000_000
DELIVERED = 6_000_000  # records times epochs
THROUGH_ONE_OP = 2 * DELIVERED  # of a chain, which may throw some away
STEPPED = 300_000  # moved by a step-by-step engine, where a set-up has no faster form
FILES_OPENED = 200_000  # files times epochs
PASSES = 20_000  # ranks times workers times epochs
REQUESTS = 20_000  # between a chain's ops, each for many elements
FILES = 20_000
EPOCHS = 100
CLASSES = 1_000
READERS = 1_024
BUFFER = 1_000_000_000  # a buffer larger than the data costs nothing here, and people do write such numbers

FILE_SIZES = Counts("files", (), high=RECORDS, longest=FILES)


def check_size(records: int, epochs: int) -> None:
    if records > RECORDS:
        raise InputError(t("files hold {count:,} records, and the limit is {limit:,}.", count=records, limit=RECORDS))
    if records * epochs > DELIVERED:
        raise InputError(
            t(
                "{epochs} epochs of {count:,} records are over the limit of {limit:,} records in all. Lower epochs.",
                epochs=epochs,
                count=records,
                limit=DELIVERED,
            )
        )


def check_opened(files: int, epochs: int) -> None:
    if files * epochs > FILES_OPENED:
        raise InputError(
            t(
                "{epochs} epochs of {files:,} files would open {count:,} files, and the limit is {limit:,}. "
                "Lower epochs or files.",
                epochs=epochs, files=files, count=files * epochs, limit=FILES_OPENED,
            )
        )  # fmt: skip


def checked_files(files: Sequence[int], epochs: int) -> Integers:
    sizes = FILE_SIZES.check(files)
    check_size(sum(sizes), epochs)
    return np.array(sizes, dtype=np.int32)
