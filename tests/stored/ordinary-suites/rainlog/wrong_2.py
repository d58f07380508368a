"""Environmental data analysis, practical 3: rain gauges."""

import pandas as pd


def load(source):
    """Read date,station,mm. The loggers write -99 for a missing reading."""
    return pd.read_csv(source, parse_dates=["date"], na_values=[-99], dtype={"mm": float})


def station_summary(df):
    return df.groupby("station").agg(total=("mm", "sum"), readings=("mm", "count"))


def monthly_totals(df):
    month = df["date"].dt.to_period("M").rename("month")
    return df.groupby(["station", month])["mm"].sum()


def wettest_day(df):
    return df.groupby("date")["mm"].sum().idxmax()


def flag_wet(df, threshold=1.0):
    """A copy with a boolean column: at least `threshold` mm fell."""
    df["wet"] = df["mm"] >= threshold
    return df
