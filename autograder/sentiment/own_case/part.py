"""The case as a part: the facts that the student wrote out, and what their marker is shown."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.common.notebook.cells import UnreadableNotebook, check_code_size, read_cells
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.plugins import Plugin
from autograder.results import Check, Result, Variant
from autograder.rounding import rounded
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sentiment.accuracy.reference_votes import numbered_labels
from autograder.sentiment.accuracy.second_run import FUNCTIONS
from autograder.sentiment.accuracy.student_pipeline import StudentPipeline
from autograder.sentiment.common import case_answers
from autograder.sentiment.common.case_answers import KEY_FILE, K, Key, Verdict, sign
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.sentiment.own_case.key import OwnCase, Truth, key_for, truth_of
from autograder.submission import Submission
from autograder.text import clip

_QUESTION = "written.your_case"
_CHECKS = (
    ("neighbors", "You found your sentence's neighbours", "E1", 2),
    ("words", "You found the words that made them near", "E2", 2),
    ("forecast", "You chose a change, and made a forecast", "E3", 1),
    ("label", "You found the label after the change", "E4", 1),
    ("dev_accuracy", "You found the dev accuracy after the change", "E5", 2),
)
_STAFF_ID = "staff"
_PARTS_SHOWN = 4


class CasePart(Plugin):
    @cached_property
    def _truth(self) -> Truth:
        return truth_of(self.course)

    @cached_property
    def _key(self) -> Key:
        return key_for(self.course, self._truth)

    @cached_property
    def _pipeline(self) -> StudentPipeline:
        train, dev = (frame["sentence"].tolist() for frame in (self.corpus.train, self.corpus.dev))
        labels, classes = numbered_labels(self.corpus)
        return StudentPipeline(train, labels[classes], dev, self.settings.limits)

    def blank_checks(self) -> list[Check]:
        cite = self.course.cite
        return [
            Check(id=f"case.{name}", part="case", title=title, rule=cite(rule), max_score=value)
            for name, title, rule, value in _CHECKS
        ]

    def facts(self) -> dict[str, Any]:
        return {"case_changes": self._truth.changes, "cases_are_wrong": self._truth.are_wrong}

    def handed_out(self) -> dict[str, str]:
        return {KEY_FILE: json.dumps(self._key) + "\n"}

    def adapt_reference(self, reference: Submission) -> Submission:
        """With the blanks of the notebook filled in. A solution with no notebook gets ours."""
        assignment, case = (
            self.course.assignment,
            self._case(case_answers.case_for(_STAFF_ID, self._key)),
        )
        name, nearest, label = str(assignment.notebook), case.neighbors[:K], case.labels_after[0][0]
        values = (
            *(_STAFF_ID, [n.row for n in nearest], [n.words[0] for n in nearest]),
            *(self._truth.changes[0], label, label),
            round(self._truth.right_after[0][0] / len(self.corpus.dev), 4),
        )
        answers = dict(zip(case_answers.NAMES, values, strict=True))
        master = assignment.folders.reference / name
        document = json.loads(reference.files.get(name) or master.read_bytes())
        for cell in document["cells"]:
            source = "".join(cell["source"])
            filled = re.sub(
                r"(?m)^(MY_\w+) = None", lambda m: f"{m[1]} = {answers[m[1]]!r}", source
            )
            cell["source"] = filled.splitlines(keepends=True)
        return Submission({**reference.files, name: json.dumps(document, indent=1).encode()})

    def score(self, grader: ModuleGrader, result: Result) -> list[Check]:
        with suppress(Mismatch):
            answers = self._answers(grader.session.files)
            if worked := case_answers.case_worked(answers, self._key):
                result.variants[_QUESTION] = self._variant(answers, worked)
                result.notes += filter(None, [case_answers.remark_on(answers, self._key)])
        return self.replay(grader)

    def replay(self, grader: ModuleGrader) -> list[Check]:
        checks = self.blank_checks()
        try:
            verdicts = self._verdicts(grader, self._answers(grader.session.files))
        except Mismatch as fault:
            for check in checks:
                grader.report_fault(check, fault)
            return checks
        for check, (share, message, is_started) in zip(checks, verdicts, strict=True):
            check.score, check.message = rounded(share * check.max_score), message
            check.outcome = "passed" if share == 1 else "failed" if is_started else "not_attempted"
        return checks

    def _answers(self, files: Mapping[str, bytes]) -> dict[str, Any]:
        if (name := str(self.course.assignment.notebook)) not in files:
            raise Mismatch(f"{name} was not handed in.", outcome="blocked")
        try:
            sources = [cell.source for cell in read_cells(files[name]) if cell.kind == "code"]
            check_code_size(sources)
        except UnreadableNotebook as error:
            raise Mismatch(f"{name} cannot be read: {error}.", outcome="blocked") from None
        if not (answers := case_answers.read_answers(sources)):
            raise Mismatch("You have not started your own case.", outcome="not_attempted")
        return answers

    def _verdicts(self, grader: ModuleGrader, answers: dict[str, Any]) -> list[Verdict]:
        """One slip costs once: what the student's own faulty function gives is right too."""
        true = list(case_answers.verdicts(answers, self._key).values())
        used = {*FUNCTIONS, "term_contributions"}
        faulty = [a for a in grader.accounts if a.name.name in used and a.scored_failures]
        worked = case_answers.case_worked(answers, self._key)
        is_lost = any(verdict.share < 1 and verdict.is_started for verdict in true)
        if not (worked and is_lost and faulty and all(account.has_credit for account in faulty)):
            return true
        key = self._key_by_their_code(grader, worked["row"], answers)
        names = ", ".join(account.name.name for account in faulty)
        kind = f"That is what your own {names} gives, and its slip has been paid for."
        return [
            own._replace(message=kind if own.share == 1 else own.message)
            if own.share > verdict.share
            else verdict
            for verdict, own in zip(true, case_answers.verdicts(answers, key).values(), strict=True)
        ]

    def _key_by_their_code(self, grader: ModuleGrader, row: int, answers: dict[str, Any]) -> Key:
        case: dict[str, Any] = {"row": row, "sure": [], "tied": [], "words": [], "labels": []}
        key, session = {**self._key, "cases": [case], "accuracies": []}, grader.session
        self._pipeline.start(session)
        # The reply is the student's word, and may have any shape.
        with suppress(CallError, Mismatch, TypeError, ValueError):
            explain = Step("pipeline", "explain", (row,))
            for other, word in self._pipeline.fitted(grader, BASELINE, explain)[:K]:
                case["sure"].append(sign(row, other))
                case["words"].append(sign(row, other, word))
        if change := case_answers.change_in(answers, key):
            with suppress(CallError, Mismatch):
                labels = np.array([*key["labels"], None], dtype=object)
                predicted = labels[self._pipeline.predict(grader, BASELINE | change)]
                case["labels"] = [sign(row, change, predicted[row])]
                right = int(np.sum(predicted == self.corpus.dev["label"].to_numpy()))
                key["accuracies"] = [sign(change, right)]
        session.restart()
        return key

    def _case(self, signs: Mapping[str, Any]) -> OwnCase:
        return next(case for case in self._truth.cases if case.row == signs["row"])

    def _variant(self, answers: dict[str, Any], worked: Mapping[str, Any]) -> Variant:
        case, truth, student = self._case(worked), self._truth, case_answers.typed_id(answers)
        train, dev = self.corpus.train, self.corpus.dev
        sentence, label = dev.iloc[case.row][["sentence", "label"]]
        facts = [f"The sentence, with the label {label}: {sentence}"]
        if change := case_answers.change_in(answers, self._key):
            place = truth.changes.index(change)
            after = dict.fromkeys(f"{right / len(dev):.3f}" for right in truth.right_after[place])
            forecast = clip(str(answers.get("MY_FORECAST", "not made")), 40)
            facts += [
                f"The change {change} gives it {' or '.join(map(str, case.labels_after[place]))}. "
                f"The forecast was {forecast}.",
                f"Dev accuracy is {truth.right_before / len(dev):.3f} before the change, and "
                f"{' to '.join(after)} after it.",
            ]
        table = [["Neighbour", "Label", "Similarity", "Its largest parts"]]
        for neighbor in case.neighbors[: 2 * K]:
            text, its_label = train.iloc[neighbor.row][["sentence", "label"]]
            parts = list(neighbor.parts.items())[:_PARTS_SHOWN]
            similarity = (
                f"{sum(neighbor.parts.values()):.2f}{' (tied)' if neighbor.is_tied else ''}"
            )
            shared = ", ".join(f"{token} {part:.2f}" for token, part in parts)
            table.append([clip(text, 300), str(its_label), similarity, shared])
        return Variant(
            name=f"dev row {case.row}",
            typed_id=student,
            is_that_ids=not case_answers.remark_on(answers, self._key),
            facts=facts,
            table=table,
        )
