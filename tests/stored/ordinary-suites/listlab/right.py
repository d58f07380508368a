import statistics


def rotate(items, k):
    if len(items) == 0:
        return
    for _ in range(k % len(items)):
        items.insert(0, items.pop())


def remove_if(items, test):
    removed = 0
    i = 0
    while i < len(items):
        if test(items[i]):
            del items[i]
            removed += 1
        else:
            i += 1
    return removed


def median(numbers):
    return float(statistics.median(numbers))


def make_grid(rows, cols, fill=0):
    grid = []
    while len(grid) < rows:
        grid.append([fill for _ in range(cols)])
    return grid
