import gzip
import os

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.readers import (
    Settings,
    csv_text,
    guard_value,
    is_plainly_text,
    parse_table,
    read_cursor,
    read_file,
    read_trials,
    sources,
)
from tests.support.exchange import CURSOR, CURSOR_ROWS, FIXATIONS, SHEET, rows, workbook, write

HEADER, *LINES = CURSOR.splitlines(keepends=True)
SEMICOLONS = CURSOR.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CURSOR,
    "tabs": CURSOR.replace(",", "\t"),
    "semicolons and decimal commas": SEMICOLONS,
    "points that group digits": SEMICOLONS.replace("1200", "1.200").replace("1500", "1.500"),
    "commas that group digits": CURSOR.replace("1200.5", '"1,200.5"').replace("1500", '"1,500"'),
    "spaces that group digits": SEMICOLONS.replace("1200", "1\u00a0200").replace("-3", "−3"),
    "windows": "\ufeff" + CURSOR.replace("\n", "\r\n"),
    "old mac": CURSOR.replace("\n", "\r"),
    "title rows": 'sep=,\nResults, "final\n,,,,\n\n' + CURSOR,
    "other case": CURSOR.replace(HEADER, "Trial ID,T_MS,X,Y,Event\n").replace("click", "Click"),
    "empty rows": HEADER + "\n" + ",,,,\n".join(LINES) + "  \n\n",
    "spaces after commas": CURSOR.replace(",", ", ").replace("click", '"click"'),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CURSOR.splitlines()),
    "ragged ends": HEADER + LINES[0].replace(",mousemove", "") + LINES[1].replace("\n", ",,\n") + LINES[2].strip(),
    "two files joined": HEADER + LINES[0] + "\ufeff" + HEADER + LINES[1] + LINES[2],
    "gzip": gzip.compress(CURSOR.encode()),
    "xlsx": workbook([["Notes", "none"]], SHEET),
}


@pytest.fixture(params=[sources.PIECE_BYTES, 7], ids=["whole", "in pieces"])
def pieces(request, monkeypatch):
    """A large file is read in pieces, which may end anywhere."""
    monkeypatch.setattr(sources, "PIECE_BYTES", request.param)


@pytest.mark.usefixtures("pieces")
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(way, tmp_path):
    assert rows(read_cursor(write(tmp_path, "cursor.csv", SAVED_AS[way]))) == CURSOR_ROWS


REFUSED = {
    "a word": (CURSOR.replace("1200.5", "far"), r"cursor.csv, line 3: x 'far' is not a number"),
    "below a title and a gap": ("Title\n" + HEADER + "\na,,1,2,\n", r"line 4: t_ms is empty"),
    "below a cell of two lines": (HEADER + '"a\nb",0,1,2,\nc,soon,1,2,\n', r"line 4: t_ms 'soon' is not a number"),
    "below Windows lines": (CURSOR.replace("1500", "far").replace("\n", "\r\n"), r"line 4: y 'far'"),
    "no id": (CURSOR.replace("NA", ""), r"line 4: trial_id is empty"),
    "a shortened time": (CURSOR.replace("16.25", "1.67119E+12"), r"line 3: t_ms '1.67119E\+12' was shortened by a"),
    "a shortened id": (CURSOR.replace("NA", "2.02401E+13"), r"line 4: trial_id '2.02401E\+13' was shortened by a"),
    "infinity": (CURSOR.replace("1200.5", "inf"), r"line 3: x 'inf' is too large"),
    "doubtful mark": ("trial_id;t_ms;x;y\na;1.500;2;3\n", r"line 2: t_ms '1.500' could hold a decimal mark or grouped"),
    "doubtful among tabs": ("trial_id\tt_ms\tx\ty\na\t980\t2\t3\na\t1.250\t2\t3\n", r"line 3: t_ms '1.250' could hold"),
    "a row of totals": (CURSOR + "Total,16.25,1211,1517,\n", r"line 5: this looks like a row of totals"),
    "evtrack in seconds": (
        "timestamp,xpos,ypos,event\n1700000000.5,1,2,click\n",
        r"line 2: .* not a time in Unix milli",
    ),
    "two marks": ("trial_id;t_ms;x;y\na;0,5;2;3\na;1,5;2;3\na;2.5;2;3\n", r"line 4: t_ms '2.5' does not fit"),
    "unquoted decimal comma": (CURSOR.replace("10.5", "10,5"), r"line 2: 6 cells, but the header has 5"),
    "open quotation": (CURSOR.replace("click", '"click'), r"line 3: a quotation mark is not closed"),
    "another encoding": (CURSOR.replace("NA", "né").encode("latin-1"), r"line 4: this is not UTF-8"),
    "a column twice": ("trial_id,t_ms,x,y,x\na,0,1,2,3\n", r"two different columns named 'x'"),
    "a missing column": ("trial_id,t_ms,x\na,0,1\n", r"lacks y. Its columns are: trial_id, t_ms, x"),
    "fixations": (FIXATIONS, r"like fixations"),
    "nothing": ("", r"cursor.csv is empty"),
    "cut-off gzip": (gzip.compress(CURSOR.encode())[:-9], r"damaged gzip"),
    "two sheets": (workbook(SHEET, SHEET), r"on several sheets"),
}


@pytest.mark.usefixtures("pieces")
@pytest.mark.parametrize("fault", REFUSED)
def test_a_fault_is_named_with_its_file_and_line(fault, tmp_path):
    content, message = REFUSED[fault]
    with pytest.raises(InputError, match=message):
        read_cursor(write(tmp_path, "cursor.csv", content))


def test_a_pipe_is_refused_since_a_file_is_read_twice(tmp_path):
    os.mkfifo(tmp_path / "pipe")

    with pytest.raises(InputError, match="a folder or a pipe"):
        read_cursor(tmp_path / "pipe")


def test_the_library_gives_plain_text_and_an_import_names_the_events_that_it_ignores(tmp_path):
    path = write(tmp_path, "cursor.csv", CURSOR.replace("click", "clik"))

    assert read_cursor(path).dtypes.tolist() == ["str", float, float, float, "str"]
    assert read_file(path, "cursor", Settings()).notes == ["These events are kept but not analysed: clik."]


def test_empty_lines_under_a_wide_header_take_no_memory(tmp_path):
    text = HEADER.strip() + "".join(f",c{number}" for number in range(4000)) + "\n" * 100_000
    pool = pa.default_memory_pool()
    before = pool.total_bytes_allocated()

    assert read_cursor(write(tmp_path, "cursor.csv", text)).empty
    assert pool.total_bytes_allocated() - before < 2**26


def test_each_trial_column_gets_the_kind_of_its_values(tmp_path):
    text = (
        "trial_id;participant_id;n;score;ok;code;word;query_id\n1;007;4;1,5;TRUE;007;none;12\n2;NA;5;NA;false;8;NA;13\n"
    )

    assert rows(read_trials(write(tmp_path, "trials.csv", text))) == [
        ["1", "007", 4, 1.5, True, "007", "none", "12"],
        ["2", "NA", 5, None, False, "8", None, "13"],
    ]


def test_a_trial_listed_twice_must_agree_with_itself(tmp_path):
    text = "trial_id,participant_id,n\na,p,1\na,p,1\n"

    assert len(read_trials(write(tmp_path, "trials.csv", text))) == 1
    with pytest.raises(InputError, match="line 4: trial_id 'a' is listed twice"):
        read_trials(write(tmp_path, "trials.csv", text + "a,p,2\n"))


def test_text_runs_no_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "a;@b", None], "x": [-2.5, 1671197300605.0, None], "n": [-1, 2, 3]})

    assert csv_text(table) == "'=name,x,n\n'=1+1,-2.5,-1\n\"a;@b\",1671197300605,2\n,,3\n"


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(("text", "cell"), [("=a", "'=a"), ('a"b', '"a""b"'), ("a;b", '"a;b"')])
def test_categories_and_python_values_are_written_like_any_others(text, cell, repeats):
    values = {"count": [2**70, None, -1], "none": [None] * 3, "mixed": [1, True, 1.5]}
    table = pd.DataFrame(values, dtype=object).assign(name=pd.Categorical([text, None, "z"]))

    lines = f"1180591620717411303424,,1,{cell}\n,,true,\n-1,,1.5,z\n"
    assert csv_text(pd.concat([table] * repeats), header=False) == lines * repeats


@given(st.lists(st.text("a\r\n", max_size=4).map(str.encode), max_size=8))
@settings(derandomize=True, deadline=None, max_examples=200)
def test_blocks_are_whole_lines_wherever_the_pieces_end(pieces):
    blocks = sources.Source("t.csv", lambda: iter(pieces)).blocks()

    assert [line for block in blocks for line in block.splitlines(True)] == b"".join(pieces).splitlines(True)


TEXTS = st.text("'=+-@ \t\r\n\",;.01e5NAé表", min_size=1) | st.sampled_from(["NA", "true", "nan", "-", "1e3", "#N/A"])


@given(st.lists(TEXTS, min_size=1, max_size=4), st.floats(-1e20, 1e20))
@settings(derandomize=True, deadline=None, max_examples=80)
def test_any_text_and_number_read_back_as_written(texts, number):
    among_text = any(map(is_plainly_text, texts))
    written = pd.DataFrame({"n": number, "any": [guard_value(text, among_text=among_text) for text in texts]})

    table = parse_table(csv_text(written.assign(text=texts), guarded=["any"]).encode(), "t.csv", [("n", "any")])

    assert not any(cell[0] in "=+-@\t\r" for name in ("any", "text") for cell in table.column(name).to_pylist())
    assert table.values("any").tolist() == texts
    assert table.text("text", exact=True).tolist() == texts
    assert table.numbers("n")[0] == number


@pytest.mark.parametrize("repeats", [1, 100])
def test_whole_numbers_are_written_without_a_point_and_a_negative_zero_keeps_its_sign(repeats):
    table = pd.DataFrame({"whole": [7.0, None, -999_999_999.0], "zeros": [-0.0, 0.0, 1.0], "mixed": [-0.5, 1.0, 2.0]})

    assert csv_text(pd.concat([table] * repeats), header=False) == "7,-0,-0.5\n,0,1\n-999999999,1,2\n" * repeats
