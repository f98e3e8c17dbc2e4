"""The same pipeline on more records or on fewer. Buffers, splits and numbers of steps keep their share of the data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from itertools import product
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.library import Library
from pipeline_sim.core.scenario import BaseScenario, Size, even_files
from pipeline_sim.core.words import Text, t

MOST_AS_IT_IS, MOST_EPOCHS_AS_IT_IS = 100, 5  # records and epochs that the stage plays unchanged
RECORDS = range(24, 49)  # to choose from. 24 divides evenly among up to four files, ranks or workers
FILES = (4, 3, 2, 5, 1)
BATCH_SIZE, EPOCHS = 4, 2


@dataclass(frozen=True)
class Scaled:
    scenario: BaseScenario
    changes: tuple[Text, ...]  # each like "batch_size from 128 to 4"

    @property
    def sentence(self) -> str:
        """Name every size that changed, or say nothing if none did."""
        listed = t(", ").join(map(str, self.changes))
        return t("This changes {changes}.", changes=listed) if self.changes else ""


def scale(library: Library, scenario: BaseScenario, size: Size | None = None) -> Scaled:
    """Return a library's scenario at another size. With no size given, it is made small enough for the stage."""
    scaled = _at(library, scenario, size) if size else _for_stage(library, scenario)
    return Scaled(scaled, changes(scenario, scaled))


def share(count: int, whole: int, new_whole: int) -> int:
    """Return as large a share of `new_whole` as `count` is of `whole`. Rounding never makes it nothing, or all."""
    if not (count and whole and new_whole):
        return count
    if count == whole:
        return new_whole
    exact = (2 * count * new_whole + whole) // (2 * whole)
    return max(exact, new_whole + 1) if count > whole else max(1, min(exact, new_whole - 1))


def fits_stage(library: Library, scenario: BaseScenario) -> bool:
    return all(library.settings[name].accepts(getattr(scenario, name)) for name in declared(type(scenario)))


def _at(library: Library, scenario: BaseScenario, size: Size) -> BaseScenario:
    return replace(scenario, **{"files": size.files} | library.scaled(scenario, size))


def _for_stage(library: Library, scenario: BaseScenario) -> BaseScenario:
    batch_size = library.batch_size(scenario)
    if scenario.total <= MOST_AS_IT_IS:
        same = _at(library, scenario, Size(scenario.files, batch_size, MOST_EPOCHS_AS_IT_IS))
        if fits_stage(library, same):
            return same

    # Faults such as a last batch of one depend on how the data divides. Find a size that divides in the same way.
    wanted, found = library.remainders(scenario), []
    for records, files in product(RECORDS, (count for count in FILES if count <= len(scenario.files))):
        size = Size(even_files(records, files), min(batch_size, BATCH_SIZE), EPOCHS, small=True)
        with suppress(InputError):
            found.append(_at(library, scenario, size))
            if library.remainders(found[-1]) == wanted:
                return found[-1]
    return found[0] if found else _at(library, scenario, size)


def changes(before: BaseScenario, after: BaseScenario) -> tuple[Text, ...]:
    """Name each size that differs."""
    listed = [("records", before.total, after.total), ("files", len(before.files), len(after.files))]
    listed += [each for each in _settings(before, after) if each[0] != "files"]
    names = {"records": Text("the records"), "files": Text("the files")}
    told = [
        Text("{name} from {before} to {after}", name=names.get(name, name), before=_spelled(old), after=_spelled(new))
        for name, old, new in listed
        if old != new
    ]
    if _uneven(before) and not _uneven(after):
        told.append(Text("files of different sizes to files of one size"))
    return tuple(dict.fromkeys(told))


def _settings(before: Any, after: Any, owner: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yield each setting's name and its two values. An op's first argument goes by the op's name."""
    for place, name in enumerate(declared(type(before))):
        old, new = getattr(before, name), getattr(after, name)
        if isinstance(old, tuple) and old and is_dataclass(old[0]):
            for old_op, new_op in zip(old, new, strict=True):
                yield from _settings(old_op, new_op, old_op.name)
        else:
            yield owner if owner and not place else name, old, new


def _uneven(scenario: BaseScenario) -> bool:
    sizes = [count or 0 for count in scenario.files]
    return max(sizes) - min(sizes) > 1


def _spelled(value: object) -> Text | str:
    if isinstance(value, tuple):
        return Text("a list of {count:,}", count=len(value))
    return f"{value:,}" if isinstance(value, int) else str(value)
