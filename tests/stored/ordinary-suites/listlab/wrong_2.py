# Intro to programming, lab 8: which functions change their list?


def rotate(items, k):
    """Rotate right by k places, in place."""
    if items:
        k %= len(items)
        items[:] = items[-k:] + items[:-k]


def remove_if(items, test):
    """Delete matching items in place; return how many went."""
    before = len(items)
    items[:] = [x for x in items if not test(x)]
    return before - len(items)


def median(numbers):
    """Must leave the list alone."""
    ordered = numbers
    ordered.sort()
    mid = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[mid]
    return (ordered[mid - 1] + ordered[mid]) / 2


def make_grid(rows, cols, fill=0):
    return [[fill] * cols for _ in range(rows)]
