"""Each rule finds its mistake, and leaves the look-alikes alone."""

import pytest

from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.rules import RULES
from tests.pasted.programs import programs
from tests.support import recorded

FAULTY = programs("faulty")


def test_every_rule_has_a_program_for_the_real_library():
    rules = {(library, name) for library, own in RULES.items() for name in own}
    assert {(each.library, each.name) for each in FAULTY} == rules


@pytest.mark.parametrize("program", FAULTY, ids=str)
def test_a_mistake_is_found_and_its_fix_is_left_alone(program):
    explanation = program.explained()
    [finding] = explanation.findings
    assert (finding.mistake.name, finding.fault.kind in finding.mistake.findings) == (program.name, True)
    assert finding.fix in finding.mistake.fixes
    assert bool(program.fixed) != bool(explanation.fixed(finding))
    assert not program._replace(code=program.fixed or explanation.fixed(finding)).explained().findings


@pytest.mark.parametrize("program", programs("look_alikes"), ids=str)
def test_nothing_is_claimed_of_a_look_alike(program):
    explanation = Explanation(program.code)
    assert explanation.loaders
    assert not explanation.findings


@pytest.mark.parametrize("program", programs("other_ways"), ids=str)
def test_a_mistake_is_found_however_it_is_written(program):
    assert [each.mistake.name for each in Explanation(program.code).findings] == [program.name]


@pytest.mark.parametrize("case", recorded("pastes"), ids=lambda case: case["name"])
def test_a_realistic_script_shows_its_fault_and_no_other(case):
    assert {each.fault.kind for each in Explanation(case["paste"]).findings} == set(case["must"])


@pytest.mark.parametrize("program", programs("orders"), ids=str)
def test_an_order_is_called_exact_only_if_nothing_else_can_change_it(program):
    assert (program.explained().exact is None) == program.name.startswith("not sure")
