"""Worksheets in the order of Moodle's gradingtable.php. The translations are model-written."""

import csv
import io
from datetime import UTC, datetime

import pytest

from autograder.tables.numbers_and_dates import parse_moment
from tests.support.graded_class import LATE, GradedClass, graded, student

# The word for a participant, for an extension, for yes and for no, and the 10th of March at 21:00.
LANGUAGES = {
    "English": (
        "Participant ",
        "Extension granted until: ",
        "Yes",
        "No",
        "Tuesday, 10 March 2026, 9:00 PM",
    ),
    "German": ("Teilnehmer/in", "Verlängert bis: ", "Ja", "Nein", "Dienstag, 10. März 2026, 21:00"),
    "French": ("Participant", "Prolongation : ", "Oui", "Non", "mardi 10 mars 2026, 21:00"),
    "Spanish": ("Participante", "Hasta: ", "Sí", "No", "martes, 10 de marzo de 2026, 21:00"),
    "Finnish": ("Osallistuja", "Lisäaika: ", "Kyllä", "Ei", "tiistai 10. maaliskuuta 2026, 21.00"),
    "Russian": ("Участник", "Продлено: ", "Да", "Нет", "вторник, 10 марта 2026, 21:00"),
    "Japanese": ("参加者", "延長: ", "Yes", "いいえ", "2026年 03月 10日(火曜日) 21:00"),
    "Chinese": ("参与者", "延期到\uff1a", "是", "否", "2026年03月10日 星期二 21:00"),
}
ENGLISH = (
    "Identifier,Full name,Email address,Status,Allow submissions from,Due date,Cut-off date,Grade,"
    "Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Comments"
)


def worksheet(language, no=None, without=()):
    """All came three days late. The second has an override, and the third an extension."""
    participant, until, yes, own_no, time = LANGUAGES[language]
    headings = ENGLISH.split(",") if language == "English" else [f"列{c}" for c in "ABCDEFGHIJKLM"]
    due, rows = time.replace("10", "07", 1).replace("21", "20"), [headings]
    for n, status, own_due, can_change in (
        (1, "", due, yes),
        (2, "", time, yes),
        (3, f" - {until}{time} - ", due, yes),
        (4, "", due, no or own_no),
    ):
        person = [f"{participant}10{n}", f"student0{n}", f"s{n}@example.org", f"Sent{status}"]
        rows.append([*person, "", own_due, "", "", "100,00", can_change, time, "-", ""])
    kept = ([cell for n, cell in enumerate(row) if n not in without] for row in rows)
    csv.writer(text := io.StringIO()).writerows(kept)
    return text.getvalue()


@pytest.fixture
def room(tmp_path):
    return GradedClass(tmp_path, [(student(n, "moodle"), graded()) for n in (1, 2, 3, 4)], LATE)


@pytest.mark.parametrize("language", LANGUAGES)
def test_times_overrides_extensions_and_locks_are_read(room, language):
    room.run("finish", room.write("worksheet.csv", worksheet(language)))
    assert list(room.grades("final").values()) == ["64", "94", "94", "64"]
    assert [list(row.values())[7] for row in room.rows("upload.csv")] == ["64", "94", "94", ""]


def test_what_is_not_clear_is_asked_by_its_column(room):
    assert "'列J'" in room.refused("finish", room.write("a.csv", worksheet("German", no="Nicht")))
    assert "'列F'" in room.refused("roster", room.write("b.csv", worksheet("German", without=[4])))


@pytest.mark.parametrize(
    "text",
    ["Dienstag, 03.04.2026, 21:00", "10 มีนาคม 2569 21:00", "gestern 2026", "31 février 2026"],
)
def test_a_foreign_date_that_is_not_certain_is_refused(text):
    with pytest.raises(ValueError, match="Write it like"):
        parse_moment(text, UTC)


def test_a_foreign_day_alone_means_its_last_minute():
    assert parse_moment("3 de abril de 2026", UTC) == datetime(2026, 4, 3, 23, 59, tzinfo=UTC)
