import json

import pytest

from tests.support import only_like, recorded


@pytest.mark.parametrize("case", recorded("tf_queues") + recorded("tf_faults"), ids=lambda case: case["name"])
def test_run_matches_tensorflow(case, cli, tmp_path):
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps(case["scenario"]))
    result = cli("run", path, "--json")
    assert result.status == 0
    assert only_like(json.loads(result.out), case["expect"]) == case["expect"]
