"""Which of a student's attempts counts, and when the work in it was handed in.

A student uploads everything on Monday, emails one fixed file on Tuesday, and the class gets an
old download with Sunday's attempt on Wednesday. The order is Sunday, Monday, the email. The email
is read first, and Monday's attempt fills in the other files. The time that counts is Monday's.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC
from functools import cmp_to_key
from itertools import groupby

from autograder.classroom.store.facts import Attempt, Grading
from autograder.classroom.store.values import Settlement
from autograder.platforms.records import Student

Layer = tuple[str, list[str]]
_CLOCKS_DIFFER_SECONDS = 60


def in_order(attempts: Collection[Attempt], settled: Sequence[str] = ()) -> list[Attempt]:
    """Oldest first: as staff have `settled` it, by the platform's times, or else as they came."""
    by_id = {attempt.id: attempt for attempt in attempts}
    order = [by_id[name] for name in settled if name in by_id]
    others = (a for a in attempts if a.id not in settled and a.origin != "staff")
    for _, together in groupby(sorted(others, key=_arrival), _arrival):
        for attempt in sorted(together, key=lambda a: (a.origin == "beside", -len(a.names))):
            order.insert(_place_for(attempt, order), attempt)
    found_since = {attempt.stands_for for attempt in order}
    return [attempt for attempt in order if attempt.id not in found_since]


def layers_of(order: Sequence[Attempt], settlement: Settlement) -> list[Layer]:
    """Newest first, each with the paths that staff chose in it."""
    return [(a.id, settlement.use.get(a.id) or _inherited(a, settlement)) for a in reversed(order)]


def is_read_from(grading: Grading, layers: Sequence[Layer]) -> bool:
    return grading.layers == (layers[: len(grading.layers)] if grading.is_whole else layers)


def rivals(order: Sequence[Attempt], settled: Sequence[str], depth: int) -> list[Attempt]:
    """The attempts that may each be the newest, if nothing tells which is.

    That matters for each of the `depth` attempts from which files were taken.
    """
    for end in range(len(order), max(len(order) - depth, 1), -1):
        *before, newest = order[:end]
        if newest.id not in settled and newest.stands_for not in settled:
            found = [one for one in before if _may_be_newer(one, newest, order[:end], settled)]
            if found:
                return [*found, newest]
    return []


def record_of(order: Sequence[Attempt]) -> Student:
    """What the platform last said of the student."""
    return _from_the_platform(order)[-1].student


def sending_of(order: Sequence[Attempt], files: Iterable[str]) -> Student:
    """The student's record, with the time by which all these files had come.

    A file that came beside the platform has no time, and stands in for the latest attempt that
    the class had by then.
    """
    sent = _from_the_platform(order)
    first_sent: dict[str | None, tuple[int, int]] = {}
    for place, attempt in enumerate(sent):
        for file in sorted(attempt.code, key=lambda file: -file.age):
            first_sent.setdefault(file.hash, (place, -file.age))
    hashes: set[str | None] = set(files)
    never_sent = hashes - first_sent.keys()
    for beside in (a for a in order if a.origin != "platform" and _hashes(a) & never_sent):
        with_code = [attempt for attempt in sent if attempt.code] or sent
        replaced = ([a for a in with_code if a.arrival <= beside.arrival] or with_code)[-1]
        hashes |= {file.hash for file in replaced.code}
    moments = [first_sent[name] for name in hashes if name and name in first_sent]
    place, newness = max(moments, default=(len(sent) - 1, 0))
    then = sent[place].student
    time = then.attempt_times[-newness] if then.attempt_times[-newness:] else then.submitted_at
    update = {"submitted_at": time, "late": then.late, "time_zone_name": then.time_zone_name}
    return record_of(order).model_copy(update=update)


def _from_the_platform(order: Sequence[Attempt]) -> list[Attempt]:
    """In the order in which they were sent, whichever of them staff have put last."""
    own = [attempt for attempt in order if attempt.origin == "platform"]
    if len(own) < 2:
        return own or [order[-1]]
    timed = [a.student.attachments for a in own if a.student.attachments and a.student.submitted_at]
    own = [a for a in own if a.student.submitted_at or a.student.attachments not in timed]
    return sorted(own, key=cmp_to_key(_compared))


def _compared(one: Attempt, other: Attempt) -> int:
    lead = _lead(one, other) or 0
    return (lead > 0) - (lead < 0)


def _arrival(attempt: Attempt) -> int:
    return attempt.arrival


def _inherited(attempt: Attempt, settlement: Settlement) -> list[str]:
    return settlement.use.get(attempt.stands_for or "", [])


def _place_for(attempt: Attempt, order: Sequence[Attempt]) -> int:
    for place, other in enumerate(order):
        if attempt.stands_for == other.id:
            return place + 1
    for place, other in enumerate(order):
        lead = _lead(other, attempt)
        if lead is not None and (lead > 0 or (lead == 0 and other.work)):
            return place
    return len(order)


def _lead(one: Attempt, other: Attempt) -> float | None:
    """Above 0 if `one` was handed in later, and None if the platform does not tell."""
    if one.origin != "platform" or other.origin != "platform":
        return None
    first, second = one.student, other.student
    if (one_time := _time_of(one)) and (other_time := _time_of(other)):
        return one_time - other_time
    if first.attachments and second.attachments:
        # Canvas numbers all files in one sequence.
        return max(map(int, first.attachments)) - max(map(int, second.attachments))
    if {first.late, second.late} == {True, False}:
        return 1 if first.late else -1
    return None


def _may_be_newer(
    older: Attempt, newest: Attempt, order: Sequence[Attempt], settled: Sequence[str]
) -> bool:
    is_same_work = older.code and _hashes(older) == _hashes(newest)
    if is_same_work or _lead(newest, older) is not None:
        return False
    if older.origin == "staff":
        return older.id in settled[-1:]
    is_partial = set() < newest.names < older.names
    # A download's files may bear the date of the download, and so look newer than any email.
    is_dated_by_download = is_partial and older.origin != newest.origin and not _time_of(older)
    if _looks_newer(older, newest) and not is_dated_by_download:
        return True
    if not newest.digest or is_partial:
        return False  # Some files, which join the others.
    if older.work or older.stands_for:
        is_unplaced = older.work or older.arrival == newest.arrival
        return bool(is_unplaced) and older is order[-2] and not newest.stands_for
    return older.arrival == newest.arrival and older.origin == newest.origin


def _looks_newer(one: Attempt, other: Attempt) -> bool:
    """Copying changes a file's date, so dates put no attempts in order. They only raise a doubt."""
    first, second = (_time_of(attempt) or attempt.saved for attempt in (one, other))
    return bool(one.code and other.code) and 0 < second < first - _CLOCKS_DIFFER_SECONDS


def _time_of(attempt: Attempt) -> float | None:
    time = attempt.student.submitted_at if attempt.origin == "platform" else None
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() if time else None


def _hashes(attempt: Attempt) -> set[str | None]:
    return {file.hash for file in attempt.code}
