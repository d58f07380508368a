"""Runs a student's own modules as one classifier, in their worker."""

import numbers
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from autograder.common.compare import Mismatch, as_array
from autograder.course.settings import Limits
from autograder.judge.modules.grader import ModuleGrader
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sandbox.trusted.session import Lent, Session
from autograder.sentiment.accuracy.reference_votes import QUERIES_PER_BATCH
from autograder.sentiment.common import pipeline_driver
from autograder.sentiment.common.hyperparameters import read_final_settings

_DRIVER = "_pipeline_driver"
_DRIVER_SOURCE = Path(pipeline_driver.__file__).read_text(encoding="utf-8")
_TRIAL_ROWS = 50
_BOARD_SIDE = 4
_ROWS_PER_SQUARE = 9


class StudentPipeline:
    """One training set and its queries, for any student. Methods raise CallError or Mismatch."""

    def __init__(
        self, train: list[str], labels: np.ndarray, queries: list[str], limits: Limits
    ) -> None:
        self._limits, self._labels = limits, np.unique(labels)
        self._n_train, self._n_queries = len(train), len(queries)
        self._build = Step(_DRIVER, "Pipeline", (train, labels, queries), keep="pipeline")
        trial = (train[:_TRIAL_ROWS], labels[:_TRIAL_ROWS], train[:4])
        self._build_trial = Step(_DRIVER, "Pipeline", trial, keep="trial")

    @staticmethod
    def start(session: Session, lent: Lent | None = None) -> None:
        session.restart(lent)
        session.define(_DRIVER, _DRIVER_SOURCE)

    def final_settings(self, session: Session) -> dict[str, Any]:
        require_files(session, "vectorization.py", "knn.py", "tuning.py")
        settings = read_final_settings(session.call([Step("tuning", "FINAL_SETTINGS")]).value)
        if settings["k"] > self._n_train:
            raise Mismatch("FINAL_SETTINGS['k'] is more than the number of training rows.")
        return settings

    def predict(self, grader: ModuleGrader, settings: dict[str, Any], **ready: Any) -> list[int]:
        """A class number for each query, or -1 for what is no label. `ready` goes to `fit`."""
        session, limits = grader.session, self._limits
        require_files(session, "vectorization.py", "knn.py")
        starts = range(0, self._n_queries, QUERIES_PER_BATCH)
        budget = Budget(session, limits.pipeline_seconds)
        # Allow for uneven batches, but do not wait minutes for one that will never end.
        per_batch = max(limits.large_call_seconds, 3 * limits.pipeline_seconds / len(starts))
        if not ready and any(failure.is_runaway for failure in grader.failures.values()):
            fit = Step("trial", "fit", (settings | {"k": 1, "min_df": 1},))
            predict = Step("trial", "predict", (0, 4))
            budget.call(limits.call_seconds, self._build_trial, fit, predict)
        build = [] if session.has("pipeline") else [self._build]
        budget.call(limits.pipeline_seconds, *build, Step("pipeline", "fit", (settings,), ready))
        predicted = []
        for start in starts:
            stop = min(start + QUERIES_PER_BATCH, self._n_queries)
            labels = budget.call(per_batch, Step("pipeline", "predict", (start, stop)))
            predicted += self._class_numbers(labels, stop - start)
        return predicted

    def fitted(self, grader: ModuleGrader, settings: dict[str, Any], step: Step) -> Any:
        """What one step gives on the pipeline, once that has been fitted."""
        require_files(grader.session, "vectorization.py", "knn.py")
        steps = [self._build, Step("pipeline", "fit", (settings,)), step]
        seconds = self._limits.pipeline_seconds
        return Budget(grader.session, seconds).call(seconds, *steps)

    def votes_among_neighbors(self, session: Session, metric: str) -> bool:
        """Whether the classifier learns a chessboard, as any kNN does and no linear model can.

        The rows have unit length and the labels are the corpus's, so that most slips do not show.
        """
        squares = np.array(list(np.ndindex(_BOARD_SIDE, _BOARD_SIDE)))
        colours = squares.sum(axis=1) % 2
        train = _board_rows(np.tile(squares, (_ROWS_PER_SQUARE, 1)), column=-1)
        labels = self._labels[np.tile(colours, _ROWS_PER_SQUARE)]
        steps = [
            Step("knn", "KNNClassifier", (5, metric), keep="board"),
            Step("board", "fit", (train, labels)),
            Step("board", "predict", (_board_rows(squares, column=-2),)),
        ]
        self.start(session)
        try:
            reply = session.call(steps, self._limits.large_call_seconds, watch_arguments=False)
            return bool(np.mean(self._class_numbers(reply.value, len(squares)) == colours) > 0.85)
        except (CallError, Mismatch):
            return False

    def _class_numbers(self, predictions: Any, count: int) -> list[int]:
        try:
            labels = as_array(predictions, np.empty(count, dtype=object))
        except Mismatch:
            raise Mismatch("KNNClassifier.predict did not give one label per row.") from None
        numbering = {label: n for n, label in enumerate(self._labels.tolist())}
        return [
            numbering.get(label, -1) if isinstance(label, str | numbers.Real) else -1
            for label in labels.tolist()
        ]


class Budget:
    """Seconds that several calls share."""

    def __init__(self, session: Session, seconds: float) -> None:
        self._session, self._stop_at = session, session.seconds_spent + seconds

    def call(self, seconds: float, *steps: Step) -> Any:
        if (left := self._stop_at - self._session.seconds_spent) <= 0:
            raise CallError("timeout")
        return self._session.call(steps, min(seconds, left), watch_arguments=False).value


def require_files(session: Session, *files: str) -> None:
    for file in files:
        if file not in session.files:
            raise Mismatch(f"{file} is missing from your submission.", outcome="blocked")


def _board_rows(squares: np.ndarray, column: int) -> sparse.csr_array:
    """A token for the rank, one for the file, and `column`, so that no distance is 0."""
    rows = np.zeros((len(squares), 2 * _BOARD_SIDE + 2))
    np.put_along_axis(rows, squares + np.array([0, _BOARD_SIDE]), 1, axis=1)
    rows[:, column] = 1
    return sparse.csr_array(rows / np.sqrt(3))
