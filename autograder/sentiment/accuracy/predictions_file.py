"""predictions.tsv, as the notebook writes it or a spreadsheet saves it."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.common.compare import Mismatch
from autograder.corpus.labels import Label, classes_of
from autograder.corpus.loading import Corpus
from autograder.errors import SetupError
from autograder.tables.reading import Table, read_table

FILE_NAME = "predictions.tsv"
_LABEL_COLUMNS = ("prediction", "predictions", "predicted", "label")
_ADVICE = "Run the notebook's last section to write it, then hand in your work again."


def read_predictions(files: Mapping[str, bytes], corpus: Corpus) -> list[Label]:
    """One class for each test sentence. Raises Mismatch, and never looks at the test labels."""
    if FILE_NAME not in files:
        raise Mismatch(f"You handed in no {FILE_NAME}. {_ADVICE}", outcome="not_attempted")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, FILE_NAME)
        path.write_bytes(files[FILE_NAME])
        try:
            return _in_order(read_table(path, ("index", *_LABEL_COLUMNS)), corpus)
        except SetupError as error:
            raise Mismatch(f"{str(error).replace(str(path), FILE_NAME)} {_ADVICE}") from error


def predictions_text(labels: Sequence[Label]) -> str:
    return "index\tprediction\n" + "".join(f"{n}\t{label}\n" for n, label in enumerate(labels))


def _in_order(table: Table, corpus: Corpus) -> list[Label]:
    assert corpus.test is not None
    column, rows, size = table.column(*_LABEL_COLUMNS), table.rows, len(corpus.test)
    if len(rows) != size:
        count = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
        raise SetupError(f"{table.path} has {count}, but data/test.tsv has {size:,}.")
    if (index := table.find_column("index")) is not None:
        by_index = dict(
            zip(classes_of([row.cells[index] for row in rows], range(size)), rows, strict=True)
        )
        if missing := [n for n in range(size) if n not in by_index]:
            raise SetupError(f"{table.path} has no row with the index {missing[0]}.")
        rows = [by_index[n] for n in range(size)]
    labels = classes_of([row.cells[column] for row in rows], corpus.classes)
    if None in labels:
        row = rows[labels.index(None)]
        raise SetupError(
            f"{table.where(row)}: {row.cells[column][:40]!r} is not one of the labels."
        )
    return [label for label in labels if label is not None]
