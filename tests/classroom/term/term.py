"""A term of careless steps in a seeded order, through the commands and the desk."""

import io
import os
import random
import shutil
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from autograder import paths
from autograder.classroom.room import Classroom
from autograder.classroom.store.database import Row
from autograder.desk import jobs
from autograder.desk.app import create_app
from autograder.desk.pages.answer_rows import handle_of
from autograder.desk.state import Desk
from tests.classroom.term.model import Knn, Model, Sent
from tests.support.batched_class import BatchedClass, metrics, work
from tests.support.desk import fields_of, signed_in
from tests.support.graded_class import FIRST

TIMED, STUDENTS = ("ann", "bob"), ("ann", "bob", "dee")
WHY = ("--reason", "Agreed")
COURSE = """data = "{data}"
[assignment]
title = "{title}"
[points]
written = {model.written}
[late]
deadline = "2026-03-07 23:59"
time_zone = "UTC"
percent_per_day = {model.percent}
extensions = "extensions.csv"
"""
FINISH = ("--column", "HW", "--out-of", 100)
# The calls before which a process can be killed, to leave the disk in each of its states.
_WRITES = ("open", "os.remove", "os.rename", "sqlite3.connect")


class Term:
    """Ann and Bob hand in on a platform that tells the time. Dee's plain folder has none."""

    def __init__(self, folder, patch, seed):
        self.draw, self.model, self.names = random.Random(seed), Model(), count()
        self.room, self.title = BatchedClass(folder, patch), "HW 1"
        self.downloads, self.kind_decisions, self.log = [], set(), []
        patch.setattr(jobs.Jobs, "start", self._run_job)
        self.room.write("export.csv", "ID,HW\nann,\nbob,\ndee,\n")
        self.write_course()
        first = {who: Sent(5, self._knn(), 50) for who in TIMED}
        self.model.receive("dee", Sent(None, knn := self._knn(), 50))
        self.room.put("plain/dee", {"knn.py": work(*knn), "metrics.py": metrics(50)})
        self.room.first_batch(self._download(first), "plain")
        self.model.grade()
        self.room.run("finish", self.room.folder / "export.csv", *FINISH)
        self.desk = Desk(self.room.out)
        self.client, self.csrf = signed_in(create_app(self.desk, "the-token"))

    def run(self, steps):
        verbs = [getattr(self, name) for name in dir(self) if name.startswith("step_")]
        verbs += [self.step_mark, self.step_resubmit, self.step_tidy_up] * 2
        try:
            for _ in range(steps):
                self.log.append((verb := self.draw.choice(verbs)).__name__)
                verb(self.draw.choice(STUDENTS))
                self.check()
            self.check_that_the_order_of_the_inputs_changes_nothing()
        except AssertionError as error:
            error.add_note(f"After {self.log}\n{self.model}")
            raise
        finally:
            self.desk.close()

    # Uploads

    def step_resubmit(self, who):
        """Newer or older work, the same files again, or a receipt. Inputs come in any order."""
        who, inputs = self.draw.choice(TIMED), []
        for _ in range(self.draw.choice([1, 2])):
            free = [day for day in range(1, 13) if all(s.day != day for s in self.model.sent[who])]
            knn = self.draw.choice([self._knn(), self.model.work(who)[0], None])
            if free:
                sent = Sent(self.draw.choice(free), knn, knn and 50)
                inputs.append(self._download({who: sent}))
        inputs += self.draw.sample(self.downloads, 1)
        self.draw.shuffle(inputs)
        self._batch(*inputs)

    def step_email_one_file(self, who):
        who, points = self.draw.choice(TIMED), self._new_metrics()
        self.room.put(f"emailed/{who}", {"metrics.py": metrics(points)})
        # As from a zip with no dates. The model knows only the order of the batches.
        os.utime(self.room.folder / f"emailed/{who}/metrics.py", (0, 0))
        self.model.receive(who, Sent(None, None, points, "email"))
        self._batch("emailed")

    def step_add_a_file(self, who):
        points, added = self._new_metrics(), (self.model.value("added", who) or ((), ()))[0]
        if added:
            return
        at_desk, regrade = self.draw.random() < 0.5, self.draw.random() < 0.5
        if at_desk:
            file = io.BytesIO(metrics(points).encode()), "metrics.py"
            self._post("/change", do="replace", student=who, files=file)
        else:
            path = self.room.write("metrics.py", metrics(points))
            self._command("settle", who, "--replace-with", path, *["--regrade"][:regrade])
        staffs = Sent(None, None, points, "staff")
        self.model.decide(("added", who), ((staffs,), tuple(self.model.sent[who])))
        if at_desk or regrade:
            self.model.grade(who)

    def step_regrade_one(self, who):
        self._command("settle", who, "--undo", "--regrade")
        self.model.decide(("added", who), None)
        self.model.grade(who)

    def step_tidy_up(self, who):
        """So that totals do become final."""
        self._batch()
        if self.model.value("rival"):
            self._command("roster", "--match", "ann", "ann")
            self.model.decide(("rival",), None)
        for student in STUDENTS:
            self.step_mark(student)
            self.step_clear_hold(student)

    # Decisions

    def step_mark(self, who):
        if not self.model.is_graded(who):
            return
        share = self.draw.choice([0, 0.5, 1])
        points, answer = share * self.model.written / 3, self._standing(who).answers[FIRST]
        if self.draw.random() < 0.5:
            address = f"/mark/{FIRST}/answers/{handle_of(FIRST, who)}"
            self._post(address, key=answer.key, seen=answer.version, score=points)
        else:
            self.desk.room.export()
            self.room.type_marks({who: {"mark": points}})
            self.room.run("marks")
        self.model.decide(("mark", who, self.model.work(who)[0].answer), share)

    def step_override(self, who):
        if self.model.is_graded(who):
            points, work = self.draw.choice([5, 20, 35]), self.model.work(who)
            value = {
                "points": points,
                "kind": points >= self.model.knn(who, own=False),
                "work": work,
            }
            form = {"do": "override", "target": "part knn", "points": points}
            self._decide(("knn", who), value, form, "--part", "knn", "--points", points)

    def step_waive_for_everyone(self, who):
        points = self.draw.choice([25, 40])
        form = {"do": "override", "target": "part knn", "points": points}
        self._decide(("knn", ""), points, form, "--part", "knn", "--points", points)

    def step_set_total(self, who):
        if self.model.is_graded(who) and self.draw.random() < 0.5:
            points, most = self.draw.choice([40, 85]), 94 + self.model.written
            is_kind = points >= self.model.so_far(who, with_total=False)[0]
            value = {"share": points / most, "kind": is_kind, "work": self.model.work(who)}
            form = {"do": "override", "target": "total", "points": points}
            self._decide(("total", who), value, form, "--total", "--points", points)

    def step_extra_credit(self, who):
        owner, form = self.draw.choice(["", who]), {"do": "extra", "points": 2}
        self._decide(("extra", owner), 2, form, "--extra-credit", "--points", 2)

    def step_extend(self, who):
        until = f"2026-03-{(day := self.draw.choice([8, 10])):02} 23:59"
        self._decide(("extension", who), day, {"do": "extend", "until": until}, "--extend", until)

    def step_type_a_time(self, who):
        if self.model.is_graded(who):
            time = f"2026-03-{(day := self.draw.choice([6, 9])):02} 12:00"
            value, form = (day, self.model.work(who)), {"do": "time", "submitted": time}
            self._decide(("time", who), value, form, "--submitted", time)

    def step_clear_hold(self, who):
        if self.model.is_graded(who) and self._standing(who).holds:
            self.room.run("override", who, "--clear-hold", *WHY)
            self.model.decide(("hold", who), self.model.work(who))

    def step_count_no_time_as_on_time(self, who):
        if any(question.kind == "untimed" for question in self._standing("dee").questions):
            self._post("/change", do="accept", student="", kind="untimed", about="")
            self.model.decide(("untimed",), True)

    def step_match_one_person_twice(self, who):
        self._command("roster", "--match", "ann", "bob")
        self.model.decide(("rival",), True)

    # The course, the files, and accidents

    def step_edit_the_course(self, who):
        name, values = self.draw.choice(
            [("written", [6, 12]), ("percent", [0, 10, 10]), ("seed", [0, 1]), ("title", "AB")]
        )
        setattr(self if name == "title" else self.model, name, self.draw.choice(values))
        self.write_course()
        self._look()

    def step_mistype_an_extension(self, who):
        self.model.has_mistyped_extension = not self.model.has_mistyped_extension
        self.write_course()
        self._look()

    def step_finish(self, who):
        if self.model.value("rival") or self.draw.random() < 0.5:
            self._command("finish")
        else:
            self._post("/finish")
        uploaded = {row["ID"]: row["HW"] for row in self.room.rows("upload.csv")}
        finals, scale = self._finals(), 100 / (94 + self.model.written)
        for student, cell in uploaded.items():
            assert (cell == "") == (finals[student] is None)
            assert not cell or abs(float(cell) - finals[student] * scale) < 0.006

    def step_be_killed(self, who):
        """During a decision for everyone, or during the writing of the files after it."""
        points, moment = self.draw.choice([25, 30, 40]), self.draw.randrange(40)
        arguments = ("override", "--everyone", "--part", "knn", "--points", points, *WHY)
        self.desk.room.export()
        if not (child := os.fork()):
            try:
                _kill_before_write(moment, self.room.out)
                self.room.run(*arguments)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        self.check_that_every_export_equals_one_made_from_a_backup()
        self.room.run(*arguments)
        self.model.decide(("knn", ""), points)

    # What must hold after every step

    def check(self):
        assert self._finals() == {who: self.model.final(who) for who in STUDENTS}
        self.check_that_every_export_equals_one_made_from_a_backup()
        state = self.desk.room.state()
        for topic in self.kind_decisions:
            without = state.after([Row(*topic, None)])
            assert all(state.standing(s).score >= without.standing(s).score for s in STUDENTS), (
                topic
            )

    def check_that_every_export_equals_one_made_from_a_backup(self):
        found, restored = _exports_in(self.room.out), self.room.folder / "restored"
        shutil.rmtree(restored, ignore_errors=True)
        restored.mkdir()
        for name in ("class.db", "class.db-journal"):
            with suppress(FileNotFoundError):
                shutil.copy(self.room.out / name, restored)
        (room := Classroom(restored)).export()
        if {"upload.csv", "feedback.zip"} & found.keys():
            self.room.command("finish", restored)
        fresh = _exports_in(restored)
        assert [name for name, content in found.items() if fresh.get(name) != content] == []
        assert _snapshot(room) == _snapshot(self.desk.room)

    def check_that_the_order_of_the_inputs_changes_nothing(self):
        inputs, seen = [*self.downloads, "plain"], []
        inputs += ["emailed"] if (self.room.folder / "emailed").exists() else []
        for name in ("one way", "another"):
            self.draw.shuffle(inputs)
            places, out = [self.room.folder / each for each in inputs], self.room.folder / name
            self.room.command("batch", *places, "--out", out, "--course", self.room.course)
            seen.append(_snapshot(Classroom(out)))
        assert seen[0] == seen[1]

    # The two doors

    def write_course(self):
        text = COURSE.format(data=paths.PRACTICE_CORPUS, title=self.title, model=self.model)
        self.room.set_course(text, seed=f"the seed of term number {self.model.seed}")
        typo = "catt,2\n" if self.model.has_mistyped_extension else ""
        self.room.write("extensions.csv", f"student,days\n{typo}")

    def _decide(self, topic, value, form, *flags):
        """Through either door. It may be undone at once, which must restore every standing."""
        room, who = self.desk.room, topic[1]
        before, decisions = _snapshot(room), len(room.history())
        if self.draw.random() < 0.5:
            self._post("/change", student=who, reason="Agreed", **form)
        else:
            self._command("override", who or "--everyone", *flags, *WHY)
        if len(room.history()) == decisions:
            return
        decision = room.history()[-1]
        if self.draw.random() < 0.2:
            self._post("/change", do="undo", number=decision.number)
            assert _snapshot(room) == before
            return
        self.model.decided.pop(topic, None)
        self.model.decide(topic, value)
        self.kind_decisions.discard(decision.row.topic)
        has_risen = any(_snapshot(room)[s][0] > before[s][0] for s in STUDENTS)
        if has_risen and decision.before is None and topic[0] != "time":
            self.kind_decisions.add(decision.row.topic)

    def _command(self, *arguments):
        """Now and then twice, which must change nothing more."""
        self.room.run(*arguments)
        if self.draw.random() < 0.25:
            revision = self.desk.room.state().records.revision
            self.room.run(*arguments)
            assert self.desk.room.state().records.revision == revision

    def _batch(self, *inputs):
        self.room.batch(*inputs)
        self.model.grade()
        if self.draw.random() < 0.25:
            revision = self.desk.room.state().records.revision
            self.room.batch(*inputs[::-1])
            assert self.desk.room.state().records.revision == revision

    def _post(self, address, **form):
        reply = self.client.post(address, data={"csrf": self.csrf, **form})
        if address == "/change" and reply.status_code == 200:
            reply = self.client.post(address, data=fields_of(reply, "main form"))
        assert reply.status_code < 400, reply.text

    def _look(self):
        if self.draw.random() < 0.5:
            assert self.client.get("/").status_code == 200
        else:
            self.room.run("questions")

    def _run_job(self, name, who="", lane="", **arguments):
        """The stand-in for the judge is in this process only."""
        if name == "grade":
            jobs._WORK[name](Classroom(self.room.out), **arguments)

    def _standing(self, who):
        return self.desk.room.state().standing(who)

    def _finals(self):
        return {who: self._standing(who).final for who in STUDENTS}

    def _knn(self):
        return Knn(self.draw.choice([10, 30, 40]), self.draw.choice("ab"), self.draw.random() < 0.2)

    def _new_metrics(self):
        """Whole points, and a fraction that makes the file like no other."""
        return self.draw.choice([52, 54]) + next(self.names) / 1000

    def _download(self, attempts):
        name = f"download {next(self.names)}"
        for who, sent in attempts.items():
            files = {"knn.py": work(*sent.knn), "metrics.py": metrics(50)} if sent.knn else {}
            self.room.put_attempt(name, who, sent.day, files)
            self.model.receive(who, sent)
        self.downloads.append(name)
        return name


def _snapshot(room):
    return {
        s.student.id: (s.score, s.final, s.work.id, s.explanations, s.questions)
        for s in room.state().standings
    }


def _exports_in(out):
    files = {path.relative_to(out): path for path in out.rglob("*") if path.is_file()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in files.items()
        if not (name.parts[0].startswith(("class.db", "sheets")) or "/." in f"/{name}")
    }


def _kill_before_write(moment, out):
    writes = count()

    def hook(event, arguments):
        is_ours = event in _WRITES and Path(out).name in str(arguments[0])
        if (
            is_ours
            and (event != "open" or ".partial" in str(arguments[0]))
            and next(writes) == moment
        ):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)
