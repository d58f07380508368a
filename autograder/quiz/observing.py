"""Running a listing on a call in a confined worker, and what was seen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from autograder.quiz import watcher
from autograder.quiz.inputs import OWNER, Call
from autograder.quiz.listings import Listing
from autograder.quiz.spots import Spot, watched
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sandbox.protocol.steps import KEPT
from autograder.sandbox.trusted.session import Session

_WATCHER = "_quiz_watcher"
_WATCHER_SOURCE = Path(watcher.__file__).read_text(encoding="utf-8")
_RESULT = "the result"
_SECONDS = 1
# What a student can follow in a minute or so.
_MOST_STEPS_BY_HAND = 24
_MOST_EVENTS_BY_HAND = 80
_MOST_CHARACTERS = 100


class Event(NamedTuple):
    spot: Spot
    value: str | None


@dataclass(frozen=True)
class Run:
    """The `events` end where a student could no longer follow, unless it `is_whole`."""

    call: Call
    events: list[Event]
    is_whole: bool
    result: str | None


class Observer:
    """For one listing. A call that ends a worker is its last."""

    def __init__(self, session: Session, listing: Listing) -> None:
        self._session, self._listing, self._has_run_away = session, listing, False
        session.restart()
        session.define(_WATCHER, _WATCHER_SOURCE)

    def runs(self, call: Call, without_line: int = 0) -> list[Run]:
        """One run, or three with its sets in different orders. None if any fails."""
        source, spots = watched(self._listing, without_line)
        runs = []
        for order in () if self._has_run_away else (0, 1, -1):
            try:
                events, made_a_set = self._report(source, order, call)
                runs.append(_run_from(call, events, spots))
            except CallError as error:
                self._has_run_away = error.kind not in ("raised", "missing")
                return []
            except (TypeError, ValueError, IndexError):  # The report is the student's word.
                return []
            if not made_a_set:
                break
        return runs

    def _report(self, source: str, order: int, call: Call) -> list[list[list[object]]]:
        *earlier, last = call.steps
        steps = [
            Step(_WATCHER, "load", (source, order), keep=OWNER),
            *earlier,
            replace(last, keep=_RESULT),
            Step(_WATCHER, "report", (wire.Opaque(KEPT, _RESULT),)),
        ]
        return self._session.call(steps, _SECONDS, watch_arguments=False).value


def _run_from(call: Call, reported: list[list[object]], spots: list[Spot]) -> Run:
    *passed, (_, result, is_hard) = reported
    events: list[Event] = []
    for number, value, is_hard_here in passed:
        steps = sum(event.spot.kind in ("variable", "loop") for event in events)
        if is_hard_here or steps >= _MOST_STEPS_BY_HAND or len(events) >= _MOST_EVENTS_BY_HAND:
            return Run(call, events, False, None)
        events.append(Event(spots[int(str(number))], _text(value)))
    return Run(call, events, not is_hard, _text(result))


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and len(value) <= _MOST_CHARACTERS else None
