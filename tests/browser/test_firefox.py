"""Each page draws and answers in Firefox too. The other browser tests use Chromium."""

import json

import pytest

from pipeline_sim.ui.page import PAGES
from scripts.firefox import find_firefox, firefox

# For each page: a link, something that its view draws, and a button that changes what the page says.
VISITS = {
    "pipeline": ("/?step=12", ".tile", "Step forward"),
    "layout": ("/layout", ".position", "Step forward"),
    "shuffle": ("/shuffle", "svg[aria-label]", "Measures"),
    "feeding": ("/feeding", "input[type=radio]", "First batch"),
    "check": ("/check?example=torch", ".tile", "Step forward"),
    "questions": ("/questions?question=no_set_epoch", ".tile", "Step forward"),
    "lessons": ("/lessons?lesson=journey", ".option", "The first"),
}
_VIEWS = "[...document.querySelectorAll('[data-testid=stBidiComponentIsolated]')].map((view) => view.shadowRoot)"
_IDLE = "!!document.querySelector('[data-test-script-state=notRunning] .st-key-header h1')"
_DRAWN = f"{_IDLE} && {_VIEWS}.every((view) => view?.querySelector('.view'))"
_INNER = "(view) => [view, ...[...(view?.querySelectorAll('*') ?? [])].map((each) => each.shadowRoot)]"
_ROOTS = f"[document.querySelector('[data-testid=stMain]'), ...{_VIEWS}.flatMap({_INNER})].filter(Boolean)"
_SAID = f"{_ROOTS}.map((root) => root.textContent).join()"


def visible(selector):
    found = f"{_ROOTS}.flatMap((root) => [...root.querySelectorAll({json.dumps(selector)})])"
    return f"{found}.filter((each) => each.getBoundingClientRect().width > 0)"


@pytest.fixture(scope="module")
def tab():
    if not find_firefox():
        pytest.skip("Firefox is not installed: put it on the PATH, or name it in $FIREFOX")
    with firefox() as opened:
        yield opened


@pytest.mark.parametrize("page", PAGES)
def test_a_page_draws_and_answers(tab, server, page):
    link, content, button = VISITS[page]
    tab.script_errors.clear()
    tab.open(server.url + link)
    tab.wait_for(f"{_DRAWN} && {visible(content)}.length > 0 && {_SAID}.includes('Share')")
    named = f"(each) => (each.ariaLabel ?? each.textContent).trim() === {json.dumps(button)}"
    # Found and pressed in one go, since a view that is still settling may be drawn again in between.
    press = "(found, said) => found && (found.click(), said)"
    before = json.dumps(tab.wait_for(f"({press})({visible('button')}.find({named}), {_SAID})"))
    tab.wait_for(f"{_DRAWN} && {_SAID} !== {before}")
    faults = "[data-testid=stException], [data-testid=stAlertContentError]"
    assert tab.evaluate(f"document.querySelector('{faults}')?.textContent") is None
    assert tab.script_errors == []
