"""One step of a walk-through: a line of code, what it gives, and why."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from pipeline_sim.core.words import Text
from pipeline_sim.layout.dialects import TENSORFLOW, Dialect

_WHOLE_UP_TO = 12
_BYTES_SHOWN = 7
_VALUES_SHOWN = 4


@dataclass(frozen=True, eq=False)
class WalkStep:
    """The conformance tests run `code` on its real library, and expect `variable` to equal `result`."""

    name: Text | str
    code: str
    variable: str
    result: NDArray[Any] | bytes
    narration: Text
    only_in: Dialect | None = None  # for what the other libraries lack

    @property
    def shape(self) -> list[int]:
        return [] if isinstance(self.result, bytes) else list(self.result.shape)

    def dtype(self, library: Dialect) -> str:
        if isinstance(self.result, bytes):
            return "string" if library is TENSORFLOW else "bytes"
        return self.result.dtype.name

    def preview(self) -> str:
        """Spell out the result if it is small, and otherwise how it begins."""
        if isinstance(self.result, bytes):
            return "b'" + "".join(f"\\x{byte:02x}" for byte in self.result[:_BYTES_SHOWN]) + "…'"
        if self.result.size <= _WHOLE_UP_TO:
            return str(self.result.tolist()).replace(" ", "")
        rank, row = self.result.ndim, self.result.shape[-1]
        rows = self.result.reshape(-1, row)
        if row > _VALUES_SHOWN:
            return "[" * rank + str(rows[0, :_VALUES_SHOWN].tolist())[1:-1] + ", …"
        return "[" * (rank - 1) + str(rows[0].tolist()) + ", …"
