import io
from datetime import datetime

import pandas as pd
import pandas.testing as pdt
import pytest
import rainlog

CSV = """date,station,mm
2023-01-30,moor,4.0
2023-01-30,coast,3.5
2023-01-31,moor,-99
2023-02-01,moor,6.0
2023-02-02,coast,1.0
"""


@pytest.fixture
def df():
    return rainlog.load(io.StringIO(CSV))


def test_columns_and_dtypes(df):
    assert list(df.columns) == ["date", "station", "mm"]
    assert pd.api.types.is_datetime64_any_dtype(df["date"])
    assert df["mm"].dtype == "float64"


def test_missing_code(df):
    assert df["mm"].isna().sum() == 1
    assert pd.isna(df.loc[2, "mm"])


def test_summary(df):
    expected = pd.DataFrame(
        {"total": [4.5, 10.0], "readings": [2, 2]},
        index=pd.Index(["coast", "moor"], name="station"),
    )
    pdt.assert_frame_equal(rainlog.station_summary(df), expected)


def test_monthly_totals(df):
    months = pd.period_range("2023-01", periods=2, freq="M")
    index = pd.MultiIndex.from_product([["coast", "moor"], months], names=["station", "month"])
    pdt.assert_series_equal(
        rainlog.monthly_totals(df), pd.Series([3.5, 1.0, 4.0, 6.0], index=index, name="mm")
    )


def test_wettest_day_adds_up_stations(df):
    assert rainlog.wettest_day(df) == datetime(2023, 1, 30)


@pytest.mark.parametrize("threshold, days", [(1.0, 4), (5.0, 1)])
def test_wet_flag(df, threshold, days):
    wet = rainlog.flag_wet(df, threshold)["wet"]
    assert wet.dtype == bool
    assert wet.sum() == days


def test_original_frame_is_unchanged(df):
    before = df.copy()
    rainlog.flag_wet(df)
    pdt.assert_frame_equal(df, before)
