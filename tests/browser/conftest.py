import pytest
from playwright.sync_api import expect

from scripts import browsing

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


@pytest.fixture
def visit(browser, server):
    """Open a link as a new viewer. The test fails on any script error, traceback or outside request."""
    pages, faults = [], []

    def note_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"outside request: {request.url}")

    def open_link(link="/", size=(1366, 768), **options):
        page = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options).new_page()
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", note_outside)
        page.goto(server.url + link if link.startswith("/") else link)
        if not link.startswith("file:"):
            browsing.settle(page)
        return page

    yield open_link
    for page in pages:
        faults.extend(page.get_by_test_id("stException").all_inner_texts())
        page.context.close()
    assert not faults
