"""Each key is checked another way: by Python's own tracing of the printed code."""

import ast
import re
import sys
from copy import deepcopy

import pytest

from autograder.cli import main
from autograder.judge.grading import Judge
from autograder.quiz.making import QuizMaker
from tests.support.bundled import FOLDERS, solved_files, student_files
from tests.support.own_assignments import own_course
from tests.support.readers import read_html
from tests.support.student import write_files

TESTS = """
    from runs import longest_run
    def test_in_the_middle():
        assert longest_run([1, 2, 2, 2, 3, 3]) == 3
    def test_at_the_end():
        assert longest_run([4, 5, 4, 7, 7]) == 2
    def test_none():
        assert longest_run([3, 1, 2, 6]) == 1
"""
LOOP = """\
def longest_run(items):
    best, run = 0, []
    for item in items:
        if run and run[-1] != item:
            run = []
        run.append(item)
        if len(run) > best:
            best = len(run)
    return best
"""
NESTED = """\
def longest_run(items):
    lengths = []
    for start in range(len(items)):
        end = start
        while end < len(items) and items[end] == items[start]:
            end = end + 1
        lengths.append(end - start)
    return max(lengths)
"""
WRONG = LOOP.replace("run = []\n", "run = run[1:]\n").replace("best, run", "best, run ")
EARLY = LOOP.replace("in items:\n", "in items:\n        if item == 2:\n            break\n")
MARKUP = LOOP.replace("return best", "return best  # </pre><script>alert(1)</script>")
NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4}


def course_in(folder, settings=""):
    return own_course(folder, {"runs.py": LOOP, "test_runs.py": TESTS}, settings=settings)


@pytest.fixture(scope="module")
def quiz_on(tmp_path_factory):
    with Judge(course_in(tmp_path_factory.mktemp("quiz"))) as judge:
        maker = QuizMaker(judge)
        yield lambda source, student="s": maker.quiz_for(student, {"runs.py": source.encode()})


def asked_in(quiz):
    return [(section.lines, asked) for section in quiz.sections for asked in section.questions]


def traced(lines, call):
    """The result, and each line that ran with the variables as they were just after it."""
    names, ran = {}, []
    exec(compile("\n".join(lines), "listing", "exec"), names)

    def follow_line(frame, event, _):
        if frame.f_code.co_filename != "listing":
            return None
        if ran and event != "call":
            ran[-1][1].update(deepcopy(dict(frame.f_locals)))
        if event == "line":
            ran.append((frame.f_lineno, {}))
        return follow_line

    earlier = sys.gettrace()
    sys.settrace(follow_line)
    try:
        return eval(call, names), ran
    finally:
        sys.settrace(earlier)


def answer_by_tracing(lines, asked):
    line = int(re.search(r"line (\d+)|$", asked.question)[1] or 0)
    if asked.kind == "without":
        lines = [re.sub(r"\S.*", "pass", x) if n == line else x for n, x in enumerate(lines, 1)]
    if asked.kind == "expression":
        text = re.search("`(.*)`", asked.question)[1]
        noted = lines[line - 1].replace(
            text, f"(noted.append(__import__('copy').copy({text})) or {text})"
        )
        lines = ["noted = []", *lines[: line - 1], noted, *lines[line:]]
        (_, values), _ = traced(lines, f"({asked.calls[0]}, noted)")
    runs = [traced(lines, call) for call in asked.calls]
    line += "body of the loop" in asked.question
    passes = [[after for number, after in ran if number == line] for _, ran in runs]
    nth = NTH[re.search(r"the (\w+) time|$", asked.question)[1] or "first"] - 1
    match asked.kind:
        case "variable":
            return passes[0][nth][re.search("`(.*)`", asked.question)[1]]
        case "expression":
            return values[nth]
        case "count":
            return len(passes[0])
        case "branch":
            return " and ".join(letter for letter, ran in zip("ABC", passes, strict=True) if ran)
    return runs[0][0]


@pytest.mark.slow
def test_every_key_is_what_the_printed_code_does(quiz_on):
    kinds = set()
    for source in (LOOP, NESTED, WRONG, EARLY):
        for student in "abcdefgh":
            quiz = quiz_on(source, student)
            assert 3 <= quiz.size <= 5
            for lines, asked in asked_in(quiz):
                key = asked.answer if asked.kind == "branch" else ast.literal_eval(asked.answer)
                assert key == answer_by_tracing(lines, asked), asked
                kinds.add(asked.kind)
    assert kinds >= {"variable", "count", "branch", "without", "expression"}


@pytest.mark.slow
def test_the_same_code_gives_each_student_other_questions_and_each_rerun_the_same(quiz_on):
    quizzes = [quiz_on(LOOP, f"student{number}") for number in range(8)]
    assert len({quiz.model_dump_json() for quiz in quizzes}) == 8
    assert quiz_on(LOOP, "student3") == quizzes[3]


@pytest.mark.slow
def test_no_call_of_a_hidden_test_is_printed(quiz_on):
    calls = {c for s in "abcdefgh" for _, asked in asked_in(quiz_on(LOOP, s)) for c in asked.calls}
    assert len(calls) > 10 and not [call for call in calls if call in TESTS]


@pytest.mark.slow
def test_nothing_is_asked_that_needs_no_thought(quiz_on):
    source = """\
def longest_run(items):
    steps, total = 0, 0
    for place in range(len(items)):
        steps += 1
        _, _ = divmod(items[place], 2)
        total = total + 2 * items[place]
    return total
"""
    questions = [a.question for s in "abcdefgh" for _, a in asked_in(quiz_on(source, s))]
    assert any("`total`" in question for question in questions)
    assert not [q for q in questions if re.search(r"`(steps|_|items\[place\])`|How many", q)]


@pytest.mark.slow
def test_no_key_depends_on_the_order_of_a_set(quiz_on):
    source = """\
def longest_run(items):
    seen = []
    for item in set(items):
        seen.append(item * 3)
    total = sum(seen)
    return total + 1
"""
    questions = [a.question for s in "abcdefgh" for _, a in asked_in(quiz_on(source, s))]
    assert any("`total`" in question for question in questions)
    for student in "abcdefgh":
        for _, asked in asked_in(quiz_on(source, student)):
            assert not ("`seen`" in asked.question and "," in asked.answer), asked


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "raise NotImplementedError",
        "return items[100]",
        "return (",
        "return sum(1 for _ in range(10**9))",
        "import random; return random.choice(items) * 2",
    ],
)
def test_code_that_cannot_be_followed_gives_no_question_and_stops_no_other(quiz_on, body):
    assert quiz_on(f"def longest_run(items):\n    {body}\n").size == 0
    assert quiz_on(LOOP).size >= 3


@pytest.mark.full
def test_the_sentiment_assignment_has_a_quiz_in_every_style_and_none_on_its_stubs(judge):
    maker = QuizMaker(judge)
    for style in sorted(FOLDERS.alternatives.iterdir()):
        files = solved_files() | {path.name: path.read_bytes() for path in style.glob("*.py")}
        assert 3 <= maker.quiz_for(style.name, files).size <= 5, style.name
    assert maker.quiz_for("s", student_files()).size == 0


def graded_class(folder, settings=""):
    course_in(folder, settings)
    work = {"ada": LOOP, "bo": MARKUP, "cy": "def longest_run(items):\n    pass\n"}
    write_files(folder / "in", {f"{name}/runs.py": source for name, source in work.items()})
    batch(folder, "--course", folder / "hw/course.toml")
    return folder / "out"


def batch(folder, *options):
    assert main(list(map(str, ["batch", folder / "in", "--out", folder / "out", *options]))) == 0


@pytest.mark.slow
def test_the_command_writes_pages_without_answers_and_changes_no_grade(tmp_path, capsys):
    out = graded_class(tmp_path)
    grades = (out / "grades.csv").read_bytes()
    assert main(["quiz", str(out), "ada"]) == 0
    assert [page.name for page in (out / "quiz").iterdir()] == ["ada.html"]
    assert main(["quiz", str(out)]) == 0
    assert "Too little code that runs for 3 questions (1): cy." in capsys.readouterr().out
    paper, keys = (read_html((out / n).read_text()) for n in ("quizzes.html", "quiz-answers.html"))
    assert len(paper.select("article")) == 3 and not paper.select(".reply code, script")
    assert len(keys.select(".reply code")) == len(paper.select(".reply")) >= 6
    assert "</pre><script>alert(1)</script>" in paper.get_text()
    assert (out / "grades.csv").read_bytes() == grades

    earlier = (out / "quiz/bo.html").read_bytes()
    write_files(tmp_path / "in", {"ada/runs.py": NESTED})
    batch(tmp_path)
    assert not (out / "quiz/ada.html").exists()
    assert main(["quiz", str(out)]) == 0
    assert "lengths" in (out / "quiz/ada.html").read_text()
    assert (out / "quiz/bo.html").read_bytes() == earlier
