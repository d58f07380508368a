"""Seeded inputs. Each size is a range: feedback draws at its low end, grading at its high end."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.judge.cases import recording as fixtures

T = TypeVar("T")

WORDS = (
    *("a", "bad", "cast", "dull", "end", "film", "fun", "good", "hero", "is", "joke", "long"),
    *("music", "not", "odd", "plot", "rich", "slow", "the", "very", "wit", "zest", "!", ",", "10"),
)
# Porter's stemmer, its original mode, Snowball and Lancaster all part ways on these.
INFLECTED = (
    *("acting", "beautifully", "caresses", "dying", "fairly", "flies", "generously", "happiness"),
    *("loved", "movies", "news", "played", "running", "skies", "stories", "this", "ties", "was"),
    *("agreed", "amusing"),  # Their stems shrink if they are stemmed again.
)
# In sorted order, and the middle label is the shortest.
_STRING_LABELS = (("angry", "awful"), ("bad", "fun", "meh"), ("neutral", "positive"))


class Draw(fixtures.Draw):
    def sentences(self, count: int) -> list[str]:
        """Rows of the corpus when grading; made-up ones for feedback, which may be shown."""
        if self.inputs.sentences:
            return self.choices(self.inputs.sentences, k=count)
        pool = WORDS + INFLECTED
        return [" ".join(self.choices(pool, k=self.size(2, 9))) for _ in range(count)]

    def words(self, count: int) -> list[str]:
        return self.sample(WORDS, count)

    def docs(self, words: Sequence[str], count: int) -> list[list[str]]:
        """Token lists in which earlier words are commoner, and some word repeats."""
        weights = [1 / rank for rank in range(1, len(words) + 1)]
        docs = [self.choices(words, weights, k=self.size(1, 7)) for _ in range(count)]
        docs[0] += [docs[0][0]] * self.size(1, 3)
        return self.shuffled(docs)

    def vocabulary(self, words: Sequence[str]) -> dict[str, int]:
        """Columns in sorted order, as ever, in a dict whose keys are not in that order."""
        pairs = [(word, column) for column, word in enumerate(sorted(words))]
        return dict(self.shuffled(pairs[1:]) + pairs[:1])

    def matrix(
        self, rows: int, columns: int, dtype: type = int, empty_rows: int = 0
    ) -> sparse.csr_array:
        """Counts, or weights in tenths. Only the added `empty_rows` are empty."""
        values = [1, 1, 2, 3, 4] if dtype is int else [n / 10 for n in range(2, 30)]
        dense: np.ndarray = np.zeros((rows + empty_rows, columns), dtype=dtype)
        for row in self.sample(range(len(dense)), rows):
            filled = self.sample(range(columns), self.randint(1, max(2, columns * 2 // 3)))
            dense[row, filled] = self.choices(values, k=len(filled))
        return sparse.csr_array(dense)

    def class_sets(self) -> list[list[Any]]:
        """0 and 1; three integers that are not 0, 1, 2 and sort otherwise as text; strings."""
        # A small set yields a multiple of 8 first, so relying on its order loses a tie.
        integers = [self.choice([-2, -1]), self.randint(4, 7), self.choice([16, 24, 32])]
        return [[0, 1], integers, [self.choice(labels) for labels in _STRING_LABELS]]

    def labels(self, classes: Sequence[T], count: int) -> list[T]:
        """Every class occurs, if there is room."""
        return self.shuffled((self.shuffled(classes) + self.choices(classes, k=count))[:count])

    def series(self, values: Sequence[Any], start: int = 100) -> pd.Series:
        """Its index is out of order and holds no position, so no look-up is right by luck."""
        first, *others = range(start, start + len(values))
        return pd.Series(values, index=[*self.shuffled(others), first])

    def containers(self, *vectors: Sequence[Any]) -> Iterator[list[Any]]:
        """The same vectors as lists, as arrays, and as Series whose indexes share no label."""
        yield [list(vector) for vector in vectors]
        yield [np.array(vector) for vector in vectors]
        yield [self.series(vector, 100 * number) for number, vector in enumerate(vectors, 1)]

    def neighbor_labels(self, classes: Sequence[Any], queries: int, k: int) -> np.ndarray:
        return np.array([self.choices(classes, k=k) for _ in range(queries)])

    def outcomes(self, classes: Sequence[T], positive: T) -> tuple[list[T], list[T]]:
        """`(y_true, y_pred)` whose four outcome counts all differ, so no two can be confused."""
        others = [label for label in classes if label != positive]
        smallest = 1 if self.inputs.scale else 0
        tp, fp, fn, tn = self.sample(range(smallest, smallest + self.size(4, 14)), 4)
        pairs = [(positive, positive)] * tp
        pairs += [(self.choice(others), positive) for _ in range(fp)]
        pairs += [(positive, self.choice(others)) for _ in range(fn)]
        # Two different negative labels make a true negative, though a wrong prediction.
        pairs += [(others[n % len(others)], others[-1]) for n in range(tn)]
        y_true, y_pred = zip(*self.shuffled(pairs), strict=True)
        return list(y_true), list(y_pred)
