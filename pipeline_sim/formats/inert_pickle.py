"""A pickle's contents, read without running it.

A pickle is a program for a stack machine, and `pickle.load` imports and calls whatever it names. This machine knows
only numbers, strings and containers. Where the program asks for a call, it notes down the arguments and calls nothing.
"""

import io
import pickletools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text

MAX_STEPS = 1_000_000  # CIFAR-100's training set, the largest, takes about four for each of its 50,000 pictures
LONGEST_NAME = 256
_OPCODES = {ord(opcode.code): opcode for opcode in pickletools.opcodes}
_LENGTH_BYTES = {
    pickletools.TAKEN_FROM_ARGUMENT1: 1,
    pickletools.TAKEN_FROM_ARGUMENT4: 4,
    pickletools.TAKEN_FROM_ARGUMENT4U: 4,
    pickletools.TAKEN_FROM_ARGUMENT8U: 8,
}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}


@dataclass
class Unbuilt:
    """An object that the pickle wanted built: what would have gone into it."""

    arguments: Any
    state: Any = None


def is_pickle(content: memoryview) -> bool:
    return len(content) > 2 and content[0] == 0x80 and 2 <= content[1] <= 5


def read_pickle(content: memoryview) -> Any:
    """Return the pickled value. Every string is a view of the file's bytes; only a dictionary's keys are decoded."""
    machine = _Machine()
    try:
        for step, (opcode, argument) in enumerate(machine.instructions(content)):
            if step == MAX_STEPS:
                raise InputError(Text("The pickle takes more than the limit of {limit:,} steps.", limit=MAX_STEPS))
            machine.perform(opcode, argument)
        return machine.stack.pop()
    except InputError:
        raise
    except EOFError:
        raise InputError(Text("The pickle is cut short at byte {offset:,}.", offset=len(content))) from None
    except (LookupError, ValueError, TypeError, AttributeError):
        raise InputError(Text("The pickle is damaged at byte {offset:,}.", offset=machine.offset)) from None


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.memo: dict[int, Any] = {}
        self.offset = 0

    def instructions(self, content: memoryview) -> Iterator[tuple[pickletools.OpcodeInfo, Any]]:
        """Do as `pickletools.genops` does, but without its two copies of a 30 MB string."""
        while (opcode := _OPCODES[content[self.offset]]).name != "STOP":
            argument, size = _argument(opcode.arg, content[self.offset + 1 :]) if opcode.arg else (None, 0)
            yield opcode, argument
            self.offset += 1 + size
            if self.offset >= len(content):
                raise EOFError

    def perform(self, opcode: pickletools.OpcodeInfo, argument: Any) -> None:
        stack, name = self.stack, opcode.name
        if name == "MARK":
            self.marks.append(len(stack))
        elif name.endswith("PUT") or name == "MEMOIZE":
            self.memo[len(self.memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            stack.append(self.memo[argument])
        else:
            operands = self._operands(opcode.stack_before)
            stack += [_result(name, argument, operands)] * len(opcode.stack_after)

    def _operands(self, wanted: list[pickletools.StackObject]) -> list[Any]:
        if pickletools.markobject in wanted:
            first = self.marks.pop() - wanted.index(pickletools.markobject)
        else:
            first = len(self.stack) - len(wanted)
        if first < 0:
            raise IndexError(first)
        operands, self.stack[first:] = self.stack[first:], []
        return operands


def _argument(kind: pickletools.ArgumentDescriptor, rest: memoryview) -> tuple[Any, int]:
    """Return an instruction's argument, and how many bytes it takes."""
    if width := _LENGTH_BYTES.get(kind.n):
        end = width + int.from_bytes(rest[:width], "little")
        if end > len(rest):
            raise EOFError
        if kind.name.startswith("long"):
            return int.from_bytes(rest[width:end][:16], "little", signed=True), end
        return rest[width:end], end
    if kind.n > len(rest):
        raise EOFError
    stream = io.BytesIO(rest[: kind.n if kind.n >= 0 else 2 * LONGEST_NAME])
    if kind.n < 0:  # lines of text, such as the name of a class: stepped over, and never looked up
        lines = [stream.readline() for _ in range(2 if kind.name.endswith("pair") else 1)]
        return None, sum(map(len, lines))
    return kind.reader(stream), kind.n


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    match name:
        case "EMPTY_LIST" | "LIST" | "EMPTY_TUPLE" | "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
            return operands
        case "EMPTY_DICT":
            return {}
        case "APPEND" | "APPENDS" if isinstance(operands[0], list):
            operands[0].extend(operands[1:])
        case "SETITEM" | "SETITEMS" if isinstance(operands[0], dict):
            operands[0].update(zip(map(as_name, operands[1::2]), operands[2::2], strict=True))
        case "BUILD" if isinstance(operands[0], Unbuilt):
            operands[0].state = operands[1]
        case "REDUCE" | "NEWOBJ":
            return Unbuilt(operands[1])
    return operands[0] if operands else _CONSTANTS.get(name, argument)


def as_name(value: Any) -> str:
    """Return a short string of the pickle as text, or "" for anything else."""
    if isinstance(value, Unbuilt) and isinstance(value.arguments, list) and value.arguments:
        value = value.arguments[0]  # Python 3 writes bytes in protocol 2 as a call of encode(text)
    return str(value[:LONGEST_NAME], "utf-8", "replace") if isinstance(value, memoryview) else ""
