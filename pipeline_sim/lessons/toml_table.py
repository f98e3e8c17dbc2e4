"""Reading a TOML table so that every complaint names its field."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import Text, t

T = TypeVar("T")
MOST_ENTRIES = 30
_KINDS: dict[type, Text] = {
    str: Text("text in quotes"),
    int: Text("a whole number"),
    list: Text("a list"),
    dict: Text("a table"),
}


class FieldError(InputError):
    """An InputError that already says where it is."""


def needs_double_brackets(heading: str) -> InputError:
    return InputError(t("Write [[{name}]] with double brackets, not [{name}]: there may be several.", name=heading))


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise InputError(t("It must be {expected}, not {value}.", expected=_KINDS[kind], value=quoted(value)))
    if isinstance(value, list | dict) and len(value) > MOST_ENTRIES:
        raise InputError(t("It has more entries than the limit of {limit}.", limit=MOST_ENTRIES))
    return value


class TomlTable:
    def __init__(self, content: Mapping[str, Any], path: str = "", file_problems: list[str] | None = None) -> None:
        self.content = content
        self.file_problems = [] if file_problems is None else file_problems  # one list for a whole file
        self._path = path

    def path_to(self, key: str) -> str:
        return ".".join(filter(None, (self._path, key)))

    @contextmanager
    def at(self, key: str = "") -> Iterator[None]:
        """Blame this field for any InputError inside a `with` block."""
        try:
            yield
        except FieldError:
            raise
        except InputError as error:
            raise FieldError(f"{self.path_to(key[:60])}: {error}") from None

    def note(self, key: str, file_problems: Iterable[str]) -> None:
        """Blame this field for faults that don't keep the lesson from opening."""
        self.file_problems += (f"{self.path_to(key)}: {problem}" for problem in file_problems)

    def allow(self, *keys: str) -> None:
        for key in self.content:
            if key not in keys:
                with self.at(key):
                    raise InputError(t("No such field belongs here. These do: {known}.", known=", ".join(keys)))

    def need(self, key: str) -> Any:
        if key not in self.content:
            with self.at(key):
                raise InputError(t("This field is missing."))
        return self.content[key]

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Return a field, which must be there unless it has a default."""
        with self.at(key):
            return expect(self.need(key) if default is None else self.content.get(key, default), kind)

    def texts(self, key: str) -> tuple[str, ...]:
        """Return a list of texts. One text alone counts as a list of one, and no field as an empty one."""
        value = self.content.get(key, [])
        with self.at(key):
            return tuple(expect(entry, str) for entry in ([value] if isinstance(value, str) else expect(value, list)))

    def table(self, key: str) -> "TomlTable":
        value = self.content.get(key)
        if value and isinstance(value, list) and isinstance(value[0], dict):
            with self.at(key):
                raise InputError(t("Write [{name}] with single brackets: there is only one.", name=self._heading(key)))
        return TomlTable(self.get(key, dict, {}), self.path_to(key), self.file_problems)

    def _heading(self, key: str) -> str:
        return re.sub(r"\[\d+\]", "", self.path_to(key))

    def tables(self, key: str) -> list["TomlTable"]:
        """Return the tables that are headed [[key]]. Their paths count from 1."""
        with self.at(key):
            if isinstance(self.content.get(key), dict):
                raise needs_double_brackets(self._heading(key))
            entries = [expect(entry, dict) for entry in self.get(key, list, [])]
        path = self.path_to(key)
        return [TomlTable(entry, f"{path}[{number}]", self.file_problems) for number, entry in enumerate(entries, 1)]
