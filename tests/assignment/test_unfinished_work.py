"""What a student with unfinished work is told, in a real kernel and by the self-check."""

import re
import sys

import pytest

from autograder.common.notebook.cells import read_cells
from autograder.common.notebook.prose_answers import answer_cells
from tests.assignment.test_colab import START, run_cells
from tests.support.bundled import COURSE, solved_files, student_files
from tests.support.courses import course
from tests.support.notebooks import REFERENCE, Notebook
from tests.support.student import python_in, statuses, write_files

pytestmark = pytest.mark.slow

EXTRAS = '[assignment]\ninclude = ["case", "predictions", "challenge"]\n'


def shown(folder, files, *cells):
    """By cell id, or by its own text, what each shows."""
    sources = {cell.id: cell.source for cell in read_cells(files["sentiment.ipynb"])}
    names = ["imports", "start", "modules", "read", *cells]
    outputs, _ = run_cells(
        sys.executable, write_files(folder, files), [sources.get(n, n) for n in names]
    )
    return dict(zip(names, (re.sub(r"\x1b\[[\d;]*m", "", text) for text in outputs), strict=True))


def test_a_fresh_notebook_says_what_to_write_or_which_cell_to_run(tmp_path, unsolved):
    cells = [c.id for c in read_cells(unsolved["sentiment.ipynb"]) if c.kind == "code"][4:]
    said = shown(tmp_path, unsolved, "dev_votes", "trian", "1 +", *cells)
    assert "`dev_votes`, from the cell with `dev_votes = " in said["dev_votes"]
    assert "section 2. Run that cell first" in said["dev_votes"]
    assert "NameError" in said["trian"] and "SyntaxError" in said["1 +"]
    assert said["confusion"].endswith("First, write preprocess in vectorization.py.")
    assert said["test_best_settings"].startswith("Not passed: best_settings is not written yet")
    assert not [name for name in cells if "Traceback" in said[name] or "spelling" in said[name]]


def test_course_code_shows_no_traceback_for_unfinished_work(tmp_path, solved, unsolved):
    no_return = solved["vectorization.py"].replace(
        b"return sparse.csr_array((o", b"sparse.csr_array((o"
    )
    files = solved | {"tuning.py": unsolved["tuning.py"], "vectorization.py": no_return}
    files["confidence.py"] = b"def vote_shares(:\n"
    own_error = "metrics.accuracy([1], [1, 0])"
    said = shown(tmp_path, files, "vectorizer", "search", "best_settings", "choose", own_error)
    assert "confidence.py does not load" in said["modules"] and "Not ready" not in said["modules"]
    assert "count_matrix has no `return`" in said["vectorizer"]
    assert "write parameter_grid in tuning.py" in said["choose"]
    assert [name for name, text in said.items() if "Traceback" in text] == [own_error]


def test_a_wrong_kind_of_result_names_the_functions_that_the_cell_uses(tmp_path, solved):
    wrong = solved["vectorization.py"] + b"\ndef count_matrix(docs, v, binary):\n    return 'x'\n"
    said = shown(tmp_path, solved | {"vectorization.py": wrong}, "vectorizer")["vectorizer"]
    assert "It uses your count_matrix" in said and "Traceback" not in said


def test_an_edit_of_a_cached_helper_is_used(tmp_path, unsolved):
    helper = "%%writefile helper.py\nimport functools\n@functools.cache\ndef one():\n    return {}"
    user = "%%writefile user.py\nimport functools\nfrom helper import one\n"
    user += "@functools.cache\ndef two():\n    return 2 * one()"
    ask = "print(one(), two(), user.two())"
    cells = [
        helper.format(1),
        user,
        "import user\nfrom helper import one\nfrom user import two",
        ask,
    ]
    folder = write_files(tmp_path, unsolved)
    outputs, _ = run_cells(sys.executable, folder, [START, *cells, helper.format(5), ask])
    assert (outputs[-3], outputs[-1]) == ("1 2 2\n", "5 10 10\n")


def test_the_notebook_gives_the_graders_verdict_on_code_in_place_of_a_value(tmp_path):
    chosen = course(tmp_path, EXTRAS)
    files = student_files(chosen) | solved_files(chosen)
    computed = 'MY_LABEL = int("1")\ntools.check_case("label")'
    cells = ["case_id", "case_neighbors", "case_forecast", "case_outcome"]
    said = shown(tmp_path / "hw", files, *cells, computed)
    assert "".join(said[name] for name in cells).count("Passed:") == 5
    assert "write the value itself" in said[computed]


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ('"""It overfits."""', "It overfits."),
        ('answer = "It overfits."\nprint(answer)', "It overfits."),
        ('print("It overfits:", 1.0)', "It overfits: 1.0"),
        ("# k = 1 overfits (high variance)", "# k = 1 overfits (high variance)"),
        ("# Overfits (variance)\n# plots.confidence(table)", "# Overfits (variance)"),
        ("# plots.accuracy_over_k(curve, 'x')", None),
        ("#for k in ks:\n#    k = 2", None),
        ("print(curve)", None),
        ('explain("this is not bad", presence)', None),
    ],
)
def test_an_answer_in_a_code_cell(code, answer):
    cells = read_cells(bytes(Notebook().add(code, after="bias_and_variance")))
    found = answer_cells(cells, COURSE.master.outline).get("bias_and_variance")
    assert (found and found[0].source) == answer


def test_work_in_a_copy_of_the_notebook_is_named(tmp_path, unsolved):
    copy = bytes(Notebook.solved(best_settings=REFERENCE["best_settings"]))
    others = {"sentiment-Copy1.ipynb": copy, "Untitled.ipynb": unsolved["sentiment.ipynb"]}
    run = python_in(write_files(tmp_path, unsolved | others), "submit.py")
    assert run.returncode == 1 and not (tmp_path / "submission.zip").exists()
    assert "sentiment-Copy1.ipynb has answers" in run.stderr and "Untitled" not in run.stderr


@pytest.mark.parametrize(
    ("word", "names"),
    [("accuracy", ["accuracy"]), ("f1", ["f1"]), ("accuracy_", ["accuracy_at_confidence"])],
)
def test_a_functions_whole_name_selects_that_function(tmp_path, unsolved, word, names):
    found = statuses(python_in(write_files(tmp_path, unsolved), "-m", "pytest", "-k", word).stdout)
    assert list(found) == names if word in names else set(found) > set(names)


@pytest.mark.full
def test_the_self_check_warns_of_all_that_the_grader_would_find_missing(tmp_path, self_check):
    chosen = course(tmp_path, EXTRAS)
    unsolved = student_files(chosen)
    solved = unsolved | solved_files(chosen)

    def not_done(name, changes):
        files = {file: text for file, text in (solved | changes).items() if text is not None}
        progress, _ = self_check(write_files(tmp_path / name / "hw", files))
        return {name: own["status"] for name, own in progress.items() if own["status"] != "done"}

    assert not_done("right", {}) == {}
    missing = {"predictions.tsv": None, "challenge.py": unsolved["challenge.py"]}
    assert not_done("missing", missing) == dict.fromkeys(
        ["predictions.tsv", "features"], "not started"
    )
    stale = solved["predictions.tsv"].replace(b"0\t1\n", b"0\t0\n")
    plain = b"def features(text):\n    return text.split()\n"
    wrong = {"predictions.tsv": stale, "challenge.py": plain}
    assert not_done("stale", wrong) == dict.fromkeys(["predictions.tsv", "features"], "failing")
