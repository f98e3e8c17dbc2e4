"""Findings on small tables written out by hand: each is found where it is, and not where it is not."""

import pytest

from pipeline_sim.core.findings.checks import Kind, find
from pipeline_sim.core.findings.deliveries import Delivered, Deliveries
from pipeline_sim.core.findings.wording import all_clear, describe


def table(*epochs, validation=(), **meant):
    """Each epoch is a list of batches."""
    rows = [
        Delivered(epoch, 0, split, number, record)
        for split, loops in enumerate([epochs, validation])
        for epoch, batches in enumerate(loops)
        for number, batch in enumerate(batches)
        for record in batch
    ]
    return Deliveries.of(rows, **meant)


@pytest.mark.parametrize(
    ("deliveries", "kinds"),
    [
        (table([[0, 1], [2, 3]], [[3, 1], [0, 2]], records=4), []),
        (table([[0, 1], [2, 3]], [[0, 1], [2, 3]], records=4), [Kind.FROZEN_ORDER]),
        (table([[0, 1], [2, 3]], [[3, 2], [0, 1]], records=4), [Kind.FROZEN_BATCHES]),
        (table([[0, 1, 2, 3]], [[3, 2, 0, 1]], records=4), []),
        (table([[0], [1]], [[1], [0]], records=2), []),
        (table([[0, 1], [1, 3]], records=4), [Kind.DUPLICATES, Kind.LOST]),
        (table([[0, 1]], records=4, cut_short=True), []),
        (table([[0, 1], [2, 1], [0, 2]], records=3, repeating=(0,)), []),
        (table([[0, 1], [1, 2], [0, 2]], records=3, repeating=(0,)), [Kind.EARLY_REPEATS]),
        (table([[0, 1]], validation=[[[2, 3]]], records=4), []),
        (table([[0, 1]], [[0, 2]], validation=[[[2, 3]], [[1, 3]]], records=4), [Kind.LEAK]),
        (table([[0, 1]], validation=[[[2, 3, 2]]], records=4), [Kind.COUNTED_TWICE]),
        (table([[0, 1, 2], [3, 4]], batch_size=3), []),
        (table([[0, 1, 2], [3]], batch_size=3), [Kind.BATCH_OF_ONE]),
        (table([[0], [1]], batch_size=1), []),
        (table([[0, 1], [2, 3]], batch_size=3), [Kind.SHORT_BATCHES]),
        (table([[0], [1]], epochs=2, steps_per_epoch=2, cut_short=True), [Kind.RAN_OUT]),
        (table([[0]], ranks=2, in_step=True), [Kind.UNEVEN_RANKS]),
        (table(), [Kind.NOTHING]),
    ],
)
def test_findings(deliveries, kinds):
    found = find(deliveries)
    assert [finding.kind for finding in found] == kinds
    assert not any("{" in sentence for sentence in [*map(describe, found), all_clear(deliveries)])


def test_only_the_later_copies_are_marked():
    [found] = find(table([[0, 1], [1, 1]]))
    assert (found.rows.tolist(), found.figures["most"]) == ([2, 3], 3)
