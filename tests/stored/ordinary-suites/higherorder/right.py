import functools


class compose:
    def __init__(self, *funcs):
        self._steps = funcs[::-1]

    def __call__(self, x):
        return functools.reduce(lambda value, step: step(value), self._steps, x)


def memoize(func):
    return functools.lru_cache(maxsize=None)(func)


class retry:
    def __init__(self, times, on=Exception):
        self._times, self._on = times, on

    def _attempt(self, left, func, /, *args, **kwargs):
        try:
            return func(*args, **kwargs)
        except self._on:
            if left <= 1:
                raise
        return self._attempt(left - 1, func, *args, **kwargs)

    def __call__(self, func):
        return functools.update_wrapper(functools.partial(self._attempt, self._times, func), func)
