"""grades.csv, and class.html: one self-contained page for staff."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from autograder.classroom.grades.totals import Standing
from autograder.classroom.view import ClassView
from autograder.rounding import total
from autograder.tables.writing import Cell, to_csv

BINS = 20
MISTAKES_SHOWN = 10


@dataclass(frozen=True)
class Spread:
    """`bins` has each bar's lowest score and its count. The last bar includes the maximum."""

    bins: list[tuple[float, float]]
    figures: dict[str, float]


def grades_table(view: ClassView) -> str:
    parts = view.state.policy.assignment.part_names
    first = ("student", "name", "status", "score", "max_score", "final")
    last = ("late_penalty", "points_to_mark", "note", "extra_credit")
    return to_csv([[*first, *parts, *last], *(_row(s, parts) for s in view.standings.values())])


def class_page(view: ClassView) -> str:
    from autograder.reports.html import templates  # Jinja is slow to load.

    mistakes = sorted((c for c in view.causes if c.was_run), key=lambda cause: -cause.points)
    parts = {name: points_by_part(standing) for name, standing in view.standings.items()}
    return templates.get_template("class.html").render(
        view=view,
        assignment=view.state.policy.assignment,
        found=next(iter(view.findings.values()), None),
        parts=parts,
        spread=_spread(view),
        part_means=_part_means([own for own in parts.values() if own]),
        common_mistakes=mistakes[:MISTAKES_SHOWN],
        rare_mistakes=mistakes[MISTAKES_SHOWN:],
        leaderboards=_leaderboards(view),
    )


def points_by_part(standing: Standing) -> dict[str, tuple[float, float]]:
    """Each part's score and maximum. Work that could not be graded has none."""
    earned, parts = standing.work.earned, defaultdict(list)
    for check in earned.checks if earned.score is not None else ():
        parts[check.part].append((standing.now(check).score, check.max_score))
    return {
        part: (total(score for score, _ in pairs), total(most for _, most in pairs))
        for part, pairs in parts.items()
    }


def _row(standing: Standing, parts: tuple[str, ...]) -> list[Cell]:
    earned, own = standing.work.earned, points_by_part(standing)
    status = "graded" if standing.total_is_overridden else earned.status
    held = [f"No final total: {standing.held_because}."] if standing.questions else []
    to_mark = total(earned.by_id[question].max_score for question in standing.unmarked)
    return [
        *(standing.student.id, standing.name, status),
        *(standing.score, standing.max_score, standing.final),
        *(own[part][0] if part in own else None for part in parts),
        *(standing.late_penalty, to_mark),
        *(" ".join([*held, *standing.explanations]), standing.extra_credit),
    ]


def _spread(view: ClassView) -> Spread | None:
    scores, most = view.scores, view.max_score
    if not scores or not most:
        return None
    counts = [0] * BINS
    for score in scores:
        counts[min(int(score * BINS / most), BINS - 1)] += 1
    figures = {
        "lowest": min(scores),
        "median": statistics.median(scores),
        "mean": round(statistics.fmean(scores), 1),
        "highest": max(scores),
    }
    return Spread([(n * most / BINS, count) for n, count in enumerate(counts)], figures)


def _part_means(graded: list[dict[str, tuple[float, float]]]) -> dict[str, tuple[float, float]]:
    return {
        part: (round(statistics.fmean(p[part][0] for p in graded if part in p), 1), maximum)
        for part, (_, maximum) in (graded[0].items() if graded else ())
    }


def _leaderboards(view: ClassView) -> dict[str, list[tuple[str, list[str]]]]:
    """By title, best first. Students with the same figure share a row."""
    boards: dict[str, dict[float, list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, found in view.findings.items():
        for title, value in found.measures.items():
            boards[title][round(value, 4)].append(student)
    return {
        title: [(f"{value:.4f}", board[value]) for value in sorted(board, reverse=True)]
        for title, board in boards.items()
    }
