"""A loader as JSON. This is a stored format: see docs/shuffle.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LOADER, LOADERS


def make_loader(name: str, params: Mapping[str, Any]) -> Loader:
    """Return the loader that JSON describes. Settings that are left out keep their defaults."""
    kind = LOADERS[LOADER.check(name)]
    if not isinstance(params, Mapping):
        raise InputError(t("params must be an object, not {value}.", value=quoted(params)))
    for key in params:
        if key not in kind.fields():
            words = {"name": quoted(key), "loader": name, "known": ", ".join(kind.fields())}
            raise InputError(t("params has {name}, which {loader} doesn't take. It takes {known}.", **words))
    fields = kind.fields()
    spelled = {key for key, value in params.items() if key in kind.spelled and isinstance(value, str)}
    return kind(**{key: fields[key].parse(value) if key in spelled else value for key, value in params.items()})
