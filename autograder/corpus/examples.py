"""The sentences and labels of one table, and the checks that they are usable."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.corpus.labels import Label
from autograder.errors import SetupError
from autograder.tables.reading import Row, Table, read_table

TEXT_COLUMNS = ("sentence", "text", "review", "tweet", "document", "phrase", "content", "comment")
# Among so few classes, a label used once is a slip or a row of totals.
FEW_CLASSES = 20


@dataclass(frozen=True)
class Columns:
    """The names that the two columns may have, likeliest first.

    Where a table has several of them, the user is asked, unless `likeliest_wins`.
    """

    text: tuple[str, ...]
    label: tuple[str, ...]
    likeliest_wins: bool = False

    @classmethod
    def named(cls, text: str | None, label: str | None, label_names: Sequence[str]) -> "Columns":
        labels = dict.fromkeys(["label", "labels", *label_names, "class", "category", "target"])
        return cls((text,) if text else TEXT_COLUMNS, (label,) if label else tuple(labels))

    def read(self, path: Path) -> Table:
        return read_table(path, self.text + self.label)

    def sentences(self, table: Table) -> list[str]:
        return _filled_cells(table, self._find(table, self.text, "--text-column"))

    def has_labels(self, table: Table) -> bool:
        return any(table.find_column(name) is not None for name in self.label)

    def examples(self, table: Table) -> "Examples":
        sentences = self.sentences(table)
        column = self._find(table, self.label, "--label-column")
        if column == self._find(table, self.text, "--text-column"):
            name = table.header[column]
            raise SetupError(f"{table.path}: {name!r} cannot be both the text and the label.")
        return Examples(table, table.rows, sentences, _filled_cells(table, column))

    def _find(self, table: Table, names: tuple[str, ...], flag: str) -> int:
        for name in names if self.likeliest_wins else ():
            if (column := table.find_column(name)) is not None:
                return column
        return table.column(*names, advice=f"Name the column with {flag}.")


@dataclass(frozen=True)
class Examples:
    table: Table
    rows: list[Row]
    sentences: list[str]
    labels: list[str]

    def __len__(self) -> int:
        return len(self.rows)

    def at(self, positions: Sequence[int]) -> "Examples":
        return Examples(
            self.table,
            [self.rows[i] for i in positions],
            [self.sentences[i] for i in positions],
            [self.labels[i] for i in positions],
        )


def check_classes(train: Examples, meaning: Mapping[str, Label]) -> None:
    classes = Counter(map(meaning.get, train.labels))
    if len(classes) < 2:
        raise SetupError(
            f"Every row of {train.table.path} has the label {train.labels[0][:40]!r}. "
            "A corpus needs two or more classes."
        )
    if len(classes) > len(train) / 2:
        raise SetupError(
            f"{train.table.path} has {len(classes)} different labels in {len(train)} rows, "
            "so they are not classes. Name the labels' column with --label-column."
        )
    if len(classes) <= FEW_CLASSES and 1 in classes.values():
        index = next(i for i, label in enumerate(train.labels) if classes[meaning[label]] == 1)
        raise SetupError(
            f"{train.table.where(train.rows[index])}: no other training row has the label "
            f"{train.labels[index][:40]!r}. Fix the label, or delete the row."
        )


def check_labels_are_known(dev: Examples, train: Examples, meaning: Mapping[str, Label]) -> None:
    classes = {meaning[label] for label in set(train.labels)}
    for row, label in zip(dev.rows, dev.labels, strict=True):
        if meaning[label] not in classes:
            known = ", ".join(sorted(repr(name)[:40] for name in classes)[:10])
            raise SetupError(
                f"{dev.table.where(row)}: no training row has the label {label[:40]!r}. "
                f"The training labels include {known}."
            )


def _filled_cells(table: Table, column: int) -> list[str]:
    cells = [row.cells[column] for row in table.rows]
    if blanks := cells.count(""):
        raise SetupError(
            f"{table.where(table.rows[cells.index('')])}: {table.header[column]!r} is blank "
            f"(blank in {blanks} of {len(cells)} rows). Fill in or delete such rows."
        )
    return [cell if cell.isascii() and cell.isprintable() else _one_line(cell) for cell in cells]


def _one_line(cell: str) -> str:
    """Text that can be written to a TSV with no quoting, the same from any operating system."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))
