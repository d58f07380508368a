"""Programming paradigms, unit 7: functions as values."""

from functools import wraps


def compose(*funcs):
    """compose(f, g)(x) is f(g(x))."""

    def composed(x):
        for f in reversed(funcs):
            x = f(x)
        return x

    return composed


def memoize(func):
    cache = {}

    @wraps(func)
    def wrapper(*args):
        if args not in cache:
            cache[args] = func(*args)
        return cache[args]

    return wrapper


def retry(times, on=Exception):
    def decorate(func):
        @wraps(func)
        def wrapper(*args, **kwargs):
            for _ in range(times - 1):
                try:
                    return func(*args, **kwargs)
                except on:
                    pass
            return func(*args, **kwargs)

        return wrapper

    return decorate
