import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

import pipeline_sim.scenario  # noqa: F401  (it lets scenarios show themselves)
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.shuffle import TfData
from scripts.browsing import settle
from tests.browser.stage import choose, downloaded

# How far anything sticks out of the page's side, in pixels.
OVERFLOW = """() => {
  const main = document.querySelector('[data-testid=stMain]');
  const parts = [...main.querySelectorAll('p, h3, td, button, svg.marks, canvas')].filter((p) => p.checkVisibility());
  const outside = parts.map((part) => part.getBoundingClientRect().right - innerWidth);
  return Math.max(main.scrollWidth - main.clientWidth, ...outside);
}"""


def verdict(page, side):
    return page.locator(f".st-key-verdict-{side}")


def charts(page):
    return page.locator(".plot")


def switch_to(page, label):
    page.get_by_role("radio", name=label, exact=True).click()
    settle(page)


def test_the_answer_and_the_pictures_share_the_first_screen(visit):
    page = visit("/shuffle?v=1")
    expect(verdict(page, "a")).to_contain_text("class 3")
    expect(verdict(page, "a")).to_contain_text("gives exactly this order")
    expect(verdict(page, "a")).to_contain_text("Buffer: 20,384 records, 62.6 MB · Files: 1 at a time, shuffled")
    expect(verdict(page, "b")).to_contain_text("Buffer: 1,000 records, 3.07 MB · Files: 1 at a time, not shuffled")
    expect(verdict(page, "b")).to_contain_text("Poorly mixed")
    expect(charts(page)).to_have_count(4)
    expect(page.locator(".shuffle-legend")).to_be_in_viewport(ratio=1)


def test_settings_and_views_go_into_the_link_and_come_back(visit):
    page = visit("/shuffle?a.trainer=eager")
    size = page.get_by_role("spinbutton", name="buffer_size")
    size.fill("50000")
    size.press("Enter")
    expect(verdict(page, "b")).to_contain_text("Well mixed")
    choose(page, "Picture", "Mixing and memory")
    switch_to(page, "capacity")
    again = visit(page.url)
    expect(verdict(again, "a")).to_contain_text("may give another order")
    expect(verdict(again, "b")).to_contain_text("Well mixed")
    expect(again.get_by_text("No value of capacity mixes well")).to_be_visible()


def test_following_the_advice_mixes_well(visit):
    page = visit("/shuffle?view=advice&advise=b&budget_mb=20&files=10")
    expect(page.get_by_text(re.compile(r"buffer that fits in 20\sMB"))).to_be_visible()
    expect(page.get_by_test_id("stCode").first).to_contain_text("cycle_length=10")
    page.get_by_role("button", name="Use this for B").first.click()
    expect(verdict(page, "b")).to_contain_text("Well mixed")


def test_an_impossible_queue_offers_a_way_out_and_spares_the_other_set_up(visit):
    page = visit("/shuffle?a.min_after_dequeue=30000")
    expect(charts(page)).to_have_count(3)
    page.get_by_role("button", name="Use capacity = 30384").click()
    expect(charts(page)).to_have_count(4)


def test_a_few_unlabelled_lines_are_explained_and_have_a_way_out(visit):
    page = visit("/shuffle?data=own&b.buffer_size=1")
    files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": b"some words\n" * 8} for name in "wxyz"]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("Your files have no labels, so each file counts as a class.")).to_be_visible()
    expect(verdict(page, "b")).to_contain_text("Too little to judge")
    verdict(page, "a").get_by_role("button", name="Lower the batch size to 8").click()
    expect(verdict(page, "a")).to_contain_text("Well mixed")
    expect(verdict(page, "b")).to_contain_text("Poorly mixed")


def test_f_opens_and_closes_full_screen(visit):
    page = visit("/shuffle?preset=toy")
    switch_to(page, "Measures")
    page.keyboard.press("f")
    expect(page.locator("[data-testid=stMain]:fullscreen")).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator(":fullscreen")).to_have_count(0)


def test_the_order_and_the_measures_download(visit):
    page = visit("/shuffle?view=measures&records=3000")

    def download(name):
        return list(csv.DictReader(io.StringIO(downloaded(page, name).read_text("utf-8-sig"))))

    order = TfData(epochs=2).deliver([600] * 5).records
    assert [int(row["record"]) for row in download("Order of B")] == order.tolist()
    assert [row["loader"] for row in download("Measures")] == ["none", "queue", "tf.data", "perfect"]


def test_a_small_queue_opens_on_the_home_page(visit):
    page = visit("/shuffle?preset=toy")
    verdict(page, "b").get_by_role("link", name="Watch it record by record").click()
    expect(page).to_have_url(re.compile("files=12(,|%2C)12.*num_readers=4"))
    settle(page)
    expect(page.get_by_role("spinbutton", name="capacity", exact=True)).to_have_value("10")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_mistake_goes_from_the_stage_to_the_lab_and_back(visit):
    page = visit("/?library=torch&preset=no_set_epoch")
    page.get_by_role("link", name="Try it on 50,000 records").click()
    expect(verdict(page, "a")).to_contain_text("Has a fault")
    verdict(page, "a").get_by_role("button", name="Watch it scaled down").click()
    expect(page.get_by_text("the records from 50,000 to")).to_be_visible()
    page.get_by_role("link", name="Watch it record by record").click()
    expect(page).to_have_url(re.compile("library=torch.*set_epoch=false"))


def test_a_is_copied_to_b_and_the_charts_are_saved_as_one_picture(visit):
    page = visit("/shuffle?a.trainer=eager")
    page.get_by_role("button", name="Copy A to B").click()
    expect(verdict(page, "b")).to_contain_text("Buffer: 20,384 records")
    settle(page)
    words = " ".join(ElementTree.parse(downloaded(page, "Save picture")).getroot().itertext())
    for wanted in "really shuffled?", "Records: 50,000", "B · TensorFlow 1 queue: ", "Perfect shuffle", "Class 0 1 2":
        assert wanted in words


def test_own_labels_get_a_real_size_sorted_names_and_a_button_to_shuffle_once(visit):
    page = visit("/shuffle?data=own&view=advice&advise=b&batch_size=16&budget_mb=1")
    tables = {f"shard-{n}.csv": "name,label\n" + "".join(f"x{i},{n + i // 250}\n" for i in range(500)) for n in (2, 10)}
    files = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in tables.items()]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("counts as 3,073 bytes")).to_be_visible()
    expect(page.get_by_test_id("stCode").filter(has_text="random.shuffle")).to_contain_text("TextLineDataset")
    page.get_by_role("button", name="Use this for B").first.click()
    expect(verdict(page, "b")).to_contain_text("Well mixed")


def test_a_log_gets_findings_pictures_and_a_link_to_the_mistake(visit):
    page = visit("/shuffle?preset=toy&view=log")
    log = "batch,id,label\n" + "".join(f"{row // 8},{row % 200},{row % 200 // 50}\n" for row in range(400))
    page.locator("input[type=file]").set_input_files(
        {"name": "log.csv", "mimeType": "text/csv", "buffer": log.encode()}
    )
    expect(page.get_by_text("200 of them up to 2 times")).to_be_visible()
    expect(charts(page)).to_have_count(4)
    page.get_by_role("link", name="Watch this mistake").first.click()
    expect(page).to_have_url(re.compile("library=torch&preset=unsplit"))


def test_a_scenario_plays_in_a_notebooks_output(visit, tmp_path):
    (tmp_path / "cell.html").write_text(ChainScenario()._repr_html_(), "utf-8-sig")
    page = visit((tmp_path / "cell.html").as_uri())
    expect(page.frame_locator("iframe").get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_own_cifar_files_give_their_labels_and_their_pictures(visit):
    records = np.random.default_rng(0).integers(0, 256, (300, 3073), dtype=np.uint8)
    records[:, 0] = np.arange(300) % 10
    page = visit("/shuffle?data=own&sort_own=true&batch_size=10&view=training")
    upload = {"name": "data_batch_1.bin", "mimeType": "application/octet-stream", "buffer": records.tobytes()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("Records: 300 · Files: 1 · Classes: 10, sorted by class")).to_be_visible()
    expect(page.get_by_text("It learns from the loaded pictures")).to_be_visible()


def test_every_view_fits_a_phone(visit):
    page = visit("/shuffle?preset=toy", (390, 844), has_touch=True, color_scheme="dark")
    views = page.locator(".st-key-view-en").get_by_role("radio")
    expect(views).to_have_count(6)
    for view in views.all():
        view.tap()
        settle(page)
        assert page.evaluate(OVERFLOW) <= 1


def test_a_clicker_goes_through_the_pictures_in_full_screen(visit):
    page = visit("/shuffle?lang=zh", (1920, 1080))
    page.get_by_role("button", name="全屏", exact=True).click()
    expect(page.locator(":fullscreen").last).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("picture=stream"))
    settle(page)
    expect(page.locator(".shuffle-legend")).to_be_in_viewport(ratio=1)
    assert page.evaluate(OVERFLOW) <= 1
    page.keyboard.press("PageUp")
    expect(page.get_by_text("每根柱子")).to_be_visible()
