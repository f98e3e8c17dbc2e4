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
    assert "No fault shows in this run" in said(app)
    assert app.query_params == {}


@pytest.mark.parametrize("name", SYMPTOMS)
def test_a_symptom_in_a_link(name):
    assert str(SYMPTOMS[name].title) in said(open_page("check", symptom=name))


def test_an_empty_page_offers_the_symptoms():
    app = open_page("check")
    app.button("symptom-too_good").click().run()
    assert "The split comes after a shuffle" in said(app)


def test_a_size_that_is_asked_for_brings_its_findings():
    app = paste("loader = DataLoader(train_set, batch_size=32, shuffle=True)")
    assert "How many records do you have" in said(app)
    app.text_input[0].set_value("33").run()
    assert "holds a single record" in said(app)


def test_an_old_link_to_the_home_page_still_lists_its_symptoms_causes():
    assert "The queue runners never start" in said(open_page("pipeline", symptom="hang"))


def test_a_paste_past_the_limit_is_refused_and_kept():
    app = paste("x" * (MAX_PASTE + 1))
    assert "The limit is 500,000" in said(app)
    assert len(app.text_area[0].value) == MAX_PASTE + 1


def test_a_pasted_log_gets_the_audit():
    assert "more than once" in said(paste("id,epoch\n" + "".join(f"{n // 2},0\n" for n in range(12))))


def test_an_unrelated_error():
    assert "not an input-pipeline error that I know" in said(paste("KeyError: 'label'"))
