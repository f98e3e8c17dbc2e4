import pytest
from playwright.sync_api import expect

from scripts import browsing
from tests.browser.tabs import Tabs

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not browsing.find_chromium():
        pytest.skip("Chromium is not installed: put it on the PATH, or name it in $CHROMIUM")
    with browsing.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server():
    with browsing.serving() as running:
        yield running


@pytest.fixture(scope="session")
def tabs(browser, server):
    return Tabs(browser, server.url)


@pytest.fixture
def visit(tabs, server):
    """Open a link as a new viewer. The test fails on any script error, traceback or outside request."""
    opened = []

    def open_link(link="/", size=(1366, 768), **options):
        address = server.url + link if link.startswith("/") else link
        opened.append(tabs.take(address, size, **options))
        page = opened[-1].page
        page.goto(address)
        if not link.startswith("file:"):
            browsing.settle(page, idle_ms=100)
        return page

    yield open_link
    faults = []
    for tab in opened:
        faults += tab.faults + tab.page.get_by_test_id("stException").all_inner_texts()
        tabs.give_back(tab)
    assert not faults
