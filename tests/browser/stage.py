"""Working a page as a learner does."""

import shutil

from playwright.sync_api import expect

from pipeline_sim.libraries.registry import library_in
from pipeline_sim.stage.staging import stage
from scripts.browsing import settle


def run_of(**query):
    values, problems = library_in(query).settings.read(query)
    assert not problems
    return stage(library_in(query).scenario(values))


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_step(page, run, step):
    expect(page.get_by_role("status")).to_have_text(run["steps"][step]["say"])
    expect(page.locator(".position")).to_have_text(f"{step} / {len(run['steps']) - 1}")


def station(page, key):
    return page.locator(f'[data-station="{key}"]')


def tags(page, key):
    return station(page, key).locator(".tile .tag").all_inner_texts()


def count_messages(page):
    """From now on, `window.sent` counts what the page sends to the server."""
    page.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          window.sent = 0;
          WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
        }"""
    )


def picture(page):
    """Everything on the stage that a viewer can read."""
    return page.locator(".stage").inner_text()


def set_number(page, name, value):
    box = page.get_by_role("spinbutton", name=name, exact=True)
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def choose(page, label, option):
    menu = page.get_by_role("combobox", name=label)
    if menu.evaluate("menu => menu.tagName") == "SELECT":
        menu.select_option(label=option)
    else:  # Streamlit's
        menu.click()
        page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def shared_link(page):
    press(page, "Share")
    return page.get_by_role("dialog").locator("code").first.inner_text()


def downloaded(page, name):
    """Press a button, and return the path of what it saves."""
    with page.expect_download() as saved:
        press(page, name)
    return saved.value.path()


def download(page, name, path):
    """Like `downloaded`, for a file whose name matters."""
    return shutil.copy(downloaded(page, name), path)
