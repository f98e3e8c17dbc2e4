import json
import re

import pytest

from pipeline_sim.ui import assets
from pipeline_sim.web.bundle import PLAYER, bundle

VIEWS = [path for path in sorted(PLAYER.rglob("*.js")) if "export function mount(" in path.read_text("utf-8")]


@pytest.mark.parametrize("view", VIEWS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_view_joins_into_a_plain_script(view):
    assert not re.search(r"^(import|export) ", bundle(str(view.relative_to(PLAYER))).script, re.MULTILINE)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ('import { one as two } from "./other.js";', "one as two"),
        ('import * as all from "./other.js";', "import * as"),
        ('import one from "./other.js";', "import one"),
        ('import "./other.js";', 'import "./other.js"'),
        ('import { one } from "a-package";', "a-package"),
        ('import { three } from "./other.js";', "three, which other.js doesn't export"),
        ('import { back } from "./cycle.js";', "cycle"),
        ('const other = import("./other.js");', "import("),
        ("const here = import.meta.url;", "import.meta"),
        ("export default function () {}", "export default"),
        ("export let count = 0;", "export let"),
        ("export { mount };", "export { mount }"),
        ("await ready();", "await"),
    ],
)
def test_syntax_that_it_cannot_join_is_refused_by_name(tmp_path, source, named):
    (tmp_path / "other.js").write_text("export const one = 1;\n")
    (tmp_path / "cycle.js").write_text('import { mount } from "./view.js";\nexport const back = 1;\n')
    (tmp_path / "view.js").write_text(f"{source}\nexport function mount() {{}}\n")
    with pytest.raises(SyntaxError, match=re.escape(named)):
        bundle(str(tmp_path / "view.js"))


def test_an_asset_travels_once_and_any_text_comes_back_whole():
    old, new = (f"data:image/png;base64,{letter * 300}" for letter in "ab")
    sent, known = set(), {}
    for pictures, travelling in ([old], [old]), ([new, old, new], [new]), ([old, new], []):
        changing = json.dumps({"pictures": pictures, "text": '\0 "data:image/ 图'})
        message = assets.packed("a script", changing, sent)
        assert re.findall(r"data:image/png;base64,\w+", message.decode()) == travelling
        assert (b"a script" in message) == (travelling == [old])
        assert assets.unpacked(message, known) == "a script" + changing
