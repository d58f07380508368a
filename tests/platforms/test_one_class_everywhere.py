"""One small class, through each platform's own files, gets the same final grades.

Ann is three days late. Bob is too, but has an extension. Cy and Di are a pair, as late, and only
Di has an extension. Eve hands in poor work on time, and better work a day late.
"""

import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from nbgrader.api import Gradebook

from tests.support.batched_class import DATA, BatchedClass, work
from tests.support.fake_canvas import TOKEN, FakeCanvas
from tests.support.graded_class import FIRST

LATE = '[late]\ndeadline = "2026-03-07 23:59"\ntime_zone = "UTC"\npercent_per_day = 10\n'
PEOPLE = ["ann", "bob", "cy", "di", "eve"]
IDS = {name: 101 + n for n, name in enumerate(PEOPLE)}
EXTENDED = datetime(2026, 3, 10, 23, 59, tzinfo=UTC)
# Who sent it, on which day of March, and its points for knn.
UPLOADS = [("ann", 10, 40), ("bob", 10, 39), ("cy", 10, 38), ("eve", 5, 10), ("eve", 8, 37)]
LAST = {who: (day, points) for who, day, points in UPLOADS}
FINALS = {"ann": 64, "bob": 93, "cy": 92, "di": 92, "eve": 81}
ROSTER = "Username,Name\n" + "".join(f"{name},{name}\n" for name in PEOPLE)


def noon(day):
    return datetime(2026, 3, day, 12, tzinfo=UTC)


def files(points):
    return {"knn.py": work(points)}


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)  # For nbgrader.
    return BatchedClass(tmp_path, monkeypatch, LATE)


def finals(room):
    state = room.open().state()
    return {
        person.name.lower(): standing.final
        for standing in state.standings
        for person in state.matching.members(standing.student.id) or [standing.student]
    }


def name_the_pair(room, student):
    room.run("roster", room.write("roster.csv", ROSTER), "--match", student, "cy,di")


def answer_the_question_of_extensions(room, *extended):
    assert set(finals(room).values()) == {None}
    for student in extended:
        room.run("override", student, "--extend", f"{EXTENDED:%Y-%m-%d %H:%M}")
    room.run("accept", "deadline", "--everyone")


def type_the_times(room, typed):
    rows = (f"{who},{3 if who in 'bob cy' else ''},{noon(LAST[who][0])}\n" for who in typed)
    room.write("times.csv", "student,days,submitted\n" + "".join(rows))
    room.set_course(f'{LATE}extensions = "times.csv"\n')


def plain_folders(room):
    for who, (_, points) in LAST.items():
        room.put(f"in/{who}", files(points))
    room.first_batch("in")
    name_the_pair(room, "cy")
    type_the_times(room, LAST)


def canvas_download(room):
    for number, (who, (_, points)) in enumerate(LAST.items(), 5001):
        name = f"{'pair' if who == 'cy' else who}_LATE_{IDS[who]}_{number}_knn.py"
        room.put("in", {name: work(points)})
    room.first_batch("in")
    rows = "".join(f"{who},{number},{who},A\n" for who, number in IDS.items())
    export = room.write("export.csv", f"Student,ID,SIS Login ID,Section\n{rows}")
    room.run("roster", export, "--groups", room.write("g.csv", "Name,Group\ncy,pair\ndi,pair\n"))
    type_the_times(room, LAST)


def moodle(room):
    header = "Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Group,Grade,"
    rows = [f"{header}Maximum Grade,Last modified (submission)"]
    for who, number in IDS.items():
        team, (day, points) = f"Team {who}".replace("di", "cy"), LAST[who.replace("di", "cy")]
        room.put(f"in/{team}_{200 + IDS[team[5:]]}_assignsubmission_file", files(points))
        status = "Submitted" + " - Extension granted until: 10 March 2026, 11:59 PM" * (
            who == "bob"
        )
        due = f"{10 if who == 'di' else 7} March 2026, 11:59 PM"
        time = f"{day} March 2026, 12:00 PM"
        rows.append(f'Participant {number},{who},"{status}",,"{due}",,{team},,100,"{time}"')
    room.first_batch("in")
    room.run("roster", room.write("worksheet.csv", "\n".join(rows)))


def gradescope(room):
    index = {}
    for who, (day, points) in LAST.items():
        room.put(f"in/submission_{IDS[who]}", files(points))
        team = [{":name": name, ":sid": IDS[name]} for name in [who, *["di"] * (who == "cy")]]
        index[f"submission_{IDS[who]}"] = {":submitters": team, ":created_at": str(noon(day))}
    room.write("in/submission_metadata.yml", yaml.dump(index))
    room.first_batch("in")
    answer_the_question_of_extensions(room, "bob", "di")


def blackboard(room):
    for who, day, points in UPLOADS:
        room.put_attempt("in", who, day, files(points))
    room.first_batch("in")
    name_the_pair(room, "cy")
    answer_the_question_of_extensions(room, "bob", "cy")


def brightspace(room):
    for who, day, points in UPLOADS:
        room.put(f"in/{IDS[who]}-4001 - {who} - Mar {day}, 2026 1200 PM", files(points))
    room.first_batch("in")
    name_the_pair(room, "cy_103")
    answer_the_question_of_extensions(room, "bob", "cy_103")


def nbgrader(room):
    for who, (day, points) in LAST.items():
        stamp = {"timestamp.txt": f"{noon(day):%Y-%m-%d %H:%M:%S} UTC"}
        room.put(f"in/submitted/{who}/hw1", files(points) | stamp)
    with Gradebook(f"sqlite:///{room.folder}/in/gradebook.db") as gradebook:
        gradebook.add_assignment("hw1")
        for who in ("bob", "cy"):
            gradebook.add_student(who)
            gradebook.add_submission("hw1", who, extension=timedelta(days=3))
    room.first_batch("in/submitted")
    name_the_pair(room, "cy")


@pytest.mark.filterwarnings("ignore:Object of type <SubmittedAssignment>")
@pytest.mark.parametrize(
    "hand_in",
    [plain_folders, canvas_download, moodle, gradescope, blackboard, brightspace, nbgrader],
)
def test_through_files(room, hand_in):
    hand_in(room)
    assert finals(room) == FINALS


@pytest.mark.parametrize("canvas_deducts", [True, False])
def test_through_canvas(room, monkeypatch, canvas_deducts):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with FakeCanvas() as canvas:
        canvas.percent_per_day = 10 if canvas_deducts else None
        for who in PEOPLE:
            days = 0 if who in ("bob", "di") else 3
            canvas.submissions[canvas.enrol(who)].due = EXTENDED - timedelta(days=days)
        canvas.add_group("pair", [IDS["cy"], IDS["di"]])
        for who, day, points in UPLOADS:
            canvas.submit(IDS[who], {"knn.py": work(points).encode()}, noon(day))
        room.command(
            "canvas", "pull", canvas.address, "--out", room.out, "--course", room.course, *DATA
        )
        shown = room.command("canvas", "push", room.out, "--yes")
        if canvas_deducts:  # It goes by each member's own due date, and would give 62 and 92.
            assert "different late penalties within their group" in shown
            assert canvas.scores().get(IDS["cy"]) is canvas.scores().get(IDS["di"]) is None
            canvas.submissions[IDS["cy"]].due = EXTENDED
            room.command("canvas", "push", room.out, "--yes")
    assert {who: canvas.scores()[number] for who, number in IDS.items()} == FINALS


def from_gradescope(room, day, *names):
    folder = f"{day}/submission_{day}"
    room.put(folder, {"knn.py": work(30, "Because.")})
    details = {":submitters": [{":name": name} for name in names], ":created_at": str(noon(day))}
    room.write(f"{day}/submission_metadata.yml", yaml.dump({f"submission_{day}": details}))
    room.first_batch(str(day))


def mark(room, who, score):
    answer = room.open().state().standing(who).answers[FIRST]
    room.open().mark(who, FIRST, answer=answer.key, seen=answer.version, score=score)


def test_what_was_decided_before_a_pair_formed_is_neither_lost_nor_kept_for_one(room):
    from_gradescope(room, 4, "cy")
    mark(room, "cy", 2)
    room.run("override", "cy", "--part", "knn", "--points", 35, "--reason", "Agreed")
    from_gradescope(room, 5, "cy", "di")
    mark(room, "di", 0.5)
    assert "the first is 2. Then came 0.5" in room.run("questions")
    room.run("accept", "clash", "cy")
    assert finals(room) == {"cy": None, "di": None}
    room.run("override", "di", "--part", "knn", "--points", 35, "--reason", "Agreed")
    assert finals(room) == {"cy": 91, "di": 91}


def test_to_accept_one_difference_in_a_pair_hides_no_other(room):
    from_gradescope(room, 4, "cy")
    room.run("override", "cy", "--part", "knn", "--points", 35, "--reason", "Agreed")
    room.run("override", "cy", "--extra-credit", "--points", 1, "--reason", "Found an error")
    from_gradescope(room, 5, "cy", "di")
    mark(room, "di", 2)
    room.run("accept", "team", "cy")
    assert finals(room) == {"cy": 92, "di": 86}
    room.run("override", "di", "--part", "knn", "--points", 35, "--reason", "Agreed")
    assert finals(room) == {"cy": None, "di": None}


@pytest.mark.parametrize("row", ["di,,2026-03-07 20:00", "di,3,", "cy,,2026-03-07 20:00"])
def test_the_extensions_file_reaches_a_pair_by_either_name(room, row):
    from_gradescope(room, 10, "cy", "di")
    mark(room, "cy", 0)
    for days in (2, 1):
        room.open().extend("cy", days=days)
    room.write("times.csv", f"student,days,submitted\n{row}\n")
    room.set_course(f'{LATE}extensions = "times.csv"\n')
    assert finals(room) == {"cy": 84, "di": 84}


def test_a_gradescope_pair_shares_its_marks_and_overrides(room):
    from_gradescope(room, 5, "cy", "di")
    assert [row["student"] for row in room.rows("marking.csv")].count("di") == 0
    room.run("marks", room.type_marks({"cy": {"mark": "2"}}))
    room.run("override", "di", "--part", "knn", "--points", 35, "--reason", "Agreed")
    assert finals(room) == {"cy": 91, "di": 91}
    room.run("history", "--undo", len(room.open().history()))
    assert finals(room) == {"cy": 86, "di": 86}
