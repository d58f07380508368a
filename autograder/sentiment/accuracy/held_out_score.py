"""A student's test accuracy, beside their dev accuracy and their forecast."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.results import Result
from autograder.sentiment.accuracy.predictions_file import FILE_NAME, read_predictions
from autograder.sentiment.accuracy.reference_votes import corpus_of
from autograder.text import clip, one_line

_FORECAST_QUESTION = "written.dev_or_test"
_FORECAST = re.compile(
    r"forecast[\s*_`]{0,5}(?::|=|is)[\s*_`~]{0,5}(?:about |around )?(\d{0,3}[.,]?\d{1,6})\s?(%)?",
    re.IGNORECASE,
)
_Z_95 = 1.96
_MOST_USUAL_DROP = 0.15


@dataclass(frozen=True)
class HeldOutScore:
    right: int
    total: int

    @classmethod
    def of(cls, predicted: Sequence[object], labels: Sequence[object]) -> "HeldOutScore":
        return cls(sum(a == b for a, b in zip(predicted, labels, strict=True)), len(labels))

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. scipy.stats has it, but takes a second to import."""
        z2, n = _Z_95**2, self.total
        centre = (self.right + z2 / 2) / (n + z2)
        half = _Z_95 * math.sqrt(self.right * (1 - self.accuracy) + z2 / 4) / (n + z2)
        return max(0.0, centre - half), min(1.0, centre + half)

    def place_of(self, value: float) -> str:
        low, high = self.interval
        return "below" if value < low else "above" if value > high else "inside"

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.accuracy:.3f} ({self.right:,} of {self.total:,} sentences; "
            f"95% confidence interval {low:.3f} to {high:.3f})"
        )


def score_predictions(course: Course, files: Mapping[str, bytes], result: Result) -> None:
    """Faults of the file are told at once. All that depends on the test labels is sealed."""
    corpus = corpus_of(course)
    if corpus.test is None:
        return
    try:
        predicted = read_predictions(files, corpus)
    except Mismatch as fault:
        # Only the notebook's last section writes it, and that needs FINAL_SETTINGS.
        could_be_made = course.assignment.notebook and result.final_accuracy is not None
        if FILE_NAME in files or (could_be_made and corpus.test_labels):
            result.notes.append(f"Your test predictions cannot be scored. {fault.summary}")
        return
    if corpus.test_labels:
        score = HeldOutScore.of(predicted, corpus.test_labels)
        result.sealed.measures["Test accuracy"] = score.accuracy
        result.sealed.remarks.append(" ".join(_remarks(score, result)))


def forecast_in(answer: str) -> float | None:
    """The number in `Forecast: 0.75`, `forecast is 75%` and the like."""
    if not (found := _FORECAST.search(answer)):
        return None
    number = float(found[1].replace(",", "."))
    number = number / 100 if found[2] or number > 1 else number
    return number if number <= 1 else None


def _remarks(score: HeldOutScore, result: Result) -> list[str]:
    remarks = [f"Your test accuracy is {score}."]
    if (dev := result.final_accuracy) is not None:
        remarks.append(f"Your dev accuracy was {dev:.3f}, {score.place_of(dev)} that interval.")
    answer = result.written_answers.get(_FORECAST_QUESTION, "").strip()
    if (forecast := forecast_in(answer)) is not None:
        remarks.append(f"Your forecast was {forecast:.3f}, {score.place_of(forecast)} it.")
    elif answer:
        remarks.append(f'Your forecast was: "{clip(one_line(answer), 300)}"')
    if dev is not None and dev > score.interval[1] + _MOST_USUAL_DROP:
        remarks.append(
            "That drop is too large for chance. Tell the staff, if the file came from your final "
            "settings: your data/test.tsv may differ from theirs."
        )
    elif dev is not None and dev > score.accuracy:
        remarks.append("Settings chosen on dev were partly lucky there, so a drop is usual.")
    return remarks
