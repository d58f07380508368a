"""Whole terms in random order, against a model and against invariants that need none.

TERMS=200 pytest tests/classroom/term -k careless_term    runs it for long.
"""

import os

import pytest

from autograder.classroom import book
from autograder.classroom.batch import grading
from autograder.classroom.exports.folder import ExportFolder
from autograder.classroom.grades import attempts, totals, work
from autograder.classroom.verbs import overrides
from tests.classroom.term.term import Term

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
STEPS = 25


@pytest.mark.parametrize("seed", range(int(os.environ.get("TERMS", 2))))
def test_a_careless_term_has_no_wrong_final_total_and_no_stale_file(seed, tmp_path, monkeypatch):
    Term(tmp_path, monkeypatch, seed).run(STEPS)


def without(kind, ask=work.on_the_time):
    return lambda *given: (question for question in ask(*given) if question.kind != kind)


def removing_files_after_the_commit(self, *given, change=book.Book.change):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self.exports, "advance", lambda *_: None)
        outcome = change(self, *given)
    with self.held():
        return outcome


FAULTS = {
    "the input that is named last counts": (attempts, "_lead", lambda *_: None),
    "the same files again are late": (attempts, "sending_of", lambda a, _: attempts.record_of(a)),
    "other files need no regrade": (attempts, "is_read_from", lambda *_: True),
    "an emailed file is graded alone": (
        grading,
        "read",
        lambda course, database, layers, read=grading.read: read(course, database, layers[:1]),
    ),
    "a new seed needs no regrade": (work, "changes_since", lambda *_: []),
    "no time means on time": (work, "on_the_time", without("untimed")),
    "a mistyped extension is passed over": (work, "on_the_time", without("extension")),
    "one person may have two uploads": (work, "on_the_person", lambda *_: ()),
    "a new upload loses to staff's files": (attempts, "rivals", lambda *_: []),
    "a kind override is a cap": (overrides, "takes_nothing", lambda *_: False),
    "upload.csv outlives a change": (ExportFolder, "for_return", lambda _: []),
    "a page outlives a change": (totals.Standing, "shows_the_same_as", lambda *_: True),
    "a kill leaves old files": (book.Book, "change", removing_files_after_the_commit),
}


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_it_finds_a_fault_that_is_put_back(fault, tmp_path, monkeypatch):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError) as found:
        for seed in range(30):
            Term(tmp_path / str(seed), monkeypatch, seed).run(STEPS)
    assert found.value.__notes__, "It must be found by a check, and not in the setting up."
    print(fault, "was found in term", seed)
