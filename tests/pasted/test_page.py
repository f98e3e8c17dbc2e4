import pytest

from pipeline_sim.core.mistakes import SYMPTOMS
from pipeline_sim.pasted.examples import EXAMPLES
from pipeline_sim.pasted.sorting import MAX_PASTE
from tests.pages import open_page, views


def said(app):
    return " ".join(each.value for kind in (app.markdown, app.error, app.info, app.success) for each in kind)


def paste(text):
    app = open_page("check")
    app.text_area[0].set_value(text).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("name", ["torch", "tf_data", "queues"])
def test_an_example_runs_and_its_fix_mends_it(name):
    app = open_page("check", example=name)
    [run] = views(app)
    assert run["code"]["text"] == EXAMPLES[name][1].rstrip()
    app.button("fix-0").click().run()
    assert "shows no mistake for certain" in said(app)
    assert any("pipeline-sim record" in each.value for each in app.code) == (name != "queues")
    assert not app.success
    assert app.query_params == {}


@pytest.mark.parametrize("name", SYMPTOMS)
def test_a_symptom_in_a_link(name):
    assert str(SYMPTOMS[name].title) in said(open_page("check", symptom=name))


def test_an_empty_page_leads_to_the_questions():
    assert [link.proto.page for link in open_page("check").get("page_link")] == ["questions"]


def test_a_size_with_a_comma_is_asked_about_but_opens_from_a_link():
    app = paste("loader = DataLoader(train_set, batch_size=32, shuffle=True)")
    app.text_input[0].set_value("1,281").run()
    assert "one number, or one for each file" in app.warning[0].value
    app.text_input[0].set_value("1281").run()
    assert "the records from 1,281" in views(app)[0]["remarks"][0]
    app = open_page("check", example="torch", files="500,500")
    assert (app.text_input[0].value, list(app.warning)) == ("500, 500", [])


def test_each_loader_can_be_put_on_the_stage():
    app = paste("train = DataLoader(range(8), 4, shuffle=True)\nval = DataLoader(range(6), 3)")
    app.radio[0].set_value(1).run()
    [run] = views(app)
    assert run["code"]["lines"]["loader"] == [1, 1]


def test_an_old_link_to_the_home_page_still_lists_its_symptoms_causes():
    assert "The queue runners never start" in str(views(open_page("pipeline", symptom="hang"))[0]["symptom"])


@pytest.mark.parametrize("start", ["x", "id\n"])
def test_a_paste_past_the_limit_is_refused_and_kept(start):
    app = paste((start + "1\n" * MAX_PASTE)[: MAX_PASTE + 1])
    assert "The limit is 500,000" in said(app)
    assert len(app.text_area[0].value) == MAX_PASTE + 1


def test_a_pasted_log_gets_the_audit():
    assert "more than once" in said(paste("id,epoch\n" + "".join(f"{n // 2},0\n" for n in range(12))))


def test_an_unrelated_error():
    assert "not an input-pipeline error that I know" in said(paste("KeyError: 'label'"))
