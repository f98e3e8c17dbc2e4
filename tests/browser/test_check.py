from playwright.sync_api import expect

from scripts.browsing import settle

BOX = "Paste the code that loads your data"
CODE = """\
ds = tf.data.Dataset.range(6).batch(2)  # <img src=x onerror=alert(1)>
ds = ds.shuffle(3, seed=1)
for epoch in range(2):
    for batch in ds:
        pass"""


def paste(page, text):
    page.get_by_label(BOX).fill(text)
    page.get_by_role("button", name="Check", exact=True).click()


def test_from_a_pasted_error_to_its_cause_running_and_back(visit):
    page, text = visit("/check"), "Exception in QueueRunner: x.bin; No such file or directory"
    paste(page, text)
    expect(page.get_by_text("A thread dies")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="See it run").first.click()
    expect(page.locator(".trouble")).to_contain_text("Exception in QueueRunner")
    page.go_back()
    expect(page.get_by_label(BOX)).to_have_value(text)


def test_the_lit_line_is_in_view_and_one_click_opens_the_controls(visit):
    page = visit("/check?example=queues&step=62")
    page.locator(".code").scroll_into_view_if_needed()
    expect(page.locator(".code .lit")).to_contain_text("coord.request_stop()")
    expect(page.locator(".code .lit")).to_be_in_viewport()
    page.get_by_role("link", name="Open it with controls").click()
    expect(page.locator(".code")).to_contain_text("Download")
    assert "fetch=separate" in page.url


def test_pasted_code_stays_text_and_is_in_a_link_only_if_asked(visit):
    page = visit("/check")
    paste(page, CODE)
    expect(page.locator(".difference del").first).to_contain_text("<img src=x")
    expect(page.locator(".code")).to_contain_text("<img src=x")
    assert "shuffle" not in page.url
    settle(page)
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Make a link that holds my text").click()
    link = page.get_by_role("dialog").locator("code", has_text="text=").inner_text()
    expect(visit(link).get_by_label(BOX)).to_have_value(CODE)
