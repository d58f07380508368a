import pandas


def load(source):
    table = pandas.read_csv(source)
    table["date"] = pandas.to_datetime(table["date"])
    table["mm"] = table["mm"].astype("float64").mask(table["mm"] == -99)
    return table


def _sums(keys, values):
    sums = {}
    for key, value in zip(keys, values.fillna(0)):
        sums[key] = sums.get(key, 0) + value
    return dict(sorted(sums.items()))


def station_summary(df):
    columns = {
        "total": _sums(df.station, df.mm),
        "readings": _sums(df.station, df.mm.notna().astype(int)),
    }
    return pandas.DataFrame(columns).rename_axis("station")


def monthly_totals(df):
    keys = [(s, pandas.Period(d, "M")) for s, d in zip(df.station, df.date)]
    return pandas.Series(_sums(keys, df.mm), name="mm").rename_axis(["station", "month"])


def wettest_day(df):
    sums = _sums(df.date, df.mm)
    return max(sums, key=sums.get).to_pydatetime()


def flag_wet(df, threshold=1.0):
    result = df.copy()
    result["wet"] = [mm >= threshold for mm in df.mm]
    return result
