from decimal import Decimal


class PassbookError(RuntimeError):
    """Anything the bank refuses."""


class Overdrawn(PassbookError):
    """Not enough money."""


class Passbook:
    def __init__(self):
        self.__cents = 0
        self.__days = set()

    balance = property(lambda self: Decimal(self.__cents).scaleb(-2))

    def post(self, day, amount):
        cents = int((Decimal(amount) * 100).to_integral_value("ROUND_HALF_UP"))
        if not cents:
            raise ValueError("amount must not be zero")
        after = self.__cents + cents
        if after < 0:
            raise Overdrawn(Decimal(-after) / 100)
        self.__cents = after
        self.__days.add(day)

    def active_days(self):
        return frozenset(self.__days)

    def idle_time(self, today):
        return min(today - day for day in self.__days)

    def projected(self, rate, years):
        value = self.__cents / 100
        for _ in range(years):
            value += value * rate
        return value
