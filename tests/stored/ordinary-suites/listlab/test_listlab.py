from listlab import *


def check_rotate(start, k, want):
    result = rotate(start, k)
    assert result is None, "rotate should not return anything"
    assert start == want, f"rotating by {k} gave {start}"


def test_rotate():
    check_rotate([1, 2, 3, 4], 1, [4, 1, 2, 3])
    check_rotate([1, 2, 3, 4], -1, [2, 3, 4, 1])


def test_rotate_far():
    check_rotate(list("abc"), 8, list("bca"))


def test_rotate_empty():
    check_rotate([], 3, [])


def test_remove_neighbours():
    numbers = [2, 4, 5, 6, 8, 9]
    assert remove_if(numbers, lambda n: n % 2 == 0) == 4
    assert numbers == [5, 9]


def test_remove_keeps_the_same_objects():
    row = [1]
    table = [[], row]
    remove_if(table, lambda r: not r)
    assert table[0] is row


def test_median():
    assert median([9, 1, 5]) == 5
    assert abs(median([0.1, 0.2]) - 0.15) < 1e-9


def test_median_leaves_list_alone():
    marks = [70, 40, 55]
    median(marks)
    assert marks == [70, 40, 55]


def test_grid_rows_are_separate():
    grid = make_grid(2, 3, fill=".")
    grid[0][1] = "x"
    assert grid == [[".", "x", "."], [".", ".", "."]]
