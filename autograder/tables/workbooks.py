"""The sheets of an Excel workbook as CSV text, so that one reader serves both.

`pandas.read_excel` would fill in every cell of a sheet before a limit could refuse it.
"""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from datetime import datetime, time
from pathlib import Path

from autograder.errors import SetupError

SIGNATURE = b"PK\x03\x04"
MAX_UNPACKED_MEGABYTES = 500


def sheets_as_csv(path: Path, content: bytes, max_cells: int) -> dict[str, str]:
    """Each visible sheet that holds something, by its title. A formula gives its saved value."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_MEGABYTES * 10**6:
            raise SetupError(f"{path} unpacks to over {MAX_UNPACKED_MEGABYTES} MB, the limit.")
        texts = {}
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs state them wrongly.
                    texts[sheet.title] = _as_csv(path, sheet.values, max_cells)
    except SetupError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise SetupError(
            f"{path} is not a text table or a whole .xlsx workbook. In a spreadsheet, save it as "
            "CSV UTF-8."
        ) from error
    return {title: text for title, text in texts.items() if text.strip('", \r\n')}


def _as_csv(path: Path, rows: Iterable[tuple[object, ...]], max_cells: int) -> str:
    cells: list[list[str]] = []
    width = 1
    for row in rows:
        texts = list(map(_as_text, row))
        while texts and not texts[-1]:
            texts.pop()
        cells.append(texts)
        width = max(width, len(texts))
        if width * len(cells) > max_cells:
            raise SetupError(f"{path} has more than {max_cells:,} cells, which is the limit.")
    text = io.StringIO()
    csv.writer(text).writerows(row and row + [""] * (width - len(row)) for row in cells)
    return text.getvalue()


def _as_text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    match value:
        case None:
            return ""
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            # Excel keeps a day as its first instant, but a deadline on that day means its end.
            return str(value.date())
    return str(unescape(str(value)))
