"""One class per metric, found in a registry."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from toolbox import BadArgument, normalized

REGISTRY: dict[str, "Metric"] = {}


class Metric(ABC):
    def __init_subclass__(cls) -> None:
        REGISTRY[cls.__name__.lower()] = cls()

    @abstractmethod
    def __call__(self, a: Any, b: Any) -> np.ndarray: ...


class Cosine(Metric):
    def __call__(self, a: Any, b: Any) -> np.ndarray:
        return np.clip(1 - (normalized(a) @ normalized(b).T).toarray(), 0, 2)


class Euclidean(Metric):
    def __call__(self, a: Any, b: Any) -> np.ndarray:
        squares = np.add.outer((a**2).sum(axis=1), (b**2).sum(axis=1))
        return np.sqrt(np.fmax(squares - 2 * (a @ b.T).toarray(), 0))


class Jaccard(Metric):
    def __call__(self, a: Any, b: Any) -> np.ndarray:
        a, b = a.astype(bool).astype(int), b.astype(bool).astype(int)
        both = (a @ b.T).toarray()
        either = np.add.outer(a.sum(axis=1), b.sum(axis=1)) - both
        return 1 - np.divide(both, either, out=np.ones(both.shape), where=either > 0)


def metric_named(name: str) -> Metric:
    if name not in REGISTRY:
        raise BadArgument(f"choose from {sorted(REGISTRY)}")
    return REGISTRY[name]
