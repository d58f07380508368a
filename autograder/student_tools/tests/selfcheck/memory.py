"""How much memory your functions take, beside the lowest limit that your course may grade with."""

import contextlib
import sys
from collections.abc import Iterator

from selfcheck import FACTS, LIMITS

_GRADESCOPE_MB = FACTS["gradescope_memory_mb"]
# In megabytes: what the calls so far have added to the peak, and what dense matrices would take.
needed = {"measured": 0.0, "estimated": 0.0}


@contextlib.contextmanager
def measuring() -> Iterator[None]:
    before = _peak_mb()
    yield
    needed["measured"] += _peak_mb() - before


def warnings() -> list[str]:
    most, limit = max(needed.values()), LIMITS["memory_mb"]
    if most <= min(limit, _GRADESCOPE_MB):
        return []
    allowed = f"grading allows {limit:,} MB"
    if limit > _GRADESCOPE_MB:
        allowed += f", or only {_GRADESCOPE_MB:,} MB on Gradescope"
    return [f"Your functions need about {most:,.0f} MB of memory at once, and {allowed}."]


def _peak_mb() -> float:
    if sys.platform == "win32":  # Its standard library cannot tell.
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20
