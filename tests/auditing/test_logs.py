import json

import numpy as np
import pytest

from pipeline_sim.auditing.files import report_on
from pipeline_sim.auditing.logs import numbering
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings import mixing
from tests.support import recorded

CASES = {case["name"]: case for case in recorded("logs")}
PLAIN = "epoch,batch,id\n0,0,2\n0,0,10\n0,1,10\n1,0,2\n1,0,10\n1,1,10\n"


@pytest.fixture
def audit(cli, tmp_path):
    def run(*logs, flags=("--json",)):
        paths = [tmp_path / f"{number}.csv" for number in range(len(logs))]
        for path, log in zip(paths, logs, strict=True):
            path.write_bytes(log if isinstance(log, bytes) else log.encode())
        return cli("audit", *paths, *flags)

    return run


def report(log):
    return report_on([("log", log.encode())])


@pytest.mark.parametrize("name", CASES)
def test_recorded_logs(audit, name):
    case = CASES[name]
    got = json.loads(audit(case["log"], flags=["--json", f"--records={case['records']}"]).out)
    for key, expected in case["expect"].items():
        assert got[key] in (expected["one_of"] if isinstance(expected, dict) else [expected])
    assert "<svg" in report(case["log"])._repr_html_()


@pytest.mark.parametrize(
    ("name", "preset", "status"),
    [
        ("every worker reads everything", "unsplit", 1),
        ("no set_epoch", "no_set_epoch", 1),
        ("uneven ranks", "uneven", 1),
        ("split after a shuffle", "leak", 1),
        ("sorted by class, small buffer", "small_buffer", 1),
    ],
)
def test_each_finding_links_to_its_mistake_and_only_faults_fail(audit, name, preset, status):
    log, records = CASES[name]["log"], f"--records={CASES[name]['records']}"
    result = audit(log, flags=["--strict", records])
    assert (result.status, f"preset={preset}\n" in result.out) == (status, True)
    assert audit(log, flags=[records]).status == 0


@pytest.mark.parametrize("name", ["padding on four ranks", "drop_last"])
def test_what_sound_loaders_do_too_is_told_but_is_no_fault(audit, name):
    got = audit(CASES[name]["log"], flags=["--strict", "--json", f"--records={CASES[name]['records']}"])
    assert (got.status, [each["slight"] for each in json.loads(got.out)["findings"]]) == (0, [True])


def test_drawing_with_replacement_is_well_mixed_and_gets_its_own_cause():
    drawn = np.random.default_rng(0).integers(3000, size=3000)
    log = "batch,id,label\n" + "".join(f"{at // 16},{row},{row // 300}\n" for at, row in enumerate(drawn))
    found = report_on([("log", log.encode())], 3000)
    assert found.grade == "well"
    assert [[cause.name for cause in causes] for _, causes in found.findings] == [["with_replacement"]] * 2


def test_two_logs_of_one_rank_are_refused_unless_they_hold_other_epochs(audit):
    first, second = (f"rank,epoch,id\n0,{epoch},1\n0,{epoch},2\n" for epoch in range(2))
    assert (audit(first, second).status, audit(first, first).status) == (0, 2)
    assert "rank 0" in audit(first, first).err


def test_a_log_that_takes_too_much_memory_is_refused_before_it_is_read():
    with pytest.raises(InputError, match="at most"):
        report_on([("log", b"no header\n" * 5000)], memory=100_000)


def test_random_names_give_no_order_on_disk(monkeypatch):
    monkeypatch.setattr(numbering, "MOST_STEMS", 3)
    found = report("id\n" + "\n".join("abcdefgb"))
    assert (found.table.on_disk, found.duplicates) == (False, 1)


def test_a_released_log_of_contents_is_judged_by_them():
    def log(number):
        orders = (np.random.default_rng(epoch).permutation(200) for epoch in range(2))
        rows = (
            f"{e},0,train,{at // 10},content:{number(e, n):x},{n // 50}\n"
            for e, o in enumerate(orders)
            for at, n in enumerate(o)
        )
        return report("epoch,rank,split,batch,id,label\n" + "".join(rows))

    assert log(lambda epoch, record: record).verdict == "sound"
    assert log(lambda epoch, record: record + 200 * epoch).verdict == "unknown"  # as after augmentation


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ";").replace("\n", "\r\n").upper().encode("utf-8-sig"),
        "My log,,\n\n" + PLAIN + ",,\n\n",
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", " "),
        PLAIN.replace("\n0,0,10", "\n０,0,１０"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace("10\n", "10.0\n"),
        PLAIN.replace("\n1,", "\nepoch,batch,id\n1,", 1),
        PLAIN.replace("10\n", "图10.png\n").replace("2\n", "图2.png\n").encode("gbk"),
    ],
)
def test_logs_as_spreadsheets_save_them(audit, saved):
    assert audit(saved).out == audit(PLAIN).out
    assert json.loads(audit(saved).out)["duplicates"] == 1


@pytest.mark.parametrize(
    ("log", "named"),
    [
        ("", "column id is missing"),
        ("batch,index\n0,1\n", "batch, index"),
        ("id\n", "no rows"),
        ("id,ID\n1,2\n", "more than one column called id"),
        ("batch,id\n0,1\n0,\n", "id is empty in row 2"),
        ("epoch,id\n0,1\n,2\n", "epoch is empty in row 2"),
        ("batch,id\n0,1\n0,2,3\n", "don't fit its header"),
        ("epoch,id\n0,1\n#N/A,2\n", "epoch has values of different kinds"),
        ("id\n1.23457E+15\n", "rounded"),
        ("split,id\na,1\nb,2\n", "trained on"),
        ("id\n1\n2\n3\n4\n", "records is 3"),
        (bytes(range(256)), "column id is missing"),
    ],
)
def test_a_bad_log_is_refused_by_name(audit, log, named):
    result = audit(log, flags=["--records=3"])
    assert (result.status, result.out) == (2, "")
    assert named in result.err


def test_an_order_that_freezes_after_the_first_epoch_has_a_cause():
    [(finding, [cause])] = report("epoch,id\n0,0\n0,1\n1,1\n1,0\n2,1\n2,0\n").findings
    assert (finding.kind, cause.name) == ("frozen_later", "cache_after_shuffle")


def test_names_sort_by_their_numbers():
    assert report("id\nimg10\nimg2\nimg1\n").table.record.tolist() == [2, 1, 0]


def test_logs_of_several_ranks_join(audit):
    got = json.loads(audit("batch,id\n0,0\n1,1\n", "batch,id\n7,1\n").out)
    assert (got["duplicates"], got["uneven_ranks"], got["missing"]) == (1, True, None)


def test_a_record_in_validation_and_test_is_leaked_but_not_trained_on():
    found = report("split,id\nTrain,0\nval,1\ntest,1\n")
    assert (found.leaked, [finding.kind for finding, _ in found.findings]) == (1, ["shared_held_out"])


def test_a_label_stays_text():
    html = report(
        "batch,id,label\n" + "".join(f"{n // 8},{n},{'<b>' if n > 99 else 'a'}\n" for n in range(160))
    )._repr_html_()
    assert "class &lt;b&gt; in the first 12 of 20 batches" in html


@pytest.mark.parametrize("name", ["a full shuffle, with a rare class", "sorted by class, small buffer"])
def test_a_sample_of_the_batches_gets_the_same_grade(monkeypatch, name):
    whole = report(CASES[name]["log"])
    monkeypatch.setattr(mixing, "MOST_COUNTED", len(next(whole.table.passes(0))) // 2)
    assert report(CASES[name]["log"]).grade == whole.grade
