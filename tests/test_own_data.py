import pytest
from streamlit.testing.v1 import AppTest

from pipeline_sim.ui.markdown import plain
from tests.formats.makers import CIFAR10_BYTES, tfrecord


def page():
    import streamlit as st

    from pipeline_sim.ui import own_data

    st.session_state["before"] = own_data.loaded()
    st.session_state["files"] = own_data.loaded() if st.session_state.get("elsewhere") else own_data.picker()
    st.session_state["server"] = own_data.server_files()


@pytest.fixture
def app(monkeypatch):
    monkeypatch.delenv("PIPELINE_SIM_DATA", raising=False)
    return AppTest.from_function(page, default_timeout=30).run()


def bring(app, files):
    app.file_uploader[0].set_value([(name, content, "application/octet-stream") for name, content in files.items()])
    assert not app.run().exception


def texts(app):
    return [example.text for file in app.session_state["files"] for example in file.examples]


def test_there_is_nothing_at_first(app):
    assert app.session_state["files"] == app.session_state["server"] == ()
    assert app.radio[0].options == ["Upload files", "Type the lines"]


def test_uploads_are_described_and_a_bad_one_costs_the_others_nothing(app):
    bring(app, {"![x](y).bin": CIFAR10_BYTES[:-1], "book.xlsx": b"PK\x03\x04"})
    assert plain("![x](y).bin") in app.caption[0].value
    assert "CIFAR-10, binary version. Records: 19." in app.caption[0].value
    assert "last record" in app.warning[0].value
    assert "book.xlsx" in app.error[0].value
    assert app.session_state["before"] == app.session_state["files"]


def test_files_are_parsed_once_outlast_the_control_and_can_be_removed(app):
    bring(app, {"a.csv": b"head\nrow\n"})
    app.number_input[0].set_value(1).run()
    files = app.session_state["files"]
    for elsewhere in (True, True, False):
        app.session_state["elsewhere"] = elsewhere
        assert app.run().session_state["files"] == files  # a DataFile equals only itself
    assert texts(app) == ["row"]
    assert app.button(key="own_remove").click().run().session_state["files"] == ()


def test_an_upload_after_a_page_switch_joins_the_earlier_ones(app):
    bring(app, {"a.txt": b"first"})
    for elsewhere in (True, True, False):
        app.session_state["elsewhere"] = elsewhere
        app.run()
    bring(app, {"b.txt": b"second"})
    assert texts(app) == ["first", "second"]
    app.button(key="own_remove").click().run()
    assert texts(app) == ["second"]


def test_another_viewer_sees_nothing(app):
    bring(app, {"a.txt": b"private"})
    assert AppTest.from_function(page).run().session_state["files"] == ()


def test_typed_lines(app):
    app.radio[0].set_value("type").run().text_area[0].set_value("一\n**two**").run()
    assert texts(app) == ["一", "**two**"]


def test_typed_lines_past_the_limit_are_refused_and_kept(app):
    app.radio[0].set_value("type").run().text_area[0].set_value("x" * 100_001).run()
    assert "The limit is 100,000" in app.error[0].value
    assert len(app.text_area[0].value) == 100_001


def test_tensorflows_reading_comes_first_and_the_repair_on_request(app):
    bring(app, {"mac.txt": b"a\rb\r"})
    assert texts(app) == ["a␍b"]
    app.toggle[0].set_value(True).run()
    assert texts(app) == ["a", "b"]


def test_a_missing_shape_is_asked_for(app):
    bring(app, {"a.tfrecord": tfrecord({"img_raw": [bytes(30)]})})
    assert "isn't a height" in app.text_input[0].set_value("five").run().error[0].value
    app.text_input[0].set_value("2, 5, 3").run()
    assert app.session_state["files"][0].examples[0].picture.shape == (2, 5, 3)


def test_an_unknown_file_is_asked_about_and_the_answers_go_with_it(app):
    bring(app, {"a.bin": bytes(range(61)) * 2})
    app.number_input(key="own_record_bytes").set_value(61)
    app.text_input(key="own_shape").set_value("4, 5, 3").run()
    app.selectbox(key="own_stored").set_value("CHW").run()
    assert app.session_state["files"][0].examples[1].picture[0, 0].tolist() == [1, 21, 41]
    bring(app, {"b.bin": bytes(200)})
    assert (app.session_state["files"], app.number_input(key="own_record_bytes").value) == ((), None)


def test_the_label_column_can_be_picked(app):
    bring(app, {"a.csv": b"room,label\n5,1\n6,1\n"})
    app.selectbox(key="own_label").set_value("room").run()
    assert app.session_state["files"][0].labels.tolist() == [5, 6]


def test_the_servers_folder(app, monkeypatch, tmp_path):
    (tmp_path / "data_batch_1.bin").write_bytes(CIFAR10_BYTES)
    monkeypatch.setenv("PIPELINE_SIM_DATA", str(tmp_path))
    app.run().radio[0].set_value("server").run()
    assert [file.name for file in app.session_state["files"]] == ["data_batch_1.bin"]
    assert app.session_state["files"] == app.session_state["server"]
