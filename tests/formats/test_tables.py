import gzip
import json

import pandas as pd
import pytest

from pipeline_sim.formats.opening import open_uploads
from tests.formats.makers import label_names, notes, parquet, upload

NAMES = ["cat", "dog", "cat", "猫", "dog", "cat"]
TABLE = pd.DataFrame({"id": range(6), "text": ['a, "b"', "c;d", "e\nf", "g", "h", "i"], "Label": NAMES, "p": 0.5})
PLAIN = "id,label\n1,3\n2,7\n3,42\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE.to_csv().encode(),
        TABLE.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n").encode("utf-8-sig"),
        TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
        gzip.compress(TABLE.to_csv(index=False).encode()),
        TABLE.to_json(orient="records", lines=True).encode(),
        TABLE.to_json(orient="records").encode(),
        TABLE.to_json(orient="records", indent=2).encode("utf-16"),
        TABLE.to_json(orient="table").encode(),
        json.dumps([[f"{at}.jpg", name] for at, name in enumerate(NAMES)]).encode(),
        json.dumps({f"{at}.jpg": name for at, name in enumerate(NAMES)}, indent=1).encode(),
        TABLE.to_parquet(),
        TABLE.astype({"Label": "category"}).to_parquet(),
        "\n".join(NAMES).encode(),
        "".join(f"my photos/{at}.jpg {name}\n" for at, name in enumerate(NAMES)).encode(),
        "\n".join(["label", *NAMES]).encode(),
        "".join(f"{at}.jpg,{name}\n" for at, name in enumerate(NAMES)).encode(),
        ("file name,breed\n" + "".join(f"{at}.jpg,{name}\n" for at, name in enumerate(NAMES))).encode(),
    ],
    ids=[
        "CSV",
        "European",
        "TSV",
        "gzip",
        "JSON Lines",
        "JSON array",
        "indented JSON",
        "JSON with a schema",
        "JSON pairs",
        "JSON map",
        "Parquet",
        "categories",
        "lines",
        "paths",
        "headed",
        "headless",
        "breed",
    ],
)
def test_each_row_is_a_record_with_its_own_label(content):
    assert label_names(upload(content)) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "\n\n",
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("\n2", "\n,\n2"),
        "My labels,\n\n" + PLAIN,
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",7", ",7.0"),
        PLAIN.replace(",7", ",7.000000000000000000e+00"),
        PLAIN.replace(",7", ",７"),
        PLAIN.replace("\n", ",\n"),
        "# exported today\n# columns: id, label\n" + PLAIN,
        PLAIN.replace(",", " "),
        "name    label\nmy cat.jpg    3\nb.jpg   7\nc.jpg   42\n",
        'text\tlabel\n"Oh\t3\nno\t7\n"yes" it is\t42\n',
    ],
)
def test_however_a_table_was_saved(text):
    assert upload(text.encode()).labels.tolist() == [3, 7, 42]


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("Hello, class, and welcome.\nSit down.\nOpen your books, please.\n", 3),
        ("class\nroom\nlabel\ndesk\n", 4),
        ("x,y\n" + "1,2\n3,2\n" * 5, 10),
        ("id,target\n" + "".join(f"{at},{at % 2}.5\n" for at in range(9)), 9),
        ("source,target\n" + "".join(f"one {at},eins {at}\n" for at in range(9)), 9),
        ("".join(f"{at}\n" for at in range(9)), 9),
        ("same\n" * 9, 9),
        (json.dumps({"version": 1, "name": "a"}, indent=1), 4),
        ("".join(f"record {at} {at % 2}\n" for at in range(9)), 9),
    ],
    ids=["prose", "words", "points", "regression", "translation", "ids", "constant", "JSON", "two words"],
)
def test_what_is_no_label_is_not_taken_for_one(text, records):
    file = upload(text.encode())
    assert (file.labels, len(file.examples)) == (None, records)


def test_a_guess_is_called_one_and_can_be_corrected():
    content = ("id,room,animal\n" + "".join(f"{at},{at % 3},{name}\n" for at, name in enumerate(NAMES))).encode()
    assert "'animal', because it repeats. That is a guess." in notes(upload(content))
    assert upload(content).columns == ("id", "room", "animal")
    assert upload(content, label="room").labels.tolist() == [0, 1, 2] * 2
    assert upload(content, label="none").labels is None
    assert len(upload(content, label="none", skip_header_lines=0).examples) == 7


def test_mnist_as_csv_has_its_label_first():
    assert upload(b"".join(b"%d,0,%d,0\n" % (at % 2, at) for at in range(6))).labels.tolist() == [0, 1] * 3


def test_an_empty_or_shifted_cell_is_no_label_and_is_mentioned():
    file = upload(b"text,label\na,1\nb,\nc,d,2\n" + b"e,2\n" * 3)
    assert label_names(file) == ["1", "no label", "no label", "2", "2", "2"]
    assert "no label: 2, the first being record 1" in notes(file)


@pytest.mark.parametrize(
    ("cells", "said"),
    [("1 2 3 #DIV/0!", "but '#DIV/0!' isn't"), ("cat dog Cat", "'Cat' and 'cat' count as two"), ("1.5 2", "No column")],
)
def test_doubtful_labels_are_mentioned(cells, said):
    assert said in notes(upload(("id,label\n" + "".join(f"1,{cell}\n" for cell in cells.split())).encode()))


@pytest.mark.parametrize("last", ["Total,52", '"Grand total",52', "SUM:,52", "合计,52", "Total,52\n,"])
def test_a_total_row_is_kept_and_mentioned(last):
    file = upload(f"{PLAIN}{last}\n".encode())
    assert file.labels.tolist() == [3, 7, 42, 52]
    assert "The last row looks like a total" in notes(file)


@pytest.mark.parametrize("rows", ["a,1\ntotal recall,2", "total,1\nb,2", "sum,1\nmean,2\nsum,1", "a,1\nsummer,2"])
def test_other_rows_are_not_called_totals(rows):
    assert "looks like a total" not in notes(upload(f"name,label\n{rows}\n".encode()))


def test_a_name_has_one_number_in_every_file():
    tables = [
        ("a.csv", b"id,label\n1,dog\n2,\n"),
        ("b.parquet", parquet(label=["dog", "cat"])),
        ("c.csv", PLAIN.encode()),
    ]
    files = open_uploads(tables).files
    assert [[example.label for example in file.examples] for file in files] == [[44, None], [44, 43], [3, 7, 42]]
    assert label_names(files[1]) == ["dog", "cat"]


@pytest.mark.parametrize("spoil", ["```json\n{}\n```", "// mine\n{}", "{},"])
def test_json_that_cannot_be_read_as_rows_says_so(spoil):
    assert "looks like JSON" in notes(upload(spoil.format(TABLE.to_json(orient="records", indent=1)).encode()))
