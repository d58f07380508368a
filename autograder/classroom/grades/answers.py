"""A written answer with its mark, and what that mark is worth today."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.classroom.store.database import Row
from autograder.classroom.store.records import Records
from autograder.classroom.store.values import Item, Mark, answer_topic, digest
from autograder.rounding import rounded
from autograder.text import points


@dataclass(frozen=True)
class Written:
    """What a student wrote to one question. `key` names the text and the pictures."""

    text: str
    key: str
    max_points: float
    own_max_points: float


@dataclass(frozen=True)
class Answer:
    """`key` names the answer, and `version` the mark: a marker hands both back with a new one.

    `mark.score`, `points` and `earlier` are in today's weights. `earlier` are the marks of
    answers that this one replaced.
    """

    text: str
    key: str
    version: int
    mark: Mark
    points: float | None
    max_points: float
    earlier: list[Mark]

    @property
    def changed(self) -> bool:
        return self.points is None and bool(self.earlier)


def answer_key(text: str, pictures: Mapping[str, str]) -> str:
    """`pictures` are hashes, by name."""
    return digest(" ".join([text, *sorted(pictures.values())]))


def marks_for(records: Records, student: str, question: str) -> dict[str, Mark]:
    """By the key of the answer that each was given to."""
    marks, start = records.values("mark", student), f"{question} "
    return {
        name.removeprefix(start): mark for name, mark in marks.items() if name.startswith(start)
    }


def with_its_mark(records: Records, student: str, question: str, written: Written) -> Answer:
    items, most = records.values("item"), written.max_points
    marks = {
        key: in_todays_points(mark, written.own_max_points, most)
        for key, mark in marks_for(records, student, question).items()
    }
    mark = marks.get(written.key) or Mark()
    worth = points_of(mark, items)
    earlier = [
        Mark(score=points_of(old, items), comment=old.comment, out_of=most)
        for key, old in marks.items()
        if old.gives_points and key != written.key
    ]
    if worth is not None and worth > most:  # The question has lost points in the rubric.
        worth, earlier = None, [*earlier, mark]
    version = records.number_of(answer_topic("mark", student, question, written.key))
    return Answer(written.text, written.key, version, mark, worth, most, earlier)


def rescaled(worth: float, out_of: float, maximum: float) -> float:
    """The same share of another maximum."""
    if out_of == maximum or rounded(out_of) == rounded(maximum):
        return worth
    return rounded(worth * maximum / out_of) if out_of else 0


def in_todays_points(mark: Mark, own_maximum: float, maximum: float) -> Mark:
    out_of = own_maximum if mark.out_of is None else mark.out_of
    score = None if mark.score is None else rescaled(mark.score, out_of, maximum)
    rivals = tuple((who, in_todays_points(own, own_maximum, maximum)) for who, own in mark.rivals)
    return mark.model_copy(update={"score": score, "out_of": maximum, "rivals": rivals})


def item_points(mark: Mark, items: Mapping[str, Item]) -> list[tuple[str, float]]:
    """Each item's text and points, out of the mark's maximum."""
    found = (items[name] for name in mark.items if name in items)
    return [(item.text, rescaled(item.points, item.out_of, mark.out_of or 0)) for item in found]


def points_of(mark: Mark, items: Mapping[str, Item]) -> float | None:
    """The score plus the items, which cannot take it below 0 or past the maximum."""
    if not (given := item_points(mark, items)):
        return mark.score
    total = (mark.score or 0) + sum(worth for _, worth in given)
    return rounded(max(0, min(total, mark.out_of or 0)))


def beside(stored: Mark, unaware: Mark, who: str, items: Mapping[str, Item]) -> Mark:
    """What to keep when `who` marks without having seen the `stored` mark. Nothing is dropped."""
    theirs, ours = points_of(stored, items), points_of(unaware, items)
    comments = stored.comment or None, unaware.comment or None
    pairs = [(theirs, ours), comments, (set(stored.items) or None, set(unaware.items) or None)]
    if any(None not in pair and pair[0] != pair[1] for pair in pairs):
        is_known = any(rival == unaware for _, rival in stored.rivals)
        rivals = stored.rivals if is_known else (*stored.rivals, (who, unaware))
        return stored.model_copy(update={"rivals": rivals})
    fuller = unaware if theirs is None or (unaware.items and not stored.items) else stored
    comment = stored.comment or unaware.comment
    return fuller.model_copy(update={"comment": comment, "rivals": stored.rivals})


def in_words(mark: Mark, items: Mapping[str, Item]) -> str:
    worth = points_of(mark, items)
    words = "no points yet" if worth is None else points(worth)
    words += "".join(f" [{text}]" for text, _ in item_points(mark, items))
    return f'{words} "{mark.comment}"' if mark.comment else words


def decision_behind(records: Records, student: str, question: str, key: str) -> Row | None:
    """That which gave the stored mark. One that only added a rival did not."""
    for decision in reversed(records.decisions_on(answer_topic("mark", student, question, key))):
        now, before = (Mark(**value or {}) for value in (decision.row.value, decision.before))
        if len(now.rivals) <= len(before.rivals):
            return decision.row
    return None
