"""A case of one's own: the facts, their checking, and whose case it was."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nltk.stem import PorterStemmer
from nltk.tokenize import wordpunct_tokenize
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier

from autograder.corpus.loading import Corpus
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.judge.grading import Judge
from autograder.paths import PRACTICE_CORPUS
from autograder.sentiment.common.case_answers import KEY_FILE, case_for, read_answers, verdicts
from autograder.submission import Submission
from tests.support.bundled import on, solved_files, student_files
from tests.support.courses import course
from tests.support.edits import REFERENCE, replaced
from tests.support.notebooks import Notebook
from tests.support.student import write_files

pytestmark = pytest.mark.slow

WITH_THE_CASE = '[assignment]\ninclude = ["case"]\n'
PARTS = ["vectorization", "knn", "case", "written"]
MEASURE = """
import sys, pandas as pd, knn, vectorization as v
train, dev = (pd.read_csv(f"{sys.argv[1]}/{n}.tsv", sep="\\t", quoting=3) for n in ("train", "dev"))
docs = [[v.preprocess(text) for text in frame["sentence"]] for frame in (train, dev)]
vocabulary = v.build_vocabulary(docs[0])
rows, queries = (v.count_matrix(own, vocabulary) for own in docs)
rows, queries = (v.tfidf(own, v.inverse_document_frequency(rows)) for own in (rows, queries))
print((knn.KNNClassifier(25).fit(rows, train["label"]).predict(queries) == dev["label"]).mean())
"""
stem = PorterStemmer().stem


@pytest.fixture(scope="module")
def chosen(tmp_path_factory):
    return course(tmp_path_factory.mktemp("case"), WITH_THE_CASE)


@pytest.fixture(scope="module")
def key(chosen):
    return json.loads(plugins.handed_out(chosen)[KEY_FILE])


@pytest.fixture(scope="module")
def case_judge(chosen):
    with Judge(chosen) as judge:
        yield judge


def worked(corpus, row, change, **options):
    """The facts as scikit-learn finds them, with its own order of ties."""

    def fitted(k=5, **settings):
        vectorizer = TfidfVectorizer(
            analyzer=lambda text: [stem(word) for word in wordpunct_tokenize(text.lower())],
            **settings | options,
        )
        rows = vectorizer.fit_transform(corpus.train["sentence"])
        model = KNeighborsClassifier(k, metric="cosine").fit(rows, corpus.train["label"])
        return vectorizer, rows, vectorizer.transform(corpus.dev["sentence"]), model

    vectorizer, rows, dev, model = fitted()
    nearest = model.kneighbors(dev[row])[1][0].tolist()
    tokens = vectorizer.get_feature_names_out()
    _, _, changed_dev, changed = fitted(**change)
    predicted = changed.predict(changed_dev)
    return {
        "MY_NEIGHBORS": nearest,
        "MY_WORDS": [tokens[rows[n].multiply(dev[row]).toarray().argmax()] for n in nearest],
        "MY_CHANGE": change,
        "MY_FORECAST": corpus.classes[0],
        "MY_LABEL": predicted.tolist()[row],
        "MY_ACCURACY": round(float(np.mean(predicted == corpus.dev["label"])), 3),
    }


def answers_of(student, chosen, key, change=None, **options):
    row = case_for(student, key)["row"]
    return {"MY_ID": student, **worked(chosen.corpus, row, change or {"binary": True}, **options)}


def cell(answers):
    return "\n".join(f"{name} = {value!r}" for name, value in answers.items())


def shares(source, key):
    return [verdict.share for verdict in verdicts(read_answers([source]), key).values()]


def graded(judge, answers, base=REFERENCE):
    notebook = Notebook(student_files(judge.course)["sentiment.ipynb"]).add(cell(answers))
    notebook["your_case"]["source"] = "The neighbours share a word."
    files = {**base.files, "sentiment.ipynb": bytes(notebook)}
    result = judge.grade(Submission(files), "s", parts=PARTS, explain=False)
    return result, [check.score for check in result.checks if check.part == "case"]


@pytest.mark.parametrize("change", [{"binary": True}, {"min_df": 5}, {"k": 1}, {"k": 25}])
def test_facts_from_another_library_are_right(chosen, key, change):
    for student in ("student01", "b@example.org", "00123"):
        assert shares(cell(answers_of(student, chosen, key, change)), key) == [1] * 5


def test_every_case_is_one_that_the_baseline_gets_wrong(chosen, key):
    rows = [case["row"] for case in key["cases"]]
    assert len(rows) > 30
    for row in rows[::10]:
        assert worked(chosen.corpus, row, {})["MY_LABEL"] != chosen.corpus.dev["label"].iloc[row]
    assert len({case_for(f"student{n}", key)["row"] for n in range(20)}) > 14
    assert case_for(" Student 01 ", key) is case_for("student01", key)


def test_the_cases_tell_nothing_of_the_seed(chosen):
    other = chosen.with_settings(seed="quite another seed")
    assert plugins.handed_out(other) == plugins.handed_out(chosen)


def test_values_are_read_as_students_paste_them(chosen, key):
    own = answers_of("student01", chosen, key)
    pasted = f"""
%time 1
MY_ID: str = " Student01"
MY_NEIGHBORS = array([{own["MY_NEIGHBORS"][::-1]}])
MY_WORDS = ({", ".join(f"np.str_({word.upper()!r})" for word in own["MY_WORDS"][::-1])})
MY_CHANGE = {{"stem": True, "binary": True, "k": 5}}
MY_FORECAST = "0"
MY_LABEL = np.int64({own["MY_LABEL"]})
MY_ACCURACY = "{own["MY_ACCURACY"]:.1%}"
MY_LABEL = None
"""
    assert shares(pasted, key) == [1] * 5


@pytest.mark.parametrize(
    ("name", "change", "left"),
    [
        ("MY_NEIGHBORS", lambda rows: [*rows[:4], -1], [0.8, 1, 1, 1, 1]),
        ("MY_NEIGHBORS", lambda rows: rows[:1] * 5, [0.2, 0, 1, 1, 1]),
        ("MY_NEIGHBORS", lambda rows: list(range(2000)), [0, 0, 1, 1, 1]),
        ("MY_WORDS", lambda words: ["zebra", *words[1:]], [1, 0.8, 1, 1, 1]),
        ("MY_FORECAST", lambda label: "maybe", [1, 1, 0, 1, 1]),
        ("MY_LABEL", lambda label: 1 - label, [1, 1, 1, 0, 1]),
        ("MY_ACCURACY", lambda share: share + 0.002, [1, 1, 1, 1, 0]),
        ("MY_ACCURACY", lambda share: [share], [1, 1, 1, 1, 0]),
        ("MY_CHANGE", lambda change: change | {"k": 1}, [1, 1, 0, 0, 0]),
    ],
)
def test_a_wrong_fact_costs_its_own_points(chosen, key, name, change, left):
    own = answers_of("student01", chosen, key)
    assert shares(cell(own | {name: change(own[name])}), key) == pytest.approx(left)


@pytest.mark.parametrize("code", ["found[0]", "1 / 0", "(", "9" * 5000, "{[]: 1}", "a, b = 1, 2"])
def test_code_in_place_of_a_value_is_named(chosen, key, code):
    source = f"{cell(answers_of('student01', chosen, key))}\nMY_ACCURACY = {code}"
    assert "write the value itself" in verdicts(read_answers([source]), key)["dev_accuracy"].message


def corpus_of(train, dev):
    frames = (pd.DataFrame(rows, columns=["sentence", "label"]) for rows in (train, dev))
    return Corpus(*frames, None, f"small {hash(str([train, dev]))}", Path("small"))


def test_any_tied_row_may_take_the_last_place(chosen):
    train = [("red fox", "a")] * 2 + [("red hen", "a")] * 6 + [("blue sky", "b")] * 3
    small = on(corpus_of(train, [("red fox", "b"), ("blue", "b")]), chosen)
    key = json.loads(plugins.plugins_of(small)["case"].handed_out()[KEY_FILE])
    assert {"k": 25} not in key["changes"] and len(key["cases"]) == 1
    for rows, share in ([0, 1, 2, 3, 4], 1), ([7, 1, 5, 0, 3], 1), ([0, 2, 3, 4, 5], 0.8):
        assert shares(cell({"MY_ID": "x", "MY_NEIGHBORS": rows}), key)[0] == share


def test_a_corpus_with_no_wrong_prediction_still_has_cases_and_one_with_none_is_refused(chosen):
    train = [("red fox", "a")] * 6 + [("blue sky", "b")] * 6
    easy = plugins.plugins_of(on(corpus_of(train, [("red", "a")]), chosen))["case"]
    assert easy.facts()["cases_are_wrong"] is False
    with pytest.raises(SetupError, match="no case to look into"):
        plugins.plugins_of(on(corpus_of(train, [("green", "a")]), chosen))["case"].facts()


def test_the_marker_gets_the_true_neighbours_of_the_case_that_was_worked(case_judge, key):
    corpus, own = case_judge.course.corpus, answers_of("student01", case_judge.course, key)
    result, scores = graded(case_judge, own)
    variant = result.variants["written.your_case"]
    assert scores == [2, 2, 1, 1, 2] and variant.is_that_ids
    assert corpus.dev["sentence"].iloc[case_for("student01", key)["row"]] in variant.facts[0]
    assert [row[0] for row in variant.table[1:]] == corpus.train["sentence"][
        own["MY_NEIGHBORS"]
    ].tolist()
    assert [row[3].split()[0] for row in variant.table[1:]] == own["MY_WORDS"]

    for student in ("student02", None):
        other, scores = graded(case_judge, own | {"MY_ID": student})
        assert scores == [2, 2, 1, 1, 2] and "staff will see that" in other.notes[0]
        assert other.variants["written.your_case"].table == variant.table
        assert not other.variants["written.your_case"].is_that_ids


def test_a_slip_in_a_module_is_not_paid_for_again_in_the_case(case_judge, key, tmp_path):
    own = answers_of("student01", case_judge.course, key, {"k": 25}, use_idf=False)
    no_idf = replaced("vectorization", "counts @ sparse.diags_array(idf)", "counts * 1.0")
    # Without idf many rows tie, so the accuracy must come from the student's own order of ties.
    write_files(tmp_path, no_idf.files)
    measured = subprocess.check_output(
        [sys.executable, "-c", MEASURE, PRACTICE_CORPUS], cwd=tmp_path
    )
    own["MY_ACCURACY"] = float(measured)
    assert sum(graded(case_judge, own)[1]) < 7
    result, scores = graded(case_judge, own, no_idf)
    assert scores == [2, 2, 1, 1, 2]
    assert any("your own tfidf" in check.message for check in result.checks)


def test_an_existing_course_has_none_of_the_new_parts(tmp_path, chosen):
    text = student_files(course(tmp_path))["sentiment.ipynb"].decode()
    assert "MY_ID" not in text and len(re.findall("### Question", text)) == 2 * 4
    assert chosen.assignment.has("written.your_case")
    assert b"MY_ID = 'staff'" in solved_files(chosen)["sentiment.ipynb"]
