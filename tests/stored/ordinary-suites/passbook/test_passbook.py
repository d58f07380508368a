import unittest
from datetime import date, timedelta
from decimal import Decimal

from passbook import Overdrawn, Passbook, PassbookError

FIRST, SECOND = date(2024, 2, 1), date(2024, 2, 27)


class PassbookTest(unittest.TestCase):
    def setUp(self):
        self.book = Passbook()
        self.book.post(FIRST, "120.50")
        self.book.post(SECOND, "-20.50")

    def test_balance(self):
        self.assertIsInstance(self.book.balance, Decimal)
        self.assertEqual(self.book.balance, Decimal("100"))

    def test_balance_is_read_only(self):
        with self.assertRaises(AttributeError):
            self.book.balance = 5

    def test_rounding(self):
        for given, kept in [("1.004", "1.00"), ("1.005", "1.01"), ("3", "3.00")]:
            with self.subTest(given=given):
                book = Passbook()
                book.post(FIRST, given)
                self.assertEqual(str(book.balance), kept)

    def test_overdraft(self):
        with self.assertRaises(PassbookError) as caught:
            self.book.post(SECOND, "-100.25")
        self.assertIs(type(caught.exception), Overdrawn)
        self.assertEqual(caught.exception.args, (Decimal("0.25"),))
        self.assertEqual(self.book.balance, 100)

    def test_may_withdraw_everything(self):
        self.book.post(SECOND, -100)
        self.assertEqual(self.book.balance, 0)

    def test_zero_amount(self):
        with self.assertRaises(ValueError) as caught:
            self.book.post(SECOND, "0")
        self.assertEqual(caught.exception.args[0], "amount must not be zero")

    def test_active_days(self):
        self.book.post(SECOND, 5)
        self.assertCountEqual(self.book.active_days(), [SECOND, FIRST])

    def test_idle_time(self):
        self.assertEqual(self.book.idle_time(date(2024, 3, 1)), timedelta(days=3))

    def test_projection(self):
        self.assertAlmostEqual(self.book.projected(0.05, 10), 162.89, places=2)


if __name__ == "__main__":
    unittest.main()
