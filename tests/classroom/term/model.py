"""What a class's final totals must be, from the design's rules and not from our code.

A platform's attempt is a time and a knn.py, beside a metrics.py worth 50. A receipt has no files.
Emails and staff bring a metrics.py alone. The deadline is on day 7.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

DEADLINE = 7


class Knn(NamedTuple):
    points: int
    answer: str
    is_held: bool


class Sent(NamedTuple):
    """`day` is None for what came by email, by staff or in a plain folder."""

    day: int | None
    knn: Knn | None
    metrics: float | None
    by: str = "platform"


@dataclass
class Model:
    written: int = 6
    percent: int = 10
    seed: int = 0
    has_mistyped_extension: bool = False
    sent: dict = field(default_factory=dict)
    graded: set = field(default_factory=set)
    decided: dict = field(default_factory=dict)
    clock: int = 0

    def receive(self, who, new):
        """Known times order the attempts. What has no time is the newest when it comes."""
        known = self.sent.setdefault(who, [])
        if new not in known:
            later = [n for n, old in enumerate(known) if new.day and old.day and old.day > new.day]
            known.insert(min(later, default=len(known)), new)

    def decide(self, topic, value):
        if self.value(*topic) != value:
            self.clock += 1
            self.decided[topic] = value, self.clock

    def value(self, *topic):
        return self.decided.get(topic, (None, 0))[0]

    def attempts(self, who):
        """Staff's files lie above all that they saw, and beneath any attempt that is newer."""
        order, (added, seen) = list(self.sent[who]), self.value("added", who) or ((), ())
        place = max((order.index(old) + 1 for old in seen if old in order), default=0)
        return [*order[:place], *added, *order[place:]]

    def work(self, who):
        newest_first = self.attempts(who)[::-1]
        knn = next(sent.knn for sent in newest_first if sent.knn)
        return knn, next(sent.metrics for sent in newest_first if sent.metrics)

    def grade(self, *students):
        self.graded |= {(who, *self.attempts(who), self.seed) for who in students or self.sent}

    def is_graded(self, who):
        return (who, *self.attempts(who), self.seed) in self.graded

    def day(self, who):
        """Files are as old as the first attempt that had them."""
        typed, work = self.value("time", who) or (None, None)
        if work == self.work(who):
            return typed
        return next(sent.day for sent in self.sent[who] if sent.knn == self.work(who)[0])

    def days_late(self, who):
        deadline = max(DEADLINE, self.value("extension", who) or 0)
        return max(0, (self.day(who) or 0) - deadline)

    def knn(self, who, own=True):
        points, override = self.work(who)[0].points, self.value("knn", who) if own else None
        if override:
            points = max(points, override["points"]) if override["kind"] else override["points"]
        return max(points, self.value("knn", "") or 0)

    def so_far(self, who, with_total=True):
        """The points, and whether they are the ones that staff set."""
        knn, metrics = self.work(who)
        share = self.value("mark", who, knn.answer) or 0
        points = int(metrics) + self.knn(who) + share * self.written / 3
        points -= min(points, (94 + self.written) * self.percent * self.days_late(who) / 100)
        credits = [self.decided.get(("extra", owner), (None, 0)) for owner in ("", who)]
        points += sum(credit or 0 for credit, _ in credits)
        total, since = self.decided.get(("total", who), (None, 0))
        if total and with_total:
            later = sum(credit or 0 for credit, when in credits if when > since)
            given = round(total["share"] * (94 + self.written), 2) + later
            if not total["kind"] or round(given, 2) >= round(points, 2):
                return round(given, 2), True
        return round(points, 2), False

    def final(self, who):
        """None unless each of the design's conditions holds."""
        work, (points, is_set) = self.work(who), self.so_far(who)
        own, total = self.value("knn", who), self.value("total", who)
        attempts, same_files = self.attempts(who), (who, *self.attempts(who))
        is_one_person = not self.value("rival") or who not in ("ann", "bob")
        is_clear = not any(sent.by == "staff" for sent in attempts) or attempts[-1].by == "staff"
        if not (is_one_person and is_clear):
            return None
        if is_set and total["work"] == work:
            is_read = any(graded[:-1] == same_files for graded in self.graded)
            return points if (self.is_graded(who) if total["kind"] else is_read) else None
        costs = self.percent > 0
        shown = [
            self.is_graded(who),
            not work[0].is_held or work in (self.value("hold", who), own and own["work"]),
            not costs or self.day(who) or self.value("untimed"),
            not (self.has_mistyped_extension and self.days_late(who) and costs),
            self.value("mark", who, work[0].answer) is not None,
            all(not one or one["kind"] or one["work"] == work for one in (own, total)),
        ]
        return points if all(shown) else None
