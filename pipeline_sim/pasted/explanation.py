"""Pasted code's loaders, the mistakes that are certain in it, and a scenario for each loader."""

from dataclasses import dataclass

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.mistakes import MISTAKES, Fix, Mistake
from pipeline_sim.core.mistakes.entry import QUEUES, TF_DATA, TORCH
from pipeline_sim.core.scaling import Scaled, scale
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.pasted import edits, source
from pipeline_sim.pasted.exact import Batches, exact_batches
from pipeline_sim.pasted.loaders import Loader, loaders_in
from pipeline_sim.pasted.reading.statements import read
from pipeline_sim.pasted.rules import RULES
from pipeline_sim.pasted.rules.rule import Fault, Program
from pipeline_sim.pasted.scenarios import queues, tf_data, torch
from pipeline_sim.pasted.scenarios.description import Answers, Description
from pipeline_sim.pasted.uses import handed_over, is_held_out, uses_in

MAX_LOADERS = 200  # past this they are still listed, but the rules, which compare them in pairs, don't look
MOST_FIXED = 3  # findings whose fix is made, since the code is read again for each
_DESCRIBERS = {QUEUES: queues.describe, TF_DATA: tf_data.describe, TORCH: torch.describe}


@dataclass(frozen=True)
class Finding:
    mistake: Mistake
    library: str
    fault: Fault

    @property
    def fix(self) -> Fix:
        return self.mistake.fix(self.library, self.fault.fix)


@dataclass(frozen=True)
class Pipeline:
    """One loader, ready for the stage and the lab."""

    description: Description
    scenario: BaseScenario | None = None  # at its real size
    staged: Scaled | None = None
    refusal: str = ""


class Explanation:
    def __init__(self, text: str, answers: Answers = Answers()) -> None:  # noqa: B008
        self.answers = answers
        self.code, tree = source.parse(text)
        self.script = read(self.code, tree, {"WORLD_SIZE": answers.world_size} if answers.world_size else {})
        self.loaders = loaders_in(self.script)
        self.examined = self.script.complete and len(self.loaders) <= MAX_LOADERS
        self._uses, self._handed_over = uses_in(self.script), handed_over(self.script)

    @cached_property
    def libraries(self) -> list[str]:
        """Return those whose rules apply, the one with the first loader first."""
        named = [TF_DATA] if self.script.mentions(r"(?m)^(tensorflow|tf|keras)\b") else []
        return [*dict.fromkeys(loader.library for loader in self.loaders if loader.library)] or named

    def _program(self, library: str) -> Program:
        loaders = [each for each in self.loaders if each.library == library and not each.call.place.dead]
        return Program(self.script, loaders, self._uses, self._handed_over, self.answers.by_class, self.answers.files)

    @property
    def looked_for(self) -> list[Mistake]:
        names = (name for library in self.libraries for name in RULES[library]) if self.examined else ()
        needs_answers = () if self.answers.by_class and len(self.answers.files) > 1 else ("weak_mixing",)
        return [MISTAKES[name] for name in dict.fromkeys(names) if name not in needs_answers]

    @cached_property
    def findings(self) -> list[Finding]:
        """Return one for each mistake on each line."""
        found: dict[tuple[int, str], Finding] = {}
        for library in self.libraries if self.examined else ():
            program = self._program(library)
            for name, rule in RULES[library].items():
                for fault in rule(program):
                    found.setdefault((fault.line, name), Finding(MISTAKES[name], library, fault))
        return [found[key] for key in sorted(found)]

    def fixed(self, finding: Finding) -> str | None:
        """Return the code with a fix made, if reading it again finds that mistake gone and no new one."""
        return next((code for each, code in self._fixes if each is finding), None)

    @cached_property
    def _fixes(self) -> list[tuple[Finding, str | None]]:
        return [(each, self._tried(each)) for each in [each for each in self.findings if each.fault.edits][:MOST_FIXED]]

    def _tried(self, finding: Finding) -> str | None:
        code = edits.apply(self.code, finding.fault.edits)
        try:
            after = [each.mistake.name for each in Explanation(code, self.answers).findings]
        except InputError:
            return None
        before = [each.mistake.name for each in self.findings]
        is_gone = after.count(finding.mistake.name) < before.count(finding.mistake.name)
        return code if is_gone and set(after) <= set(before) else None

    @cached_property
    def exact(self) -> list[Batches] | None:
        return exact_batches(self.code, self.script.tree, self.answers.world_size)

    @property
    def first_loader(self) -> Loader | None:
        """Return the one to show first: one with a finding, or else one for training."""

        def rank(loader: Loader) -> tuple[bool, ...]:
            faulty = any(each.fault.concerns(loader) for each in self.findings)
            return not loader.library, loader.call.place.dead, not faulty, is_held_out(loader.end)

        return min(self.loaders, key=rank, default=None)

    def pipeline(self, loader: Loader) -> Pipeline:
        own = Description(self.answers)
        if not loader.library:
            return Pipeline(own, refusal=t("The stage doesn't have this loader's library."))
        found = {each.mistake.name for each in self.findings if each.fault.concerns(loader)}
        if self.script.calls("add_argument") or self.script.mentions("DEFINE_"):
            own.assumed.append(Text("Every flag has its default."))
        library = LIBRARIES[loader.library]
        try:
            _DESCRIBERS[loader.library](self._program(loader.library), loader, found, own)
            scenario = library.kind(**(queues.within_limits(own.values) if loader.library == QUEUES else own.values))
            return Pipeline(own, scenario, scale(library, scenario))
        except InputError as error:
            return Pipeline(own, refusal=t("The stage can't draw this pipeline. {problem}", problem=error))
