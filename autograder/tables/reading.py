"""The one reader of tables that people save: a corpus, a gradebook, marks, extensions."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from autograder.errors import SetupError
from autograder.tables import workbooks

MAX_MEGABYTES = 100
MAX_ROWS = 1_000_000
MAX_CELLS = 10_000_000
MAX_CELL_CHARACTERS = 2_000_000
SEPARATORS = "\t,;|"
LINES_SEARCHED_FOR_HEADER = 100
CHARACTERS_SEARCHED_PER_LINE = 50_000
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

QUOTED_CELL = r'"(?:[^"]++|"")*+"'

csv.field_size_limit(MAX_CELL_CHARACTERS)


class Row(NamedTuple):
    """The line on which a row starts, from 1, and one trimmed cell for each column."""

    line: int
    cells: list[str]


class Dialect(NamedTuple):
    separator: str
    quoted: bool
    header_line: int

    @property
    def options(self) -> dict[str, Any]:
        """For `csv.reader` and `csv.writer`."""
        quotes = {} if self.quoted else {"quoting": csv.QUOTE_NONE, "quotechar": None}
        return {"delimiter": self.separator, "skipinitialspace": True, **quotes}


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row] = field(repr=False)
    layout: Dialect
    lines: list[str] = field(repr=False)
    encoding: str

    def has(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.header)

    def find_column(self, *names: str, advice: str = "") -> int | None:
        """The index of the column with one of `names`, whatever its case and spacing.

        Two such columns are a question, unless they hold the same cells.
        """
        keys = [name_key(title) for title in self.header]
        wanted = dict.fromkeys(map(name_key, names))
        found = [index for name in wanted for index, key in enumerate(keys) if key == name]
        for other in found[1:]:
            if not self.rows or any(row.cells[found[0]] != row.cells[other] for row in self.rows):
                raise self.which_of(found[0], other, advice)
        return found[0] if found else None

    def which_of(self, first: int, second: int, advice: str = "") -> SetupError:
        one, other = self.header[first], self.header[second]
        if name_key(one) == name_key(other):
            return SetupError(f"{self.path} has more than one column {other!r}. Keep one.")
        return SetupError(
            f"{self.path} has the columns {one!r} and {other!r}, and either could be meant. "
            + (advice or "Keep one, and delete or rename the other.")
        )

    def column(self, *names: str, advice: str = "") -> int:
        """Like `find_column`, for a column that must be there."""
        index = self.find_column(*names, advice=advice)
        if index is None:
            found = ", ".join(repr(title[:40]) for title in self.header[:20])
            raise SetupError(
                f"{self.path} has no column named {' or '.join(map(repr, names))}. Its header "
                f"(line {self.layout.header_line}) has {found}. {advice}".rstrip()
            )
        return index

    def where(self, row: Row) -> str:
        return f"{self.path}, {self.place_of(row)}"

    def place_of(self, row: Row) -> str:
        """A cell with a line break makes a spreadsheet's rows fewer than the file's lines."""
        separator, quoted, _ = self.layout
        above = csv.reader(self.lines[: row.line - 1], delimiter=separator, skipinitialspace=True)
        if not quoted or (number := sum(1 for _ in above) + 1) == row.line:
            return f"line {row.line}"
        is_workbook = self.path.suffix.lower() == ".xlsx"
        return f"row {number}" if is_workbook else f"line {row.line} (a spreadsheet's row {number})"

    def with_column(self, column: int, values_by_line: Mapping[int, str]) -> bytes:
        """The file with new cells in one column, keyed by `Row.line`. No other row changes."""
        lines = list(self.lines)
        for number in sorted(values_by_line, reverse=True):
            rest = (lines[index] for index in range(number - 1, len(lines)))
            cells = next(reader := csv.reader(rest, **self.layout.options))
            last = lines[number + reader.line_num - 2]
            cells += [""] * (column + 1 - len(cells))
            cells[column] = values_by_line[number]
            is_quoted = (
                self.layout.quoted
                and lines[number - 1].startswith('"')
                and last.rstrip()[-1] == '"'
            )
            quoting: dict[str, Any] = {"quoting": csv.QUOTE_ALL} if is_quoted else {}
            csv.writer(row := io.StringIO(), **self.layout.options, **quoting).writerow(cells)
            ending = last[len(last.rstrip("\r\n")) :]
            lines[number - 1 : number - 1 + reader.line_num] = [row.getvalue()[:-2] + ending]
        return self._encoded("".join(lines))

    def part(
        self,
        column: int,
        values_by_line: Mapping[int, str],
        without_columns: Collection[int],
        without_lines: Collection[int],
    ) -> bytes:
        """As `with_column`, for some of the table."""
        writer = csv.writer(text := io.StringIO(), **self.layout.options)
        for line, cells in [(0, self.header), *self.rows]:
            filled = dict(enumerate(cells)) | {column: values_by_line.get(line, cells[column])}
            if line not in without_lines:
                writer.writerow(cell for n, cell in filled.items() if n not in without_columns)
        return self._encoded(text.getvalue())

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise SetupError(
                f"{self.path} is in {self.encoding}, which has no {error.object[error.start]!r}. "
                "In a spreadsheet, save it as CSV UTF-8."
            ) from error


def name_key(name: str) -> str:
    """A column's name without the case, spaces, hyphens and underscores that people vary."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def read_table(path: Path, header_names: Iterable[str] = (), content: bytes | None = None) -> Table:
    """Read a CSV, TSV or .xlsx file. `rows` omits empty rows, and anything above the header.

    `header_names` are names that the header may hold; the row with most of them is the header.
    A workbook becomes CSV in UTF-8, which is also what `with_column` then gives.
    With its `content`, the file need not be there.
    """
    content = table_bytes(path) if content is None else content
    known = set(map(name_key, header_names))
    if content.startswith(workbooks.SIGNATURE):
        text, encoding, separators = _choose_sheet(path, content, known), "utf-8", ","
    else:
        (text, encoding), separators = _decode(path, content), SEPARATORS
    if text.count("\n") > MAX_ROWS or text.count("\r") > MAX_ROWS:
        raise SetupError(f"{path} has more than {MAX_ROWS:,} lines, which is the limit.")
    lines = io.StringIO(text, newline="").readlines()
    layout = _find_layout(path, lines, known, separators)
    header, rows = _read_rows(path, lines, layout)
    return Table(path, header, rows, layout, lines, encoding)


def _decode(path: Path, content: bytes) -> tuple[str, str]:
    """The text, and the encoding to write it back in."""
    from charset_normalizer import from_bytes

    # With no sample to judge by, the first encoding that fits all the bytes is taken.
    found = from_bytes(
        content, 1, 1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise SetupError(f"{path} is not a text table. In a spreadsheet, save it as CSV UTF-8.")
    return text, "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding


def _choose_sheet(path: Path, content: bytes, known: set[str]) -> str:
    sheets = workbooks.sheets_as_csv(path, content, MAX_CELLS)

    def has_known_header(text: str) -> bool:
        top = islice(csv.reader(io.StringIO(text, newline="")), LINES_SEARCHED_FOR_HEADER)
        return any(known.intersection(map(name_key, row)) for row in top)

    fitting = [title for title, text in sheets.items() if has_known_header(text)] or list(sheets)
    if len(fitting) > 1:
        raise SetupError(
            f"{path} has the sheets {' and '.join(map(repr, fitting))}, and any could be meant. "
            "Save the right one as a file of its own."
        )
    return sheets[fitting[0]] if fitting else ""


def table_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_MEGABYTES * 10**6:
        raise SetupError(f"{path} is larger than {MAX_MEGABYTES} MB, which is the limit.")
    return content


def _find_layout(path: Path, lines: list[str], known: set[str], separators: str) -> Dialect:
    filled = (
        (n, line[:CHARACTERS_SEARCHED_PER_LINE])
        for n, line in enumerate(lines, start=1)
        if line.strip()
    )
    top = list(islice(filled, LINES_SEARCHED_FOR_HEADER))
    if top and (declared := re.match(r'"?sep=([\t,;|])', top[0][1], re.IGNORECASE)):
        separators, top = declared[1], top[1:]
    candidates = [found for sep in separators for found in _rate_as_headers(top, sep, known)]
    if not candidates:
        raise SetupError(f"{path} is empty.")
    _, separator, line = max(candidates, key=lambda candidate: candidate[0])
    return Dialect(separator, separator != "\t" or _uses_quotes(lines[line - 1 :]), line)


def _rate_as_headers(
    top: list[tuple[int, str]], separator: str, known: set[str]
) -> Iterator[tuple[tuple[int, bool, int], str, int]]:
    """A header holds known names, has several cells, and is as wide as the rows below it.

    `csv.Sniffer` cannot find one, and gives up on short rows and on cells with line breaks.
    """
    split = [
        (line, next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
        for line, text in top
    ]
    widths_below = Counter(len(cells) for _, cells in split)
    for line, cells in split:
        if names := [name_key(cell) for cell in cells if cell.strip()]:
            rating = len(known.intersection(names)), len(names) > 1, widths_below[len(cells)]
            yield rating, separator, line
        widths_below[len(cells)] -= 1


def _uses_quotes(lines: list[str]) -> bool:
    """Whether a TSV's quotes wrap cells, as a spreadsheet's do, or are text, as in GLUE's."""
    text = "".join(lines)
    if '"' not in text:
        return True
    outside = re.sub(rf"(?<![^\t\r\n]){QUOTED_CELL}(?![^\t\r\n])", "cell", text)
    if '"' in outside:
        return False
    # A quote that opens one sentence and another that ends a later one would swallow whole rows.
    joins_lines = len(io.StringIO(outside, newline="").readlines()) < len(lines)
    tab_counts = {line.count("\t") for line in lines if line.strip()}
    return not (joins_lines and len(tab_counts) == 1 and tab_counts != {0})


def _read_rows(path: Path, lines: list[str], layout: Dialect) -> tuple[list[str], list[Row]]:
    reader = csv.reader(lines[layout.header_line - 1 :], strict=True, **layout.options)
    rows, line = [], layout.header_line
    try:
        header = [title.strip() for title in next(reader)]
        width = len(header)
        if width * len(lines) > MAX_CELLS:
            raise SetupError(f"{path} has more than {MAX_CELLS:,} cells, which is the limit.")
        line = layout.header_line + reader.line_num
        for record in reader:
            cells = list(map(str.strip, record))
            if any(cells) and cells != header:
                if len(cells) != width:
                    cells = _fit(cells, width, f"{path}, line {line}", layout.separator)
                rows.append(Row(line, cells))
            line = layout.header_line + reader.line_num
    except csv.Error as error:
        raise SetupError(
            f"{path}, line {line}: cannot read this row ({error}). Look for a quotation mark that "
            "is not closed, or open the file in a spreadsheet and save it as CSV UTF-8."
        ) from error
    return header, rows


def _fit(cells: list[str], width: int, where: str, separator: str) -> list[str]:
    if any(cells[width:]):
        raise SetupError(
            f"{where} has {len(cells)} cells, but the header has {width}. "
            f"Put double quotes around a cell that holds {separator!r}."
        )
    return cells[:width] + [""] * (width - len(cells))
