"""Share where the app is not alone in a secure tab: in Community Cloud's frame, and over plain HTTP."""

import re

from playwright.sync_api import expect

from scripts.browsing import serving, settle
from tests.browser.stage import press, shared_link

# As on Community Cloud: the app is in a frame at /~/+/, and the address bar follows only Streamlit's message.
STAND_IN = """<body style="margin: 0"><iframe style="width: 100%; height: 99vh; border: 0"></iframe><script>
document.querySelector("iframe").src = `/~/+${location.pathname}${location.search}`;
addEventListener("message", ({ data }) => {
  if (data.stCommVersion === 1 && data.type === "SET_QUERY_PARAM")
    history.replaceState(null, "", location.pathname + data.queryParams);
});
</script>"""


def test_in_a_hosts_frame_the_step_reaches_the_address_bar_and_share_gives_the_outer_address(browser):
    with serving(base="~/+") as server, browser.new_context() as context:
        outer = f"http://127.0.0.1:{server.port}"
        context.route(f"{outer}/layout?*", lambda route: route.fulfill(body=STAND_IN, content_type="text/html"))
        page = context.new_page()
        page.goto(f"{outer}/layout?record=2")
        app = page.frame_locator("iframe")
        for _ in range(3):
            press(app, "Step forward")
        expect(page).to_have_url(f"{outer}/layout?record=2&step=3")
        page.reload()
        expect(app.locator(".position")).to_contain_text("3 /")
        assert shared_link(app) == f"{outer}/layout?v=1&record=2&step=3"
        app.get_by_text("Embed in a page").click()
        expect(app.get_by_role("dialog").locator("code").last).to_contain_text(f'src="{outer}/layout?v=1')


def test_copy_buttons_work_over_plain_http(visit):
    page = visit("/shuffle?preset=toy&view=code")
    page.add_init_script("delete Navigator.prototype.clipboard")  # loopback counts as secure, and a network doesn't
    page.reload()
    settle(page)

    def copied(block):
        block.hover()
        block.get_by_role("button", name="Copy").click()
        expect(block.get_by_role("button", name="Copied")).to_have_count(1)
        box = block.evaluate_handle("block => block.appendChild(document.createElement('textarea'))")
        box.press("Control+v")
        return box.input_value()

    code = page.get_by_test_id("stCode").first
    assert copied(code).strip() == code.locator("code").text_content().strip()
    link = shared_link(page)
    assert copied(page.get_by_role("dialog").get_by_test_id("stCode").first) == link
    expect(page.get_by_text("Only this computer can open this link")).to_be_visible()


def test_the_current_tab_keeps_the_settings_and_back_returns_to_an_earlier_way(visit):
    page = visit("/feeding?train_ms=7")
    ways = page.locator(".view").get_by_role("radio")
    for way in ways.first, ways.last:
        way.check()
        settle(page)
    page.get_by_role("link", name="Feeding").click()
    settle(page)
    expect(page).to_have_url(re.compile("train_ms=7.*way="))
    page.go_back()
    expect(ways.first).to_be_checked()


def test_a_browser_that_lacks_a_picture_asks_for_it_again(visit):
    page = visit("/?library=queues")
    page.evaluate("window.pipelineSim.assets.clear()")
    page.get_by_role("spinbutton", name="capacity", exact=True).press("ArrowUp")
    expect(page.locator(".limit")).to_have_text("capacity 9")
    expect(page.locator(".photo").first).to_have_css("background-image", re.compile("data:image/png"))
