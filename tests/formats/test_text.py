import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.formats.opening import open_typed
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.text_lines import open_text
from tests.formats.makers import label_names, notes, upload

LINES = ["名字,1", "飞机,0", "=1+1 <b>", "卡车,9"]


def texts(file):
    return [example.text for example in file.examples]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
def test_the_authors_lines_can_be_had_in_any_encoding_with_any_line_end(encoding, end):
    file = upload("".join(line + end for line in LINES).encode(encoding))
    assert texts(file.repaired or file) == LINES
    assert bool(file.notes) == (encoding != "utf-8" or end not in ("\n", "\r\n"))


def test_utf16_is_cut_as_tensorflow_cuts_it_and_still_reads_well():
    file = upload("\ufeffab\n向上走\n".encode("utf-16-le"))  # 上 is 0A 4E
    assert [example.raw[:3] for example in file.examples] == [b"\xff\xfea", b"\0\x11\x54", b"\x4e\x70\x8d", b"\0"]
    assert texts(file) == ["ab", "向上", "走", "␀"]
    assert "UTF-16" in notes(file)


def test_lone_crs_make_one_record():
    file = upload(b"x\ry\rz\r")
    assert texts(file) == ["x␍y␍z"]
    assert "lone CR (shown as ␍) at byte 1" in notes(file)


def test_a_byte_order_mark_stays_in_the_record_unless_the_header_is_skipped():
    content = "1\n2\n".encode("utf-8-sig")
    assert upload(content).examples[0].raw == b"\xef\xbb\xbf1"
    assert "byte order mark" in notes(upload(content))
    assert notes(upload(content, skip_header_lines=1)) == ""


@pytest.mark.parametrize("lines", [30_000, 300_000])
def test_an_encoding_that_shows_too_late_to_be_guessed_is_mentioned_and_can_be_chosen(lines):
    content = ("plain\n" * lines + "飞机").encode("gbk")
    assert "UTF-8" in notes(upload(content))
    assert "encoding" in upload(content).options
    assert upload(content, encoding="gb18030").examples[-1].text == "飞机"


@pytest.mark.parametrize(
    ("encoding", "name", "words"),
    [
        ("gbk", "GBK", "飞机 卡车 猫"),
        ("shift_jis", "Shift-JIS", "飛行機 トラック 猫"),
        ("big5", "Big5", "飛機 卡車 貓 狗"),
        ("euc_kr", "EUC-KR", "비행기 트럭 고양이"),
        ("cp1252", "Windows-1252", "café thé crème"),
        ("cp1252", "Windows-1252", "Müller Größe niño"),
    ],
)
def test_a_few_words_in_a_long_table_tell_the_encoding(encoding, name, words):
    labels = words.split() * 300
    file = upload("".join(f"img_{at}.jpg,{label}\n" for at, label in enumerate(labels)).encode(encoding))
    assert (str(file.detected), label_names(file)) == (f"Text in {name}", labels)


@pytest.mark.parametrize("shift", range(3))
def test_a_sample_that_ends_inside_a_character_is_still_utf8(shift):
    assert upload(("a" * shift + "飞机和卡车" * 10_000).encode()).notes == ()


def test_a_wrong_guess_can_be_corrected_and_a_bad_byte_is_placed():
    content = "飞机和卡车\n".encode() + b"\xff\n"
    assert "guess" in notes(upload(content))
    file = upload(content, encoding="utf-8")
    assert texts(file) == ["飞机和卡车", "\ufffd"]
    assert "Byte 16 isn't valid UTF-8" in notes(file)


def test_text_of_a_cifar_records_size_is_text():
    assert upload(b"\t" + b"a" * 3071 + b"\n", "a.txt").reader == "text"


def test_typed_lines_keep_their_numbers():
    (file,) = open_typed("head\n\nb", Options(skip_header_lines=1)).files
    assert [(example.position, example.text) for example in file.examples] == [(2, ""), (3, "b")]
    assert "the first at line 2" in notes(file)


@given(st.lists(st.sampled_from([b"\n", b"\r", b"\0", b"\xff\xfe", b"a", b"\xe4"])).map(b"".join), st.integers(0, 3))
def test_any_bytes_split_at_line_feeds_and_show_on_one_line(content, skip):
    lines = [line.removesuffix(b"\r") for line in content.split(b"\n")]
    file = open_text("a", memoryview(content), skip)
    assert [example.raw for example in file.examples] == (lines if lines[-1] else lines[:-1])[skip:]
    assert not set("\r\n\0") & set("".join(texts(file)))
