"""The `corpus` fixture, and the versions of it that keep a dev target honest.

Students have the dev labels, so a test that rests on them must also pass on a control:

- `new`: each dev row is three training rows of one label, joined, and taken out of training. Nobody
  can have stored these, and a classifier that learns finds them easier than dev.
- `new and relabelled`: the same, for two thirds of the rows, and every label has another's name.
  That changes nothing for a classifier that learns, and turns stored labels into wrong ones.

With `scrambled` dev labels, a test must send the reference the very same messages.
"""

import random
from typing import NamedTuple

import pandas as pd

from autograder.corpus.loading import Corpus
from autograder.judge.cases.rehearsal import Sets

_JOINED = 3
_SHARE_HELD_OUT, _MOST_HELD_OUT = 1 / 8, 3000


class TrainAndDev(NamedTuple):
    """Each has the columns `sentence` and `label`."""

    train: pd.DataFrame
    dev: pd.DataFrame


def sets_of(corpus: Corpus, which: Sets, seed: int | str) -> TrainAndDev:
    train, dev = (frame[["sentence", "label"]].copy() for frame in (corpus.train, corpus.dev))
    dice, classes = random.Random(f"{seed} {which}"), corpus.classes
    if which == "real":
        return TrainAndDev(train, dev)
    if which == "scrambled":
        return TrainAndDev(train, dev.assign(label=dice.choices(classes, k=len(dev))))
    share = min(_SHARE_HELD_OUT, _MOST_HELD_OUT / len(train))
    pools = {
        label: dice.sample(list(rows.index), max(1, int(share * len(rows))))
        for label, rows in train.groupby("label")
    }
    is_relabelled = which == "new and relabelled"
    dev = dev.iloc[dice.sample(range(len(dev)), len(dev))].reset_index(drop=True)
    dev["sentence"] = [
        sentence
        if is_relabelled and row % _JOINED == 0
        else " ".join(train["sentence"].at[n] for n in dice.choices(pools[label], k=_JOINED))
        for row, (sentence, label) in enumerate(dev.itertuples(index=False))
    ]
    train = train.drop([row for pool in pools.values() for row in pool]).reset_index(drop=True)
    shift = dice.randrange(1, len(classes)) if is_relabelled else 0
    names = dict(zip(classes, classes[shift:] + classes[:shift], strict=True))
    return TrainAndDev(*(frame.assign(label=frame["label"].map(names)) for frame in (train, dev)))
