import csv
import runpy
import shutil
from types import SimpleNamespace

import pytest

from autograder import paths
from autograder.corpus.loading import load_corpus
from autograder.errors import SetupError
from tests.support.bundled import COURSE, FOLDERS


def write_split(path, labels, count, header="sentence,label"):
    rows = (f"film {n},{labels[n % len(labels)]}\n" for n in range(count))
    path.write_text(header + "\n" + "".join(rows))


def write_corpus(folder, labels=("0", "1"), dev_labels=None, header="sentence,label"):
    write_split(folder / "train.csv", labels, 60, header)
    write_split(folder / "dev.csv", dev_labels or labels, 12, header)
    return folder


def append(path, text):
    path.write_text(path.read_text() + text)


def test_the_practice_corpus_is_balanced_and_has_no_repeats(practice):
    assert (practice.name, practice.is_practice, practice.is_sst2) == (
        "practice corpus",
        True,
        False,
    )
    assert practice.train["label"].value_counts().to_dict() == {0: 300, 1: 300}
    assert practice.dev["label"].value_counts().to_dict() == {0: 75, 1: 75}
    sentences = {*practice.train["sentence"], *practice.dev["sentence"], *practice.test["sentence"]}
    assert len(sentences) == 600 + 150 + 60


def test_the_practice_corpus_has_the_words_of_the_debugging_case(practice):
    words = " ".join(practice.train["sentence"]).split()
    assert all(words.count(word) >= 5 for word in ("was", "delight", "riveted"))


def test_sst2_is_read_whole_and_shares_no_row_with_the_practice_corpus(sst2, practice):
    assert (sst2.name, len(sst2.train), len(sst2.dev)) == ("SST-2", 67_349, 872)
    real = {*sst2.train["sentence"], *sst2.dev["sentence"]}
    for frame in (practice.train, practice.dev, practice.test):
        assert real.isdisjoint(frame["sentence"])


def test_a_corpus_is_known_by_its_rows_however_it_was_saved(practice, tmp_path):
    for frame, name in ((practice.train, "Train.CSV"), (practice.dev, "validation.csv")):
        saved = frame[["label", "sentence"]].astype({"label": float})
        saved.columns = ["Sentiment", "Review "]
        saved.to_csv(tmp_path / name, sep=";", encoding="utf-16", quoting=csv.QUOTE_ALL)
    corpus = COURSE.with_data(tmp_path).corpus
    assert corpus.is_practice
    assert corpus.train.equals(practice.train)
    assert corpus.test is None


@pytest.mark.parametrize("split", ["train", "dev"])
def test_one_changed_label_makes_another_corpus(practice, tmp_path, split):
    folder = shutil.copytree(paths.PRACTICE_CORPUS, tmp_path / "mine")
    path = folder / f"{split}.tsv"
    path.write_text(path.read_text().replace("\t0\n", "\t1\n", 1))
    corpus = load_corpus(folder)
    assert corpus.fingerprint != practice.fingerprint
    assert corpus.name == "mine"


@pytest.mark.parametrize(
    ("saved", "classes"),
    [
        (["-1", "0", "+1", "10"], {-1, 0, 1, 10}),
        (["0.0", "1.0", "1", "0E+00", "１", '"1,0"'], {0, 1}),
        (["NA", "None", "nan"], {"NA", "None", "nan"}),
        (["1", "2", "other"], {"1", "2", "other"}),
        (["0.5", "1.0"], {"0.5", "1.0"}),
        (["good", "good", " Good", "bad"], {"good", "bad"}),
    ],
)
def test_labels_are_all_integers_or_all_text(tmp_path, saved, classes):
    corpus = load_corpus(write_corpus(tmp_path, saved))
    for frame in (corpus.train, corpus.dev):
        assert set(map(repr, frame["label"].tolist())) == set(map(repr, classes))


def test_among_many_classes_one_may_be_rare(tmp_path):
    append(write_corpus(tmp_path, range(25)) / "train.csv", "a film,99\n")
    assert load_corpus(tmp_path).train["label"].nunique() == 26


def test_text_stays_text_on_one_line(tmp_path):
    append(write_corpus(tmp_path) / "dev.csv", 'null,0\n007,1\n"a\tb\r\nc",0\ncafe\u0301,1\n')
    assert load_corpus(tmp_path).dev["sentence"].tolist()[-4:] == ["null", "007", "a b c", "café"]


def test_columns_can_be_given_by_option(tmp_path):
    write_corpus(tmp_path, header="Body Text,Stars")
    with pytest.raises(SetupError, match=r"'Body Text', 'Stars'.*--text-column"):
        load_corpus(tmp_path)
    with pytest.raises(SetupError, match="--label-column"):
        load_corpus(tmp_path, "body text")
    with pytest.raises(SetupError, match="both the text and the label"):
        load_corpus(tmp_path, "stars", "stars")
    assert load_corpus(tmp_path, "body text", "stars").train.iloc[1].tolist() == ["film 1", 1]


def test_in_a_folder_the_likeliest_name_of_a_column_wins(tmp_path):
    write_corpus(tmp_path, ["a,0", "b,1"], header="sentence,polarity,category")
    assert load_corpus(tmp_path).classes == [0, 1]


def test_test_labels_are_never_exposed(tmp_path):
    write_split(write_corpus(tmp_path) / "test.csv", ["0", "1"], 2)
    assert load_corpus(tmp_path).test.to_dict("list") == {"sentence": ["film 0", "film 1"]}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "no corpus folder"),
        (lambda d: (d / "dev.csv").unlink(), "has no dev.tsv or dev.csv"),
        (lambda d: shutil.copy(d / "train.csv", d / "train.tsv"), "train.csv and train.tsv"),
        (lambda d: write_corpus(d, ["yes", "YES"]), "two or more classes"),
        (lambda d: write_corpus(d, range(60)), "60 different labels in 60 rows"),
        (lambda d: write_corpus(d, dev_labels=["0", "2"]), "dev.csv, line 3: no training .* '2'"),
        (lambda d: append(d / "train.csv", "a film,\n"), "line 62: 'label' is blank"),
        (lambda d: append(d / "train.csv", "Total,30\n"), "line 62: no other .* '30'"),
        (lambda d: append(d / "train.csv", "a film,#N/A\n"), "line 62: no other .* '#N/A'"),
        (lambda d: append(d / "dev.csv", " ,1\n"), "line 14: 'sentence' is blank"),
        (lambda d: write_split(d / "train.csv", "01", 49), "49 rows.* at least 50 train"),
        (lambda d: write_split(d / "dev.csv", "01", 9), "9 rows.* at least 10 dev"),
        (lambda d: write_corpus(d, header="a film,1"), "no column named 'sentence'"),
    ],
)
def test_an_unusable_corpus_is_refused_with_the_cause(tmp_path, spoil, message):
    spoil(write_corpus(tmp_path))
    with pytest.raises(SetupError, match=message):
        load_corpus(tmp_path)


@pytest.mark.parametrize(
    ("stem", "min_df", "binary", "k", "accuracy"),
    [
        (True, 1, False, 1, 0.647),
        (True, 1, False, 5, 0.760),
        (True, 1, False, 25, 0.847),
        (False, 3, True, 15, 0.880),
    ],
)
def test_the_practice_corpus_gives_its_documented_accuracies(
    practice, stem, min_df, binary, k, accuracy
):
    text = SimpleNamespace(**runpy.run_path(str(FOLDERS.reference / "vectorization.py")))
    knn = SimpleNamespace(**runpy.run_path(str(FOLDERS.reference / "knn.py")))
    docs = [
        [text.preprocess(sentence, stem) for sentence in frame["sentence"]]
        for frame in (practice.train, practice.dev)
    ]
    vocabulary = text.build_vocabulary(docs[0], min_df)
    counts = [text.count_matrix(split, vocabulary, binary) for split in docs]
    train, dev = (text.tfidf(c, text.inverse_document_frequency(counts[0])) for c in counts)
    predicted = knn.KNNClassifier(k).fit(train, practice.train["label"]).predict(dev)
    # Another NumPy may order a tie differently, which moves a row or two.
    assert (predicted == practice.dev["label"]).mean() == pytest.approx(accuracy, abs=0.015)
