"""Object-oriented programming, homework 6: a savings passbook."""

from decimal import ROUND_HALF_UP, Decimal


class PassbookError(Exception):
    pass


class Overdrawn(PassbookError):
    """Raised with the shortfall as its only argument."""


class Passbook:
    def __init__(self):
        self._entries = []

    @property
    def balance(self):
        return sum((amount for _, amount in self._entries), Decimal("0.00"))

    def post(self, day, amount):
        amount = Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)
        if amount == 0:
            raise ValueError("amount must not be zero")
        if self.balance + amount < 0:
            raise Overdrawn(-amount - self.balance)
        self._entries.append((day, amount))

    def active_days(self):
        return list({day for day, _ in self._entries})

    def idle_time(self, today):
        return today - max(self.active_days())

    def projected(self, rate, years):
        return float(self.balance) * (1 + rate) ** years
