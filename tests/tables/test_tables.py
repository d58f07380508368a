import codecs
import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import SetupError
from autograder.tables import reading
from autograder.tables.reading import read_table

CLEAN = "Student,Grade\nstudent01,7\nétudiant02,NA\n"
CELLS = [["student01", "7"], ["étudiant02", "NA"]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def save_and_read(content, names=("student", "grade")):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, names)

    return save_and_read


def cells_of(table):
    return [row.cells for row in table.rows]


SAVED_FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Grades for the autumn term\n\n" + CLEAN,
    "padded title": "Grades,\n,\n" + CLEAN,
    "title with an open quote": '"Autumn\n' + CLEAN,
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "header case": CLEAN.replace("Student,Grade", " STUDENT ,grade"),
    "header again": CLEAN.replace("7\n", "7\nStudent,Grade\n"),
    "extra separators": CLEAN.replace("7\n", "7,,\n"),
    "all quoted": '"Student","Grade"\n"student01", "7"\n"étudiant02","NA"\n',
}


@pytest.mark.parametrize("names", [("student", "grade"), ()], ids=["names", "no names"])
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_reads_like_the_clean_one(read, form, names):
    table = read(SAVED_FORMS[form], names)
    assert (table.column("student"), table.column("grade")) == (0, 1)
    assert cells_of(table) == CELLS


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_writing_a_cell_changes_no_other_row_and_keeps_the_form(read, form):
    table = read(SAVED_FORMS[form])
    written = read(table.with_column(1, {table.rows[0].line: "9"}))
    changed = [new for old, new in zip(table.lines, written.lines, strict=True) if old != new]
    assert [line.replace("9", "7") for line in changed] == [
        table.lines[table.rows[0].line - 1].replace(", ", ",")
    ]
    assert (written.encoding, written.layout) == (table.encoding, table.layout)
    assert cells_of(written) == [["student01", "9"], CELLS[1]]


def test_a_title_that_looks_like_a_header_loses_to_known_names(read):
    assert cells_of(read("Student,Report\nTerm,Autumn\n" + CLEAN)) == CELLS


def test_rows_know_the_line_on_which_they_start(read):
    table = read('Title\n\nStudent,Grade\na,"two\nlines"\n\nb,1\n')
    assert table.rows == [(4, ["a", "two\nlines"]), (7, ["b", "1"])]
    assert table.where(table.rows[1]).endswith("table.csv, line 7 (a spreadsheet's row 6)")


def test_decimal_commas_do_not_hide_semicolons(read):
    assert cells_of(read("Student;Grade\na, b, c;7,5\n")) == [["a, b, c", "7,5"]]


def test_one_column_keeps_its_commas(read):
    table = read("sentence\nslow , long , dull\nfine , really\n", ["sentence"])
    assert cells_of(table) == [["slow , long , dull"], ["fine , really"]]


@pytest.mark.parametrize(
    "sentences",
    [
        ['"great" is too kind', "plain"],
        ['" opens here', "plain", 'closes here "'],
        ['"never closed', "plain"],
        ['"whole"', 'a 12" record'],
    ],
)
def test_quotes_in_a_tsv_without_quoting_are_text(read, sentences):
    table = read("sentence\tlabel\n" + "".join(f"{s}\t1\n" for s in sentences), ["sentence"])
    assert cells_of(table) == [[sentence, "1"] for sentence in sentences]


def test_quotes_in_a_spreadsheets_tsv_wrap_cells(read):
    table = read('sentence\tlabel\n"a ""great"" film"\t1\n"two\nlines"\t0\n', ["sentence"])
    assert cells_of(table) == [['a "great" film', "1"], ["two\nlines", "0"]]


cell_texts = st.text('ab é,;|"\n\r', max_size=6).map(lambda text: f"x{text}x")


@given(
    rows=st.lists(st.lists(cell_texts, min_size=3, max_size=3), min_size=1, max_size=4),
    separator=st.sampled_from(reading.SEPARATORS),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    column=st.integers(0, 2),
    value=cell_texts,
)
def test_what_the_csv_module_writes_is_read_and_rewritten(
    read, rows, separator, quoting, column, value
):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, quoting=quoting)
    writer.writerows([["Student", "Grade", "Note"], *rows])
    table = read(saved.getvalue())
    assert cells_of(table) == rows
    written = table.with_column(column, {table.rows[-1].line: value}).decode()
    rows[-1][column] = value
    assert list(csv.reader(io.StringIO(written, newline=""), delimiter=separator))[1:] == rows


def test_a_short_row_is_padded_when_read_and_when_written(read):
    table = read("Student,Note,Grade\na\n")
    assert cells_of(table) == [["a", "", ""]]
    assert table.with_column(2, {2: "7"}) == b"Student,Note,Grade\na,,7\n"


def test_a_value_that_the_files_encoding_lacks_is_refused(read):
    with pytest.raises(SetupError, match="CSV UTF-8"):
        read(SAVED_FORMS["windows-1252"]).with_column(1, {2: "优"})


def test_columns_are_found_by_any_name_that_fits(read):
    table = read("SIS_User-ID,Student,Grade,grade\n")
    assert table.find_column("email", "sis user id") == 0
    assert table.find_column("email") is None
    with pytest.raises(SetupError, match=r"no column named 'email'.*'Student'.* Add it\."):
        table.column("email", advice="Add it.")
    with pytest.raises(SetupError, match="more than one column 'grade'"):
        table.column("grade")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (codecs.BOM_UTF8, "is empty"),
        (b"PK\x03\x04\x14\x00\x00\x00", "not a text table"),
        ("Student,Grade\na,1\nb,7,5\n", "line 3 has 3 cells, but the header has 2"),
        ('Student,Grade\na,1\n"b,2\nc,3\n', "line 3: .*quotation mark"),
    ],
)
def test_a_broken_table_is_refused_with_the_cause(read, content, message):
    with pytest.raises(SetupError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"Cannot read .*absent\.csv"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("limit", ["MAX_MEGABYTES", "MAX_ROWS", "MAX_CELLS"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 0)
    with pytest.raises(SetupError, match="which is the limit"):
        read(CLEAN)


def test_a_cell_may_be_long_up_to_a_limit(read):
    longest = "x" * reading.MAX_CELL_CHARACTERS
    assert cells_of(read(f"Student,Grade\n{longest},1\n")) == [[longest, "1"]]
    with pytest.raises(SetupError, match=r"line 2: .*limit"):
        read(f"Student,Grade\n{longest}x,1\n")


def test_two_columns_that_could_be_meant_are_a_question_unless_they_agree(read):
    assert read("Student,Score,Grade\na,1,1\n").column("grade", "score") == 2
    with pytest.raises(SetupError, match=r"'Grade' and 'Score', and either could be meant. Say"):
        read("Student,Score,Grade\na,1,\n").column("grade", "score", advice="Say which.")


@given(
    name=st.text(st.characters(categories=["L", "S", "P"], exclude_characters='",;|'), min_size=1),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_is_never_taken_for_another_encoding(read, name, encoding):
    table = read(f"{name},Student,Grade\n1,{name},7\n".encode(encoding))
    assert cells_of(table) == [["1", name, "7"]]
    assert table.with_column(2, {}) == table.path.read_bytes()


@pytest.mark.parametrize("name", ["José", "Müller ß", "“Ñandú” – 5 €", "Øyvind Šž", "½°"])
def test_windows_1252_is_never_taken_for_another_encoding(read, name):
    assert cells_of(read(f"Student,Grade\n{name},7\n".encode("cp1252"))) == [[name, "7"]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_reads_like_the_csv_that_it_shows(read):
    rows = [
        ["Autumn term"],
        [],
        ["Student", "Grade", "Until"],
        ['a; "b", c', 7.0, datetime(2026, 3, 9)],
        [101, 0.1 + 0.2, datetime(2026, 3, 9, 17)],
        ["étudiant"],
    ]
    table = read(workbook(notes=[["Read me"]], grades=rows))
    assert table.rows == [
        (4, ['a; "b", c', "7", "2026-03-09"]),
        (5, ["101", "0.3", "2026-03-09 17:00:00"]),
        (6, ["étudiant", "", ""]),
    ]


def test_two_sheets_that_could_be_meant_are_a_question(read):
    rows = [["Student", "Grade"], ["a", 1]]
    with pytest.raises(SetupError, match="sheets 'old' and 'new'"):
        read(workbook(old=rows, new=rows))


def test_a_workbook_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CELLS", 3)
    with pytest.raises(SetupError, match="which is the limit"):
        read(workbook(grades=[["Student", "Grade"], ["a", 1]]))


def test_a_row_below_a_cell_of_two_lines_is_named_as_a_spreadsheet_counts_it(tmp_path):
    import pandas as pd

    frame = pd.DataFrame({"text": ["one\ntwo", "three"], "label": [0, 1]})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    tables = [read_table(tmp_path / name) for name in ("t.csv", "t.xlsx")]
    places = [table.place_of(table.rows[1]) for table in tables]
    assert places == ["line 4 (a spreadsheet's row 3)", "row 3"]
