"""A fix, as a change to the user's own lines."""

import ast
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.pasted.describing.description import Description
from pipeline_sim.pasted.libraries.tf_data import WrittenOp

_SHARE = """\
def __iter__(self):
    info = torch.utils.data.get_worker_info()
    part, parts = (info.id, info.num_workers) if info else (0, 1)
{ranks}    return itertools.islice(self.all_records(), part, None, parts)
"""
_BY_RANK = """\
    part += parts * torch.distributed.get_rank()
    parts *= torch.distributed.get_world_size()
"""


class Editor:
    """Collects changes to a text, at the places of its syntax tree. Those count bytes."""

    def __init__(self, code: str) -> None:
        self._code = code.encode() + b"\n"
        self._starts = [0, 0, *(found.end() for found in re.finditer(b"\n", self._code))]
        self._tree = ast.parse(code + " ..." * code.endswith(":"))
        self._edits: list[tuple[int, int, str]] = []

    def start(self, node: Any) -> int:
        return int(self._starts[node.lineno] + node.col_offset)

    def end(self, node: Any) -> int:
        return int(self._starts[node.end_lineno] + node.end_col_offset)

    def text(self, node: Any) -> str:
        return self.between(self.start(node), self.end(node))

    def between(self, start: int, end: int) -> str:
        return self._code[start:end].decode()

    def put(self, start: int, end: int, text: str) -> None:
        if (start, end, text) not in self._edits:
            self._edits.append((start, end, text))

    def statement(self, node: Any) -> Any:
        """Return the innermost statement around a node."""
        around = [
            each
            for each in ast.walk(self._tree)
            if isinstance(each, ast.stmt) and self.start(each) <= self.start(node) and self.end(node) <= self.end(each)
        ]
        return around[-1]

    def add_lines(self, node: Any, text: str, after: bool = False) -> None:
        statement = self.statement(node)
        place = self._starts[statement.end_lineno + 1 if after else statement.lineno]
        self.put(
            place, place, "".join(f"{' ' * statement.col_offset}{line}".rstrip() + "\n" for line in text.split("\n"))
        )

    def remove(self, node: Any) -> None:
        statement = self.statement(node)
        self.put(self._starts[statement.lineno], self._starts[statement.end_lineno + 1], "")

    def argument(self, call: Any, name: str, value: object, place: int = 99) -> None:
        """Set one of a call's arguments, which may be given by name, by place, or not yet."""
        old = next((each.value for each in call.keywords if each.arg == name), None) or next(
            iter(call.args[place:]), None
        )
        last = max([*call.args, *call.keywords], key=self.end, default=None)
        if old:
            self.put(self.start(old), self.end(old), str(value))
        elif any(each.arg is None for each in call.keywords):
            raise ValueError("a ** may give it already")
        elif last:
            self.put(self.end(last), self.end(last), f", {name}={value}")
        else:
            self.put(self.end(call) - 1, self.end(call) - 1, f"{name}={value}")

    def need_import(self, module: str) -> None:
        if not re.search(rf"^import {module}(\.\w+)*$".encode(), self._code, re.MULTILINE):
            self.add_lines(self._tree.body[0], f"import {module}")

    def result(self) -> str:
        code = self._code
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2])[::-1]:
            code = code[:start] + text.encode() + code[end:]
        return code.decode().rstrip("\n")


def patched(code: str, description: Description, changes: dict[str, Any]) -> str | None:
    """Return the code with some settings changed, or None if there is no plain way to write that."""
    editor = Editor(code)
    change = {QueueScenario: _queue, ChainScenario: _chain}.get(description.kind, _loader)
    try:
        for name, value in changes.items():
            change(editor, description, name, value)
    except (LookupError, AttributeError, ValueError):
        return None  # the code isn't shaped as the change needs
    return editor.result()


def kept(code: str, statement: Any) -> str | None:
    """Return the code with the result of `ds.op()` kept."""
    editor, owner = Editor(code), statement.value
    while isinstance(owner, ast.Call) and isinstance(owner.func, ast.Attribute):
        owner = owner.func.value
    if not isinstance(owner, ast.Name | ast.Attribute):
        return None
    editor.put(editor.start(statement), editor.start(statement), f"{editor.text(owner)} = ")
    return editor.result()


def difference(before: str, after: str) -> Iterator[tuple[str, int, str]]:
    """Yield each line that goes, comes or places a new one: its sign, its number and its text."""
    old, new = before.split("\n"), after.split("\n")
    for what, first, last, new_first, new_last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if what == "insert" and first:
            yield " ", new_first, old[first - 1]  # a new line means little without the one before it
        if what != "equal":
            yield from (("-", number + 1, old[number]) for number in range(first, last))
            yield from (("+", number + 1, new[number]) for number in range(new_first, new_last))


def _chain(editor: Editor, description: Description, name: str, new: Any) -> None:
    if name == "steps_per_epoch":
        return editor.argument(description.passages["train"], name, new)
    links: Sequence[WrittenOp] = description.places[name]
    matcher = difflib.SequenceMatcher(None, [link.op for link in links], new, autojunk=False)
    written = {link.op: link for chain in description.places.values() for link in chain}
    for what, first, last, new_first, new_last in matcher.get_opcodes():
        old, fresh = links[first:last], new[new_first:new_last]
        if [type(link.op) for link in old] == [type(op) for op in fresh]:
            for link, op in zip(old, fresh, strict=True):
                _set_arguments(editor, link, op)
        elif what != "equal":
            calls = "".join(_calls(editor, fresh, written))
            if not old and first < len(links) and not isinstance(links[first].op, ops.Zip):
                place = editor.end(links[first].call.func.value)  # type: ignore[attr-defined]
                editor.put(place, place, calls)
            elif not old:
                editor.put(editor.end(links[first - 1].call), editor.end(links[first - 1].call), calls)
            for number, link in enumerate(old):
                _replace_call(editor, link.call, "" if number else calls)
    return None


def _set_arguments(editor: Editor, link: WrittenOp, op: ops.Op) -> None:
    for place, (name, value) in enumerate(asdict(op).items()):
        if value != getattr(link.op, name):
            editor.argument(link.call, name, value, place + isinstance(op, ops.ListFiles | ops.Interleave))


def _calls(editor: Editor, fresh: Sequence[ops.Op], written: dict[ops.Op, WrittenOp]) -> Iterator[str]:
    """An op that only moves keeps the user's own spelling."""
    for op in fresh:
        call: Any = written[op].call if op in written else None
        if isinstance(op, (ops.Zip, *ops.SOURCES)):
            raise ValueError(op)
        yield (
            f".{op}"
            if call is None
            else editor.between(editor.end(call.func) - len(call.func.attr) - 1, editor.end(call))
        )


def _replace_call(editor: Editor, call: Any, calls: str) -> None:
    statement, owner = editor.statement(call), call.func.value
    alone = isinstance(statement, ast.Assign) and editor.text(statement.value) == editor.text(call)
    if not calls and alone and editor.text(statement.targets[0]) == editor.text(owner):
        editor.remove(call)
    else:
        editor.put(editor.end(owner), editor.end(call), calls)


def _loader(editor: Editor, description: Description, name: str, value: Any) -> None:
    places = description.places
    loader = places["loader"]
    match name, value:
        case "drop_last" | "num_workers", _:
            editor.argument(loader.call, name, value)
        case "held_drop_last", _:
            editor.argument(places["held"].call, "drop_last", value)
        case "sampler", "random":
            editor.argument(loader.call, "shuffle", True, 2)
        case "sampler", "distributed":
            editor.need_import("torch")
            editor.argument(
                loader.call, "sampler", f"torch.utils.data.DistributedSampler({editor.text(loader.call.args[0])})"
            )
            if loader.shuffles:
                editor.argument(loader.call, "shuffle", False, 2)
            if places["loop"].loops:
                _loader(editor, description, "set_epoch", True)
        case "sampler_drop_last", _:
            if description.values["sampler"] == "distributed":
                editor.argument(loader.sampler.call, "drop_last", value)
        case "set_epoch", _:
            loop = places["loop"]
            counter = editor.text(loop.loops[0].node.target)
            inside = any(isinstance(each, ast.For) and each.iter is loop.site for each in ast.walk(loop.loops[0].node))
            owner = loop.name if inside else min(loader.labels, key=lambda label: ("train" not in label, label))
            editor.add_lines(
                loop.site if inside else loop.loops[0].node.body[0], f"{owner}.sampler.set_epoch({counter})"
            )
        case "reseed", _:
            editor.remove(places["seeding"])
            editor.add_lines(places["loop"].loops[0].node, editor.text(places["seeding"]))
        case "split_seed", _:
            editor.need_import("torch")
            editor.argument(places["split"], "generator", f"torch.Generator().manual_seed({value})", 2)
        case "pad_validation", _:
            call, dataset = places["held"].sampler.call, editor.text(places["held"].sampler.call.args[0])
            ranks = f"range(torch.distributed.get_rank(), len({dataset}), torch.distributed.get_world_size())"
            editor.need_import("torch")
            editor.put(editor.start(call), editor.end(call), ranks)
        case "split", _ if description.values["split"] == "none":
            method: Any = description.passages["fetch"]
            editor.need_import("itertools")
            editor.need_import("torch")
            editor.add_lines(method, _SHARE.format(ranks=_BY_RANK * ("rank" in value)))
            editor.put(editor.start(method), editor.start(method) + len("def __iter__"), "def all_records")
        case _:
            raise LookupError(name)


def _queue(editor: Editor, description: Description, name: str, value: Any) -> None:
    places, passages = description.places, description.passages
    producer: Any = passages["producer"]
    tf = editor.text(producer.func).rpartition(".")[0].removesuffix("train").rstrip(".") or "tf"
    step = places["step"]
    session = (
        editor.text(step[0].call.func.value) if step and step[0].call.func.attr == "run" else "tf.get_default_session()"
    )
    first = places.get("start_queue_runners") or (step[0].turns[0][0].node if step[0].turns else step[0].call)
    match name:
        case "allow_smaller_final_batch":
            editor.argument(passages["batching"], name, value)
        case "local_variables_initializer":
            editor.add_lines(first, f"{session}.run({tf}.local_variables_initializer())")
        case "start_queue_runners":
            before = step[0].turns[0][0].node if step[0].turns else step[0].call
            editor.add_lines(
                before, f"coord = {tf}.train.Coordinator()\nthreads = {tf}.train.start_queue_runners({session}, coord)"
            )
        case "coordinator":
            editor.add_lines(first, f"coord = {tf}.train.Coordinator()")
            editor.argument(first, "coord", "coord", 1)
        case "join":
            editor.add_lines(
                places.get("stop") or step[0].turns[0][0].node,
                "coord.request_stop()\n" * ("stop" not in places) + "coord.join()",
                after=True,
            )
        case "fetch":
            _fetch_together(editor, session, [each.call for each in step])
        case _:
            raise LookupError(name)


def _fetch_together(editor: Editor, session: str, calls: list[Any]) -> None:
    """Fetch everything in one call, and let each of the old calls stand for its part of the result."""
    wanted = [editor.text(call.args[0] if call.func.attr == "run" else call.func.value) for call in calls]
    if any(call.keywords or len(call.args) > 1 for call in calls):
        raise ValueError("a feed_dict may depend on the first result")
    editor.add_lines(calls[0], f"fetched = {session}.run([{', '.join(wanted)}])")
    for place, call in enumerate(calls):
        if isinstance(statement := editor.statement(call), ast.Expr) and editor.text(statement) == editor.text(call):
            editor.remove(call)
        else:
            editor.put(editor.start(call), editor.end(call), f"fetched[{place}]")
