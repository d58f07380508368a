"""A labelled text corpus: a folder with train, dev and perhaps test, or one table to split."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import pandas as pd

from autograder.corpus.examples import Columns, Examples, check_classes, check_labels_are_known
from autograder.corpus.labels import Label, classes_of, label_meanings
from autograder.corpus.splitting import DEFAULT_SEED, split_rows
from autograder.errors import SetupError

SST2_FINGERPRINT = "a18bdecfb9d150cc996dd03c2853cffbf6dd87f180432f9ee74b4ce690210cb1"

PRACTICE_FINGERPRINT = "b0abeb7227d20edf8e2cc8ddee326a6142a3950b53e3ce2742019c336081d207"
TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")
FILE_STEMS = {
    "train": ("train",),
    "dev": ("dev", "validation", "valid", "val"),
    "test": ("test",),
    "labelled test": ("test-labeled", "test-labelled", "test_labeled", "test_labelled"),
}
MIN_ROWS = {"train": 50, "dev": 10}
_ADVICE = (
    "A corpus is one .csv, .tsv or .xlsx file, or a folder with train and dev files. "
    "`autograder data` fetches SST-2, or imports a zip."
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """`train` and `dev` have the columns `sentence` and `label`; `test` has only `sentence`.

    `test_labels` are for the judge alone. `directory` is the folder, or the one file, that it came
    from. `warnings` are for staff.
    """

    train: pd.DataFrame = field(repr=False)
    dev: pd.DataFrame = field(repr=False)
    test: pd.DataFrame | None = field(repr=False)
    fingerprint: str
    directory: Path
    test_labels: tuple[Label, ...] | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()

    @property
    def is_sst2(self) -> bool:
        return self.fingerprint == SST2_FINGERPRINT

    @property
    def is_practice(self) -> bool:
        return self.fingerprint == PRACTICE_FINGERPRINT

    @property
    def name(self) -> str:
        if self.is_sst2:
            return "SST-2"
        if self.is_practice:
            return "practice corpus"
        return self.directory.stem if is_table(self.directory) else self.directory.name

    @property
    def classes(self) -> list[Label]:
        return sorted(self.train["label"].unique().tolist())

    @property
    def test_fingerprint(self) -> str:
        """Apart from `fingerprint`, so that adding a test set does not make another corpus."""
        if self.test is None:
            return ""
        return _fingerprint(self.test["sentence"].tolist(), self.test_labels or ())


def load_corpus(
    directory: Path,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    label_names: Sequence[str] = (),
    seed: int = DEFAULT_SEED,
) -> Corpus:
    """`label_names` are an assignment's further names for the labels' column.

    `seed` splits a single file. It is not the course's, which may change after a release.
    """
    source, columns = Path(directory), Columns.named(text_column, label_column, label_names)
    if is_table(source):
        return _from_one_table(source, columns, seed)
    files, columns = find_files(source), replace(columns, likeliest_wins=True)
    train, dev = (columns.examples(columns.read(files[name])) for name in MIN_ROWS)
    for (name, fewest), split in zip(MIN_ROWS.items(), (train, dev), strict=True):
        if len(split) < fewest:
            raise SetupError(
                f"{files[name]} has {len(split)} rows. Grading needs at least {fewest} {name} rows."
            )
    corpus = _corpus(train, dev, source)
    test_file = files.get("test") or files.get("labelled test")
    if test_file is None or not (table := columns.read(test_file)).rows:
        return corpus
    corpus = replace(corpus, test=pd.DataFrame({"sentence": columns.sentences(table)}))
    try:
        if "labelled test" in files:
            table = columns.read(files["labelled test"])
        elif not columns.has_labels(table):
            return corpus
        return _with_test_labels(corpus, columns.examples(table))
    except SetupError as error:
        # Nothing else needs them, and published test sets often hold blanks or -1.
        return replace(corpus, warnings=(f"The test labels are not used. {error}",))


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (*TABLE_SUFFIXES, ".txt") and path.is_file()


def find_files(directory: Path) -> dict[str, Path]:
    """The file of each split in a corpus folder. Only `train` and `dev` must be there."""
    if not directory.is_dir():
        raise SetupError(f"There is no corpus folder or table at {directory}. {_ADVICE}")
    files = {}
    for split in FILE_STEMS:
        found = sorted(path for path in directory.iterdir() if split_of(path) == split)
        # A workbook often lies beside the text table that was saved from it.
        found = [path for path in found if path.suffix.lower() != ".xlsx"] or found
        if len(found) > 1:
            names = " and ".join(path.name for path in found)
            raise SetupError(f"{directory} has {names}. Keep one as the {split} set.")
        if found:
            files[split] = found[0]
        elif split in MIN_ROWS:
            raise SetupError(f"{directory} has no {split}.tsv or {split}.csv. {_ADVICE}")
    return files


def split_of(path: PurePath) -> str | None:
    """The split that a file of this name holds, if any."""
    return _split_named(path.stem) if path.suffix.lower() in TABLE_SUFFIXES else None


def _split_named(name: str) -> str | None:
    return next((split for split, stems in FILE_STEMS.items() if name.lower() in stems), None)


def _from_one_table(path: Path, columns: Columns, seed: int) -> Corpus:
    if split_of(path) and set(MIN_ROWS) <= set(map(split_of, path.parent.iterdir())):
        raise SetupError(f"{path} is one part of a corpus. Give its folder, {path.parent}.")
    whole = columns.examples(columns.read(path))
    too_few = SetupError(
        f"{path} has too few different sentences to split ({len(set(whole.sentences))}). Grading "
        f"needs {MIN_ROWS['train']} for train and {MIN_ROWS['dev']} for dev, so about 80 in all."
    )
    if len(whole) < sum(MIN_ROWS.values()):
        raise too_few
    meaning = label_meanings(whole.labels)
    check_classes(whole, meaning)
    classes = [meaning[label] for label in whole.labels]
    positions = _stated_splits(whole) or split_rows(whole.sentences, classes, seed)
    if any(len(positions[name]) < fewest for name, fewest in MIN_ROWS.items()):
        raise too_few
    train, dev, test = (whole.at(positions[name]) for name in ("train", "dev", "test"))
    corpus = _corpus(train, dev, path)
    if not test:
        return corpus
    return _with_test_labels(replace(corpus, test=pd.DataFrame({"sentence": test.sentences})), test)


def _stated_splits(whole: Examples) -> dict[str, list[int]] | None:
    """The positions by a column `split`, if it says train, dev or test in every row."""
    if (column := whole.table.find_column("split")) is None:
        return None
    named = [_split_named(row.cells[column]) for row in whole.rows]
    if None in named or "dev" not in named:
        raise SetupError(
            f"The column 'split' of {whole.table.path} must say train, dev or test in every row, "
            "and dev in some. Or delete the column, and the rows are split for you."
        )
    return {split: [i for i, name in enumerate(named) if name == split] for split in FILE_STEMS}


def _corpus(train: Examples, dev: Examples, source: Path) -> Corpus:
    meaning = label_meanings(train.labels + dev.labels)
    check_classes(train, meaning)
    check_labels_are_known(dev, train, meaning)
    train_labels, dev_labels = ([meaning[x] for x in split.labels] for split in (train, dev))
    return Corpus(
        pd.DataFrame({"sentence": train.sentences, "label": train_labels}),
        pd.DataFrame({"sentence": dev.sentences, "label": dev_labels}),
        None,
        _fingerprint(train.sentences, train_labels, dev.sentences, dev_labels),
        source.resolve(),
    )


def _with_test_labels(corpus: Corpus, labelled: Examples) -> Corpus:
    assert corpus.test is not None
    labels = classes_of(labelled.labels, corpus.classes)
    if None in labels:
        index = labels.index(None)
        raise SetupError(
            f"{labelled.table.where(labelled.rows[index])}: no training row has the label "
            f"{labelled.labels[index][:40]!r}."
        )
    if (sentences := corpus.test["sentence"].tolist()) != labelled.sentences:
        by_sentence = dict(zip(labelled.sentences, labels, strict=True))
        labels = [by_sentence.get(sentence) for sentence in sentences]
        if missing := labels.count(None):
            raise SetupError(f"{labelled.table.path} lacks {missing} of the test sentences.")
    return replace(corpus, test_labels=tuple(x for x in labels if x is not None))


def _fingerprint(*columns: Iterable[object]) -> str:
    digest = hashlib.sha256(b"corpus 1")
    for column in columns:
        digest.update("\n".join(map(str, column)).encode() + b"\0")
    return digest.hexdigest()
