import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from scripts.browsing import settle
from tests.browser.axe import violations
from tests.browser.stage import download, downloaded
from tests.formats.makers import PHOTOS, npy, saved

VIEWS = (
    "step=3",
    "step=13",
    "view=mistakes&step=6",
    "view=playground&shape=3,32,32&perm=1,2,0",
    "view=playground&library=torch&shape=3,32,32&perm=1,2,0&then=view(-1)",
    "view=tfrecord&step=1",
)
CAT = samples.cifar10().examples[0]


def board(page, name):
    return page.get_by_role("application", name=name, exact=True)


def drawn(board):
    """Return the pixels of a board's canvas, as rows of RGBA."""
    return np.array(
        board.locator("canvas").evaluate("c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]")
    ).reshape(32, 32, 4)


def lit(board):
    return board.locator(".marks i").evaluate_all("marks => marks.map(mark => Number(mark.dataset.cell))")


def middle(board, row, column, side=32):
    box = board.bounding_box()
    return {"x": box["width"] * (column + 0.5) / side, "y": box["height"] * (row + 0.5) / side}


def test_stepping_and_pointing_happen_in_the_browser(visit):
    page = visit("/layout")
    for part in (
        page.get_by_role("button", name="Play", exact=True),
        page.get_by_role("status"),
        page.locator(".stage"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => window.sent++; }")
    for _ in range(3):
        page.keyboard.press("PageDown")
    assert " ".join(board(page, "The picture").locator("b").all_inner_texts()) == "1 5 9 2 6 10 3 7 11 4 8 12"
    for _ in range(5):
        page.keyboard.press("PageDown")
    expect(page.locator(".sky")).to_have_count(1)
    expect(page.locator(".sky")).to_have_count(0)
    picture = board(page, "The picture")
    assert np.array_equal(drawn(picture), np.dstack([CAT.picture, np.full((32, 32), 255)]))

    picture.hover(position=middle(picture, 5, 7))
    expect(page.locator(".readout")).to_contain_text("168, 1192, 2216: 1 + c×1024 + 5×32 + 7")
    assert lit(board(page, "In the file")) == [168, 1192, 2216]
    assert lit(board(page, "Planes")) == [167, 1191, 2215]
    assert page.locator(".strip .lit b").all_inner_texts() == [str(value) for value in CAT.picture[5, 7]] * 2
    expect(page.locator(".memory").last).to_contain_text("5×96 + 7×3 + c = 501, 502, 503")

    board(page, "In the file").press("ArrowRight")
    expect(page.locator(".readout")).to_contain_text("169 = 1 + 0×1024 + 5×32 + 8 holds the R")
    assert lit(picture) == [5 * 32 + 8]
    page.wait_for_url(lambda url: "step=8" in url and "point=169" in url)
    assert page.evaluate("window.sent") == 0


def test_a_phone_can_tap_and_nothing_moves_under_reduced_motion(visit):
    page = visit("/layout?step=7", (390, 844), has_touch=True, reduced_motion="reduce")
    page.get_by_role("button", name="Step forward").tap()
    picture = board(page, "The picture")
    assert drawn(picture)[:, :, 3].min() == 255
    picture.tap(position=middle(picture, 30, 2))
    expect(page.locator(".readout")).to_contain_text("Row 30, column 2")


@pytest.mark.parametrize("query", VIEWS)
def test_each_view_suits_the_room(visit, query):
    page = visit(f"/layout?{query}")
    view = page.locator(".view:has(> .layout)")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)

    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    assert view.evaluate("view => view.scrollWidth <= view.clientWidth")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)

    for width, height in ((1024, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        page.keyboard.press("f")
        page.wait_for_function("document.fullscreenElement")
        assert view.evaluate("view => [view.scrollWidth, view.scrollHeight]") == [width, height]
        page.keyboard.press("f")
        page.wait_for_function("!document.fullscreenElement")
    assert violations(page.locator(".picture-page")) == []


def test_the_grey_grid_is_drawn_from_the_real_bytes(visit):
    page = visit("/layout?view=mistakes", color_scheme="dark")
    assert drawn(board(page, "Wrong"))[:, :, :3].ravel().tolist() == list(CAT.raw[1:])
    page.get_by_role("button", name="One byte long").click()
    content = b"".join(example.raw for example in samples.cifar10().examples)
    assert page.locator(".film b").all_inner_texts() == ["✓ 3", *(f"✗ {content[3074 * at]}" for at in range(1, 10))]


def test_the_playground_explains_a_misfit_and_keeps_its_settings_in_the_link(visit):
    page = visit("/layout")
    page.get_by_text("Playground").click()
    shape = page.get_by_role("textbox", name="Reshape the 3,072 values to")
    shape.fill("28x28x3")
    shape.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("28 × 28 × 3 = 2,352")
    page.get_by_role("combobox", name="Try one").select_option(label="The picture: height, width, channel")
    expect(page.get_by_role("status")).to_contain_text("That is the right picture")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("That is the right picture")
    assert np.array_equal(drawn(board(page, "After transpose"))[:, :, :3], CAT.picture)


def test_one_choice_changes_the_library_and_keeps_the_step(visit):
    page = visit("/layout?step=8")
    expect(page.locator(".source")).to_contain_text("import tensorflow.compat.v1 as tf")
    page.get_by_text("PyTorch", exact=True).click()
    expect(page.locator(".source")).to_contain_text("planes.permute(1, 2, 0)")
    page.get_by_text("Mistakes", exact=True).click()
    expect(page.locator("del")).to_contain_text("flat.reshape(32, 32, 3)")


def test_the_playground_shows_what_moves_and_is_saved_as_a_picture(visit):
    page = visit("/layout?view=playground&library=torch&shape=3,32,32&perm=1,2,0&then=view(-1)")
    expect(page.locator(".complaint")).to_contain_text("RuntimeError: view size is not compatible")
    more = page.get_by_role("textbox", name="More steps")
    more.fill("contiguous().view(-1)")
    more.press("Enter")
    expect(page.locator(".lines b")).to_have_text(["strides only", "strides only", "moves bytes", "strides only"])
    in_memory = [lit(memory) for memory in board(page, "In memory").all()]
    assert in_memory == [[404, 1428, 2452]] * 2 + [[1212, 1213, 1214]] * 2
    saved = np.asarray(Image.open(downloaded(page, "Save picture")).convert("RGB"))
    assert (saved == CAT.picture[5, 7]).all(axis=2).any()


def test_the_walk_through_works_as_one_small_file(visit, tmp_path):
    page = visit("/layout?record=6")
    page.get_by_role("button", name="Share").click()
    path = download(page, "Offline page", tmp_path / "saved.html")
    assert path.stat().st_size < 300_000
    offline = visit(path.as_uri(), offline=True, reduced_motion="reduce")
    offline.get_by_role("button", name="A real picture").click()
    offline.get_by_role("button", name="cast").click()
    assert np.array_equal(drawn(board(offline, "The picture"))[:, :, :3], samples.cifar10().examples[6].picture)


def test_own_pictures_are_shown_and_come_back_as_a_tfrecord(visit):
    picture = np.random.default_rng(0).integers(256, size=(5, 9, 4), dtype=np.uint8)
    png = io.BytesIO()
    Image.fromarray(picture).save(png, "PNG")
    page = visit("/layout?view=tfrecord&data=own")
    expect(page.get_by_text("A link doesn't carry files")).to_be_visible()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": png.getvalue()}
    )
    expect(page.locator(".photo").first).to_contain_text("[5, 9, 4]")
    settle(page)
    (file,) = open_uploads([("back.tfrecord", downloaded(page, "Download as a TFRecord").read_bytes())]).files
    assert np.array_equal([example.picture for example in file.examples], [picture])
    page.get_by_text("Mistakes", exact=True).click()
    expect(page.get_by_text("cropped and scaled to 32 × 32")).to_be_attached()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("Your files are not in this link")


def test_a_width_that_was_just_typed_is_in_the_download(visit):
    page = visit("/layout?view=tfrecord")
    for width in (9, 11):
        page.get_by_role("spinbutton", name="Width").fill(str(width))
        (file,) = open_uploads([("back.tfrecord", downloaded(page, "Download as a TFRecord").read_bytes())]).files
        assert file.shape == (32, width, 3)
        expect(page.get_by_text("The download holds 20 of the 20 records.")).to_be_visible()


def test_offsets_are_those_of_the_file_in_every_view(visit):
    for query in ("step=8", "step=10", "view=mistakes"):
        expect(visit(f"/layout?record=5&{query}").locator(".readout")).to_contain_text("15770, 16794, 17818")


def test_what_was_just_uploaded_is_shown(visit):
    page = visit("/layout?view=tfrecord&data=own")
    for name, content, shape in (
        ("a.png", saved(np.zeros((5, 9), np.uint8)), "[5, 9, 1]"),
        ("b.npy", npy(np.zeros((2, 9, 8, 3), np.uint8)), "[9, 8, 3]"),
        ("c.png", saved(np.zeros((6, 7), np.uint8)), "[6, 7, 1]"),
    ):
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(page.locator(".photo").first).to_contain_text(shape)
        settle(page)
    expect(page.locator(".photo").first).to_contain_text("[6, 7, 1]")


def test_a_second_file_of_one_name_is_shown_without_the_firsts_correction(visit):
    page = visit("/layout?data=own", reduced_motion="reduce")
    for first in (0, 7):
        upload = {"name": "x.npy", "mimeType": "", "buffer": npy(PHOTOS[first : first + 6])}
        page.locator("input[type=file]").set_input_files(upload)
        expect(page.get_by_text("Detected: NumPy array")).to_have_count(1 + bool(first))
        settle(page)
        assert np.array_equal(drawn(board(page, "The picture"))[:, :, :3], PHOTOS[first])
        page.get_by_role("combobox", name="The raw pixels are stored").click()
        page.get_by_role("option", name="Planes first").click()
        settle(page)
        assert not np.array_equal(drawn(board(page, "The picture"))[:, :, :3], PHOTOS[first])
