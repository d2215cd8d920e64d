import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire.core.errors import InputError
from voirdire.files.sheets import headed, read_sheet

PLAIN = "Name,Mark,Note\nZoë,7.5,ok\nLi,,\n"
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        return read_sheet(tmp_path / "in.csv", headed("name", "mark"), "a name and a mark")

    return read


@pytest.mark.parametrize(
    ("text", "encoding", "changed"),
    [
        (PLAIN, "utf-8", "Li,2.25,"),
        (PLAIN.replace("\n", "\r\n"), "utf-8-sig", "Li,2.25,"),
        (PLAIN.replace("\n", "\r").rstrip(), "windows-1252", "Li,2.25,"),
        (PLAIN.replace(",", "\t"), "utf-16", "Li\t2.25\t"),
        (f"sep=;\n{GERMAN}", "utf-8", "Li;2,25;"),
        (f"Marks, week 1\n\n{GERMAN};;\n\n".replace("Name;", " NAME ;"), "utf-8", "Li;2,25;"),
        (PLAIN.replace("7.5", '"7,5"'), "utf-8", 'Li,"2,25",'),
    ],
)
def test_a_sheet_is_read_and_written_back_as_it_was_saved(read, tmp_path, text, encoding, changed):
    sheet = read(text, encoding)
    name, mark = sheet.column("name"), sheet.column("mark")
    assert [(r[name], sheet.number(r, mark)) for r in sheet.rows] == [("Zoë", 7.5), ("Li", None)]
    sheet.write(tmp_path / "out.csv", {sheet.rows[1]: {mark: 2.25}})
    expected = text.replace(f"Li{2 * sheet.delimiter}", changed)
    assert (tmp_path / "out.csv").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('Name,Mark\nA,1\nB,"1,234"\n', "line 3: '1,234' could mean 1.234 or 1234"),
        ("Name,Mark\nA,nan\n", "line 2: 'nan' under 'Mark' is not a number"),
        ("Name,Mark\nA,7,5\n", "line 2: it has 3 cells"),
        ('Name,Mark\n"A,1\nB,2\n', "line 2: a quotation mark is never closed"),
        ("Name,Mark,mark\nA,1,2\n", "line 1: 2 columns are headed 'mark'"),
        ("", "no header row with a name and a mark"),
        ("PK\x03\x04", "is a workbook"),
    ],
)
def test_ambiguity_names_the_line_and_the_cause(read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        sheet = read(text)
        for row in sheet.rows:
            sheet.number(row, sheet.column("mark"))


def test_a_bound_or_a_second_separator_settles_a_number(read):
    sheet = read("Name;Mark\nA;66.667\nB;1.000,50\nC;1,000.50\nD;7,5E+00\n")
    assert [sheet.number(row, 1, most=2000) for row in sheet.rows] == [66.667, 1000.5, 1000.5, 7.5]


@settings(max_examples=25)
@given(st.sampled_from(",;\t"), st.lists(st.text('aé,;\t"\r\n '), min_size=1, max_size=3))
def test_a_change_touches_no_other_cell_and_stays_text(read, tmp_path, delimiter, notes):
    text = io.StringIO()
    rows = [["Name", "Mark", "Note"], *(["x", "", note] for note in notes)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    sheet = read(text.getvalue())
    sheet.write(tmp_path / "out.csv", {row: {1: "=1"} for row in sheet.rows})
    again = read((tmp_path / "out.csv").read_bytes().decode())
    assert [row.cells for row in again.rows] == [("x", "'=1", note) for note in notes]
