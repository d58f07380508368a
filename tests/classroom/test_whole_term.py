"""A term of batches, resubmissions, decisions and exports in random order, against a model."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from autograder.classroom import actions
from autograder.rounding import rounded
from autograder.text import points
from tests.support.batched_class import BatchedClass, work
from tests.support.graded_class import FIRST

ANN, BOB, CEM = STUDENTS = ("ann", "bob", "cem")
students = st.sampled_from(STUDENTS)
works = st.tuples(st.sampled_from([10, 40]), st.sampled_from(["a", "b"]), st.booleans())
shares = st.sampled_from([0, 0.5, 1])
WHY = ("--reason", "Agreed")
COURSE = """
[points]
written = {written}
[late]
deadline = "2026-03-07 23:59"
time_zone = "UTC"
percent_per_day = {percent}
extensions = "extensions.csv"
"""


class Model:
    """What the totals must be. Only Bob is late, by one day."""

    def __init__(self):
        self.written, self.percent = 6, 10
        self.uploads = dict.fromkeys(STUDENTS, ((40, "a", False),))
        self.graded = {who: versions[0] for who, versions in self.uploads.items()}
        self.values, self.log = {}, []

    def decide(self, topic, value, made=None):
        """An undo gives the value back its old place in the order."""
        if (before := self.values.get(topic, (None, 0)))[0] != value:
            self.log.append((topic, before, value))
            self.values[topic] = value, made or len(self.log)

    def value(self, *topic):
        return self.values.get(topic, (None, 0))[0]

    def grade(self):
        for who, versions in self.uploads.items():
            chosen_among = self.value("settled", who)
            is_clear = len(versions) == 1 or chosen_among == versions
            self.graded[who] = versions[-1] if is_clear else None

    def total(self, who):
        """The score, and whether it is final."""
        most, total = 94 + self.written, self.value("total", who)
        since = self.values["total", who][1] if total else 0
        extras = [self.values.get(("extra", owner), (None, 0)) for owner in ("", who)]
        extra = sum(value or 0 for value, number in extras if number > since)
        if total:
            return rounded(rounded(total[0] * most / total[1]) + extra), True
        if self.graded[who] is None:
            return None, False
        knn, answer, held, *_ = self.graded[who]
        own, mark = self.value("knn", who), self.value("mark", who, answer)
        knn = max(own[0] if own else knn, self.value("knn", "") or 0)
        score = 54 + knn + (mark[0] * self.written / 3 if mark else 0)
        if who == BOB and not self.value("extension", who):
            score -= most * self.percent / 100
        lifted = self.graded[who] in (self.value("hold", who), own and own[1])
        return rounded(score + extra), bool(mark) and (lifted or not held)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch, self.model = pytest.MonkeyPatch(), Model()
        self.room = BatchedClass(Path(tempfile.mkdtemp()), self.patch)
        self.room.write("extensions.csv", "student,submitted\nbob,2026-03-08 12:00\n")
        self.room.write("export.csv", "ID,HW\nann,\nbob,\ncem,\n")
        self.sent = 0
        self.set_course()
        for who in STUDENTS:
            self.room.upload(f"download/{who}", work(40, "a"))
        self.shown, self.copies = self.room.first_batch("download"), []
        self.reported = {who: self.model.total(who) for who in STUDENTS}
        self.desk = actions.open_class(self.room.out)

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.room.folder)

    def set_course(self):
        self.room.set_course(COURSE.format(written=self.model.written, percent=self.model.percent))

    def run(self, *arguments, status=0):
        self.shown += self.room.run(*arguments, status=status)

    def graded_students(self):
        return [who for who in STUDENTS if self.model.graded[who]]

    @rule(
        who=students,
        versions=st.lists(works, min_size=1, max_size=2, unique_by=lambda w: w[0]),
        by=st.sampled_from(["download", "emailed"]),
    )
    def resubmit(self, who, versions, by):
        """No two uploads are the same, since a repeat of old work would not count as new."""
        self.sent += 1
        versions = [(*version, self.sent) for version in versions]
        self.room.upload(f"{by}/{who}", *(f"{work(*v[:3])}# {v[3]}" for v in versions))
        self.model.uploads[who] = tuple(versions)
        self.batch(by)

    def batch(self, *inputs):
        self.model.grade()
        self.shown += self.room.batch(*inputs)

    @precondition(lambda self: any(len(v) > 1 for v in self.model.uploads.values()))
    @rule()
    def settle(self):
        who = next(who for who, versions in self.model.uploads.items() if len(versions) > 1)
        self.model.decide(("settled", who), self.model.uploads[who])
        self.model.grade()
        self.run("settle", who, "--use", "knn (2).py", "--regrade")

    @rule(who=students, share=shares, at_desk=st.booleans())
    def mark(self, who, share, at_desk):
        if not (graded := self.model.graded[who]):
            return
        comment, score = f"Remark {len(self.model.log)}.", share * self.model.written / 3
        self.model.decide(("mark", who, graded[1]), (share, comment))
        if at_desk:
            ledger, answer = self.desk.ledger("Ana"), self.desk.standing(who).answers[FIRST]
            seen = {"answer": answer.key, "seen": answer.version}
            proposal = actions.mark(ledger, who, FIRST, **seen, score=score, comment=comment)
            foreseen = [(move.student, move.after) for move in actions.preview(ledger, proposal)]
            outcome = actions.apply(ledger, proposal)
            assert foreseen == [(move.student, move.after) for move in outcome.moves]
            self.shown += "\n".join([*outcome.lines, *actions.refresh_files(ledger)])
        else:
            cells = {who: {"mark": score, "comment": comment}}
            copy = self.room.type_marks(cells, self.room.folder / f"{len(self.copies)}.csv")
            self.copies.append(copy)
            self.run("marks", copy)

    @precondition(lambda self: self.copies)
    @rule(number=st.integers(0, 9))
    def read_an_old_copy(self, number):
        self.run("marks", self.copies[number % len(self.copies)])

    @rule(who=students, knn=st.sampled_from([5, 40, 41]))
    def override_part(self, who, knn):
        if is_valid := bool(self.model.graded[who]) and knn <= 40:
            self.model.decide(("knn", who), (knn, self.model.graded[who]))
        self.run("override", who, "--part", "knn", "--points", knn, *WHY, status=int(not is_valid))

    @precondition(graded_students)
    @rule(knn=st.sampled_from([20, 40]))
    def override_everyone(self, knn):
        self.model.decide(("knn", ""), knn)
        self.run("override", "--everyone", "--part", "knn", "--points", knn, *WHY)

    @rule(who=students, total=st.sampled_from([0, 70]))
    def override_total(self, who, total):
        self.model.decide(("total", who), (total, 94 + self.model.written, self.model.graded[who]))
        self.run("override", who, "--total", "--points", total, *WHY)

    @precondition(graded_students)
    @rule(who=st.sampled_from(["", ANN, BOB]), extra=st.sampled_from([1.5, 8]))
    def extra_credit(self, who, extra):
        self.model.decide(("extra", who), extra)
        self.run("override", who or "--everyone", "--extra-credit", "--points", extra, *WHY)

    @rule()
    def extend(self):
        self.model.decide(("extension", BOB), True)
        self.run("override", BOB, "--extend", "2026-03-09", *WHY)

    @rule(who=students)
    def clear_hold(self, who):
        if self.desk.standing(who).holds:
            self.model.decide(("hold", who), self.model.graded[who])
            self.run("override", who, "--clear-hold", *WHY)

    @precondition(lambda self: self.model.log)
    @rule(back=st.integers(0, 3))
    def undo(self, back):
        number = max(1, len(self.model.log) - back)
        topic, before, after = self.model.log[number - 1]
        if stands := self.model.value(*topic) == after:
            self.model.decide(topic, *before)
        self.run("history", "--undo", number, status=int(not stands))
        if topic[0] == "settled":
            self.batch()

    @rule(written=st.sampled_from([6, 12]), percent=st.sampled_from([0, 10]))
    def change_settings(self, written, percent):
        self.model.written, self.model.percent = written, percent
        self.set_course()
        self.run("handback")

    @rule()
    def export(self):
        most = 94 + self.model.written
        self.run("gradebook", self.room.folder / "export.csv", "--column", "HW", "--out-of", most)
        uploaded = {row["ID"]: row["HW"] for row in self.room.rows("upload.csv")}
        assert uploaded == self.room.grades("final")

    @invariant()
    def no_decision_is_lost(self):
        assert len(actions.history(self.desk.ledger())) == len(self.model.log)

    @invariant()
    def no_total_moves_without_a_reported_cause(self):
        now = {who: self.model.total(who) for who in STUDENTS}
        said = dict(re.findall(r"^  (\w+): (\S+ -> \S+) \(\w.+\)$", self.shown, re.MULTILINE))
        assert said == {
            who: f"{in_words(self.reported[who][0])} -> {in_words(now[who][0])}"
            for who in STUDENTS
            if now[who] != self.reported[who]
        }
        assert "a change in the course file or the roster" not in self.shown
        self.shown, self.reported = "", now

    @invariant()
    def everything_shows_the_same_totals(self):
        page = (self.room.out / "class.html").read_text(encoding="utf-8")
        cells = re.findall(r'<td class="(held|final)"[^>]*>([^<]*)<', page)
        for who, row, cell in zip(STUDENTS, self.room.rows("grades.csv"), cells, strict=True):
            score, is_final = self.model.total(who)
            shown, feedback = "" if score is None else points(score), self.room.feedback(who)
            assert (row["score"], row["final"]) == (shown, shown * is_final)
            assert cell == ("final" if is_final else "held", in_words(score))
            assert self.desk.standing(who).final == (score if is_final else None)
            text = " ".join(re.sub(r"<[^>]*>", " ", feedback.partition("<body")[2]).split())
            assert (f" {shown} / {row['max_score']}" if shown else "withheld") in text
            if (graded := self.model.graded[who]) and (
                m := self.model.value("mark", who, graded[1])
            ):
                assert m[1] in text


def in_words(score):
    return "none" if score is None else points(score)


TestTerm = pytest.mark.slow(Term.TestCase)
TestTerm.settings = settings(
    max_examples=6,
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
