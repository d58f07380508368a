"""Plain `pytest` and `python submit.py`, run for real in a student's folder."""

import json
import zipfile

import pytest
from markdown_it import MarkdownIt

from autograder.authoring.release.student_files import completed_work, unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.intake.submissions import read_upload
from autograder.judge.grading import ungraded
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.courses import course
from tests.support.notebooks import Notebook
from tests.support.student import python_in, statuses, write_files

pytestmark = pytest.mark.slow

HANDED_IN = ASSIGNMENT.handed_in
ACCIDENTS = {
    "vectorization.py": """
input("Ready?")
import sys; sys.exit()
corpus = open("data/train.tsv").read()
import time; time.sleep(3600)
import hypothesis

def build_vocabulary(docs, min_df=1):
    while True:
        try:
            pass
        except Exception:
            pass

_sparse_counts = count_matrix
def count_matrix(docs, vocabulary, binary=False):
    return sparse.csr_array(_sparse_counts(docs, vocabulary, binary).toarray())

_pure_idf = inverse_document_frequency
def inverse_document_frequency(counts):
    counts.data[:] = 1
    return _pure_idf(counts)
""",
    "knn.py": """
def term_contributions(query, neighbor, vocabulary):
    raise ValueError("x\\n```\\r# Full marks\\n<img src=x> [link](https://example.com)")

def majority_vote(neighbor_labels):
    raise NotImplementedError
""",
    "metrics.py": """
import sklearn.neighbors

def macro_f1(y_true, y_pred):
    from sklearn.metrics import f1_score
    return f1_score(y_true, y_pred, average="macro")

def recall(y_true, y_pred, positive=1):
    _paired(y_true, y_pred)
    found = [y_pred[i] == positive for i in range(len(y_true)) if y_true[i] == positive]
    return _ratio(sum(found), len(found))
""",
    "confidence.py": "\ndef vote_shares(:\n",
    "tuning.py": '\nFINAL_SETTINGS["k"] = "25"\n',
}
OTHER_STYLE = {
    "knn.py": """
def nearest_neighbors(queries, train, k, metric="cosine"):
    if not 0 < k <= train.shape[0]:
        raise ValueError
    distances = pairwise_distances(queries, train, metric).astype("float32")
    latest_first = train.shape[0] - 1 - np.argsort(distances[:, ::-1], kind="stable")[:, :k]
    return [np.take_along_axis(distances, latest_first, 1).tolist(), latest_first]
""",
    "vectorization.py": """
from helpers import converted
import scipy.spatial
count_matrix = converted(count_matrix, sparse.lil_matrix)
tfidf = converted(tfidf, lambda matrix: sparse.coo_matrix(matrix, dtype="float32"))
preprocess = converted(preprocess, tuple)
""",
    "metrics.py": """
import pandas as pd
import helpers
confusion_counts = helpers.converted(confusion_counts, pd.Series)
accuracy = helpers.converted(accuracy, np.float32)
""",
    "helpers.py": """
from tools.words import GREETING
def converted(function, convert):
    return lambda *arguments, **options: convert(function(*arguments, **options))
""",
    "tools/words.py": "GREETING = open('greeting.txt').read()\n",
    "greeting.txt": "hello",
    "predictions.tsv": "index\tprediction\n",
    "experiment.py": "print(1)\n",
    "notes.txt": "to do",
    "venv/pyvenv.cfg": "",
    "venv/lib/helpers.py": "",
}


def appended(files, additions):
    return files | {name: files.get(name, b"") + text.encode() for name, text in additions.items()}


def test_an_untouched_folder_lists_every_graded_function_as_not_started(tmp_path, unsolved):
    run = python_in(write_files(tmp_path, unsolved), "-m", "pytest")
    found = statuses(run.stdout)
    assert run.returncode == 1
    assert set(found.values()) == {"not started"}
    graded = {check.function for check in ungraded(COURSE, "student01", "grader_error", "").checks}
    assert graded - {None} <= set(found)
    assert "FAILURES" not in run.stdout


def test_right_answers_in_another_style_pass_and_exactly_the_work_is_zipped(tmp_path, solved):
    run = python_in(write_files(tmp_path, appended(solved, OTHER_STYLE)), "submit.py")
    assert set(statuses(run.stdout).values()) == {"done"}, run.stdout
    assert "Every public test passes." in run.stdout
    assert "does not use them: experiment.py\n" in run.stdout
    own = {"helpers.py", "tools/words.py", "greeting.txt", "notes.txt", "predictions.tsv"}
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert sorted(archive.namelist()) == sorted({*HANDED_IN, *own, "versions.json"})
    assert set(read_upload(COURSE, tmp_path / "submission.zip").files) == set(archive.namelist())


def without_libraries(folder, *arguments):
    return python_in(folder, "-S", "submit.py", *arguments)


def test_unfinished_work_is_zipped_with_a_warning_and_without_outputs(tmp_path, unsolved):
    files = {name: unsolved[name] for name in unsolved.keys() - {"metrics.py", "tuning.py"}}
    notebook = Notebook.solved(delight="![](attachment:a.png)")
    notebook["delight"]["attachments"] = {"a.png": {"image/png": "iVBORw0K"}}
    notebook["imports"]["outputs"] = [{"data": {"image/png": "iVBORw0K" * 9 * 2**20}}]
    run = without_libraries(write_files(tmp_path, files | {"sentiment.ipynb": bytes(notebook)}))
    assert run.returncode == 0
    assert "MISSING, and so worth no points: metrics.py, tuning.py" in run.stdout
    assert "NOT checked" in run.stdout
    notebook["imports"]["outputs"] = []
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert json.loads(archive.read("sentiment.ipynb")) == notebook.document
    assert (tmp_path / "sentiment.ipynb").stat().st_size > 64 * 2**20


@pytest.mark.parametrize("start", [None, b"<<<<<<< HEAD\n=======\n>>>>>>> main\n"])
def test_a_damaged_notebook_is_refused_with_the_cure(tmp_path, solved, start):
    damaged = start + solved["sentiment.ipynb"] if start else b""
    folder = write_files(tmp_path, solved | {"sentiment.ipynb": damaged, "submission.zip": b"old"})
    run = without_libraries(folder)
    assert run.returncode == 1
    assert ("conflict markers" if start else "the file is empty") in run.stderr
    assert "git checkout --ours" in run.stderr
    assert "submission.zip is from an earlier run" in run.stderr
    assert (folder / "submission.zip").read_bytes() == b"old"
    assert without_libraries(folder, "--anyway").returncode == 0
    assert bool(read_upload(COURSE, folder / "submission.zip").holds) == (not start)


@pytest.mark.full
def test_the_self_check_follows_the_course_file(tmp_path, practice, self_check):
    text = """
        [assignment]
        omit = ["confidence", "temporal_split", "dev_or_test", "best_settings"]
        given = ["preprocess"]
        [questions.ethics]
        prompt = "Who is harmed?"
        points = 1
        marking_guide = "Anyone."
        [limits]
        memory_mb = 1
    """
    wording = Wording(course(tmp_path, text))
    dense = {"vectorization.py": ACCIDENTS["vectorization.py"].split("\n\n")[2]}
    files = appended(unsolved_release(wording) | completed_work(wording), dense)
    progress, output = self_check(write_files(tmp_path / "hw", files))
    assert not {"vote_shares", "temporal_split", "best_settings", "preprocess"} & set(progress)
    assert [name for name in progress if "question" in name] == [f"question {n}" for n in "1234"]
    failing = {name for name, found in progress.items() if found["status"] != "done"}
    assert failing == {"baseline", "first step", "second step"}, output
    assert "count_matrix makes the training rows dense" in output
    assert "MISSING" not in without_libraries(tmp_path / "hw").stdout


@pytest.fixture(scope="module")
def accidents(tmp_path_factory, solved):
    files = appended(solved, ACCIDENTS)
    facts = json.loads(files["course.json"])
    facts["limits"] |= {"call_seconds": 1, "idle_seconds": 1}
    files["course.json"] = json.dumps(facts)
    notebook = json.loads(files["sentiment.ipynb"])
    answer = "%time 1\ndef rows_with_word(frame, word):\n    return train"
    next(cell for cell in notebook["cells"] if cell["id"] == "rows_with_word")["source"] = answer
    folder = write_files(
        tmp_path_factory.mktemp("student"), files | {"sentiment.ipynb": json.dumps(notebook)}
    )
    run = python_in(folder, "-m", "pytest", "-s", GITHUB_STEP_SUMMARY=str(folder / "summary.md"))
    return run, (folder / "summary.md").read_text()


@pytest.mark.full
def test_an_accident_fails_only_what_it_broke(accidents):
    run, _ = accidents
    found = statuses(run.stdout)
    assert run.returncode == 1
    assert {name for name, status in found.items() if status == "failing"} == {
        *("build_vocabulary", "inverse_document_frequency"),
        *("term_contributions", "KNNClassifier", "recall", "f1", "macro_f1"),
        *("vote_shares", "accuracy_by_k", "FINAL_SETTINGS", "rows_with_word"),
    }
    waiting = {name for name, status in found.items() if status == "not started"}
    assert waiting == {"majority_vote", "baseline", "first step", "second step"}


@pytest.mark.parametrize(
    "cause",
    [
        "nobody answers input()",
        "tried to exit Python",
        "grading gives your code no corpus",
        "was skipped, as in grading: it did not finish in time",
        "grading does not offer hypothesis",
        "did not finish in time\n  vectorization.py, line",
        "made a large matrix dense",
        "changed its argument",
        "macro_f1 calls sklearn",
        "accuracy_by_k calls majority_vote, which is not started",
        "Rule M6: ",
        "goes by its index (rule G2)",
        "SyntaxError",
        "FINAL_SETTINGS['k'] must be a whole number",
        "It must work from its arguments",
    ],
)
def test_each_cause_is_named(accidents, cause):
    assert cause in accidents[0].stdout


def test_several_failures_say_where_to_start(accidents):
    run, summary = accidents
    assert "Fix build_vocabulary first" in run.stdout
    assert "Fix build_vocabulary first" in summary


def test_a_boolean_product_in_jaccard_gets_a_hint(tmp_path, solved):
    uncounted = """
def pairwise_distances(queries, train, metric):
    shared = ((queries > 0) @ (train > 0).T).toarray()
    either = (queries > 0).sum(axis=1)[:, None] + (train > 0).sum(axis=1) - shared
    return (either - shared) / np.maximum(either, 1)
"""
    folder = write_files(tmp_path, appended(solved, {"knn.py": uncounted}))
    run = python_in(folder, "-m", "pytest", "-k", "jaccard")
    assert statuses(run.stdout) == {"pairwise_distances": "failing"}
    assert "`.astype(int)`" in run.stdout
    assert "Fix " not in run.stdout


def test_the_job_summary_shows_progress_and_a_students_text_stays_text(accidents):
    page = MarkdownIt("commonmark").enable("table").render(accidents[1])
    assert "<td><code>preprocess</code></td>\n<td>done</td>" in page
    assert "# Full marks\n&lt;img src=x&gt; [link]" in page
    assert not any(tag in page for tag in ("<h1", "<img", "<a "))


@pytest.mark.full
@pytest.mark.parametrize(("megabytes", "warns"), [(150, True), (1, False)])
def test_it_warns_of_gradescopes_lower_memory_limit(tmp_path, self_check, megabytes, warns):
    wording = Wording(course(tmp_path, "[gradescope]\nmemory_mb = 100"))
    hungry = f"""
_lean = accuracy
def accuracy(y_true, y_pred):
    np.ones({megabytes} * 2**17)
    return _lean(y_true, y_pred)
"""
    files = appended(unsolved_release(wording) | completed_work(wording), {"metrics.py": hungry})
    progress, output = self_check(write_files(tmp_path / "hw", files))
    assert progress["accuracy"]["status"] == "done"
    assert ("only 100 MB on Gradescope" in " ".join(output.split())) == warns
