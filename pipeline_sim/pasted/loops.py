"""Which of a program's loops is its training, which its validation, and what each delivered."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pipeline_sim.pasted.python.run import Pass, RankRun
from pipeline_sim.pasted.python.values import Identity

_VALIDATES = re.compile(r"(?<![a-z])(val|test|eval|dev(?!ice)|holdout|held)", re.IGNORECASE)


@dataclass(frozen=True)
class Loops:
    training: list[Pass]  # one for each epoch
    validation: list[Pass]
    others: list[Pass]

    @property
    def epochs(self) -> int:
        """Of a loop that was not followed to its end, its length says how many there would have been."""
        cut = [loop for loop in self.training[0].loops if loop.cut]
        return max(len(self.training), (cut[0].total or 0) if cut else 0)


def validates(each: Pass) -> bool:
    names = " ".join([each.name, *each.feed.labels])
    body = each.statement.body if isinstance(each.statement, ast.For) else []
    only_call = getattr(getattr(body[0], "value", None), "func", None) if len(body) == 1 else None
    scores = isinstance(only_call, ast.Name) and bool(_VALIDATES.match(only_call.id))  # as in evaluate(batch)
    return each.validates or scores or (bool(_VALIDATES.search(names)) and "train" not in names.lower())


def loops_of(run: RankRun) -> Loops:
    held = [each for each in run.passes if validates(each)]
    rest = [each for each in run.passes if not validates(each)]
    training, validation = (_main(rest), _main(held)) if rest else (_main(held), [])
    return Loops(training, validation, [each for each in run.passes if each not in training + validation])


def _main(passes: list[Pass]) -> list[Pass]:
    """Return the passes of the loop that consumes most. A look at one batch is not an epoch."""
    by_site: dict[Any, list[Pass]] = {}
    for each in passes:
        by_site.setdefault((each.site, each.name), []).append(each)
    if not by_site:
        return []
    main = max(by_site.values(), key=lambda group: (len(group), sum(len(each.batches) for each in group)))
    first = main[0]
    # A feed that is built anew in each epoch is still one loop. Two feeds in one epoch are two.
    rebuilt = len({tuple(each.turns[:1]) for each in main}) == len(main) and "[" not in first.name
    return [
        each
        for each in passes
        if (each in main and (rebuilt or each.feed is first.feed)) or (each.feed is first.feed and each.ended)
    ]


def records(batch: Any) -> Iterator[Identity]:
    if isinstance(batch, list):
        for each in batch:
            yield from records(each)
    else:
        yield batch
