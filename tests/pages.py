"""Running a page without a browser."""

import json

from streamlit.testing.v1 import AppTest

from pipeline_sim.ui.assets import unpacked
from pipeline_sim.ui.server.uploads import Upload
from tests.support import ROOT

_ASSETS = {}  # as a browser keeps them


def open_page(name, uploads=(), /, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60).switch_page(f"pages/{name}.py")
    app.session_state["own_uploads"] = tuple(Upload(file, content, file) for file, content in uploads)
    app.query_params.update(query)
    app.run()
    assert not app.exception
    views(app)
    return app


def run_script(source):
    app = AppTest.from_string(source, default_timeout=60).run()
    assert not app.exception
    return app


def views(app):
    """Return the data of each view but Share."""
    parcels = [json.loads(unpacked(component.proto.bytes, _ASSETS)) for component in app.get("bidi_component")]
    return [parcel["data"] for parcel in parcels if parcel["data"]["id"] != "share"]
