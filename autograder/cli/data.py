"""`autograder data`: download SST-2, or import or split a corpus of your own."""

import argparse
import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands, add_column_options, add_course_option
from autograder.errors import SetupError
from autograder.text import for_log

if TYPE_CHECKING:
    from autograder.corpus.loading import Corpus

SST2_FOLDER = Path("data/sst2")
COLUMN_FLAGS = ("--text-column", "--label-column")
CLASSES_SHOWN = 20


def register(commands: Commands) -> None:
    summary = "download SST-2, or import or split a corpus of your own"
    parser = commands.add_parser("data", help=summary, description=summary)
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="SOURCE",
        help="one .csv, .tsv or .xlsx file, a zip or a folder (default: download GLUE's SST-2)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help=f"default: {SST2_FOLDER}, or data/NAME for one file"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for another split of one file")
    add_column_options(parser)
    add_course_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.corpus import download
    from autograder.corpus.loading import is_table
    from autograder.corpus.splitting import DEFAULT_SEED
    from autograder.course import load_course, practice_course
    from autograder.course.settings import FILE_NAME

    # The seed plays no part here, so no default course file is made for it.
    has_course = arguments.course or Path(FILE_NAME).exists()
    course = load_course(arguments.course, for_grading=False) if has_course else practice_course()
    described = course.assignment.corpus
    import_corpus = partial(
        download.import_corpus, label_names=described.label_columns if described else ()
    )
    source, out = arguments.source, arguments.out or SST2_FOLDER
    columns, seed = (arguments.text_column, arguments.label_column), arguments.seed
    if source and is_table(source):
        out = arguments.out or SST2_FOLDER.parent / source.stem
        corpus = import_corpus(source, out, *columns, seed=DEFAULT_SEED if seed is None else seed)
        columns = None, None
    elif seed is not None:
        raise SetupError("--seed is for splitting one .csv, .tsv or .xlsx file. Leave it out.")
    elif source:
        corpus = import_corpus(source, out, *columns, only_sst2=arguments.out is None)
    else:
        corpus = download.download_sst2(out)
    print(for_log(_describe(corpus)))
    words = [
        "autograder",
        "release",
        *(["--course", str(arguments.course)] if arguments.course else []),
    ]
    if course.settings.data != out.resolve():
        words += ["--data", str(out)]
    words += [f"{flag}={name}" for flag, name in zip(COLUMN_FLAGS, columns, strict=True) if name]
    print("Next, with your course file:", shlex.join(words))


def _describe(corpus: "Corpus") -> str:
    if corpus.is_sst2:
        title = "SST-2 (Socher et al., 2013)"
    elif corpus.is_practice:
        title = "The practice corpus (model-written and model-labelled)"
    else:
        title = f"{corpus.name}: any accuracy targets will be set from what the reference reaches"
    test_rows = "no" if corpus.test is None else f"{len(corpus.test):,}"
    counts = corpus.train["label"].value_counts().sort_index()
    classes = ", ".join(f"{label!r} ({n:,})" for label, n in counts.head(CLASSES_SHOWN).items())
    labels = "held for staff, so do not hand out this folder" if corpus.test_labels else "none"
    return (
        f"{title}\n"
        f"  Rows: {len(corpus.train):,} train, {len(corpus.dev):,} dev, {test_rows} test\n"
        f"  {len(counts)} classes: {classes}{', ...' if len(counts) > CLASSES_SHOWN else ''}\n"
        f"  Test labels: {labels}\n"
        f"  Fingerprint: {corpus.fingerprint}"
    ) + "".join(f"\n{warning}" for warning in corpus.warnings)
