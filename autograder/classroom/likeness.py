"""Which answers to a question are alike: nearest neighbours on TF-IDF, as in the assignment."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

# Below this cosine, two answers share little but the question's own words.
LEAST_LIKENESS = 0.15


class Alike(NamedTuple):
    student: str
    other: str
    likeness: float


class Likeness:
    """`order` has like answers one after another, and depends on no student's name."""

    def __init__(self, texts: dict[str, str]) -> None:
        distinct = tuple(sorted(set(texts.values())))
        self._cosines, order = _compared(distinct)
        row_of = {text: row for row, text in enumerate(distinct)}
        self._rows = {student: row_of[text] for student, text in texts.items()}
        places = np.argsort(order).tolist()
        self.order = sorted(texts, key=lambda student: places[self._rows[student]])

    def nearest(self, student: str, among: Iterable[str]) -> Alike | None:
        others = [other for other in among if other != student]
        cosines = self._cosines[self._rows[student], [self._rows[other] for other in others]]
        if not others or cosines.max() < LEAST_LIKENESS:
            return None
        return Alike(student, others[cosines.argmax()], float(cosines.max()))

    def most_unequal(self, marks: dict[str, float], count: int) -> Iterator[Alike]:
        """Like answers with different marks. The more alike and the more different come first."""
        students, values = list(marks), np.array(list(marks.values()), dtype=np.float32)
        rows = [self._rows[student] for student in students]
        cosines = self._cosines[np.ix_(rows, rows)]
        weights = np.triu(cosines**4 * (cosines >= LEAST_LIKENESS) * abs(values[:, None] - values))
        for _ in range(count if students else 0):
            first, second = np.unravel_index(weights.argmax(), weights.shape)
            if weights[first, second]:
                yield Alike(students[first], students[second], float(cosines[first, second]))
            weights[[first, second]] = weights[:, [first, second]] = 0


@lru_cache(maxsize=16)
def _compared(texts: tuple[str, ...]) -> tuple[np.ndarray, Sequence[int]]:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import TfidfVectorizer

    if len(texts) < 2 or not any(text.strip() for text in texts):
        return np.diag([np.float32(bool(text)) for text in texts]), range(len(texts))
    # Parts of words forgive spelling, and need no language.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    rows = vectorizer.fit_transform(texts).astype(np.float32)
    cosines = (rows @ rows.T).toarray()
    distances = squareform((1 - cosines).clip(0), checks=False)
    return cosines, leaves_list(linkage(distances, "average")).tolist()
