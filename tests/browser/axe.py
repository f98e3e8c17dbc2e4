"""Accessibility checks with axe-core, which only `npm install` brings."""

import pytest

from tests.support import ROOT

_AXE = ROOT / "node_modules/axe-core/axe.min.js"
SERIOUS = ("serious", "critical")


def violations(part, impacts=("minor", "moderate", *SERIOUS)):
    """Return what axe finds wrong in a locator's elements. Without axe this skips, so call it last in a test."""
    if not _AXE.exists():
        pytest.skip("axe-core is not installed, so only the accessibility check was left out: npm install")
    part.page.add_script_tag(path=_AXE)
    found = part.evaluate_all("elements => axe.run(elements)")
    assert found["passes"]
    faults = (each for each in found["violations"] if each["impact"] in impacts)
    return [(each["id"], node["html"], node["failureSummary"]) for each in faults for node in each["nodes"]]
