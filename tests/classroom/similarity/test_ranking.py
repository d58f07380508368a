import pytest

from autograder.classroom.similarity.ranking import rank_pairs
from tests.support.bundled import FOLDERS
from tests.support.disguises import DISGUISES, code_of, disguised
from tests.support.graded_class import GradedClass, graded, student

pytestmark = pytest.mark.slow

WORK = {folder.name: code_of(folder) for folder in sorted(FOLDERS.alternatives.glob("*/"))}
STUBS = code_of(FOLDERS.student)


def ranked(**more):
    return rank_pairs((WORK | more).items(), STUBS)


def test_no_independent_pair_stands_out():
    ranking = ranked()
    assert ranking.pairs and not any(pair.stands_out for pair in ranking.pairs)


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_copy_ranks_first(disguise):
    ranking = ranked(copy=disguised(WORK["plain_loops"], DISGUISES[disguise]))
    assert ranking.pairs[0].students == ("plain_loops", "copy")
    assert ranking.pairs[0].stands_out


def test_a_padded_copy_of_one_module_is_found_and_named():
    copy = disguised(WORK["plain_loops"], DISGUISES["renamed, reordered and padded"])
    first = ranked(copy=code_of(FOLDERS.reference) | {"knn.py": copy["knn.py"]}).pairs[0]
    assert (first.students, first.file) == (("plain_loops", "copy"), "knn.py")


@pytest.mark.parametrize(("holders", "is_evidence"), [(2, True), (4, False)])
def test_the_same_wrong_answer_counts_only_if_it_is_rare(holders, is_evidence):
    answers = ["f([1]) gives 7", "g(2) gives None", "h() gives 0"]
    pairs = rank_pairs(WORK.items(), STUBS, dict.fromkeys(list(WORK)[:holders], answers)).pairs
    found = [(pair.students, pair.wrong_answers) for pair in pairs if pair.wrong_answers]
    assert found == [(tuple(WORK)[:2], answers)] * is_evidence


def test_handed_out_code_does_not_count():
    assert not any({"a", "b"} & set(pair.students) for pair in ranked(a=STUBS, b=STUBS).pairs)
    control = rank_pairs((WORK | {"a": STUBS, "b": STUBS}).items(), {})
    assert control.pairs[0].students == ("a", "b")


def test_what_most_of_the_class_wrote_does_not_count():
    common = {"knn.py": code_of(FOLDERS.reference)["knn.py"]}
    for holders, is_found in ((2, True), (len(WORK), False)):
        work = [
            (who, code | common if n < holders else code)
            for n, (who, code) in enumerate(WORK.items())
        ]
        first = rank_pairs(work, STUBS).pairs[0]
        assert (len(first.lines[0].get("knn.py", [])) > 30) == is_found


def test_the_marked_lines_are_the_copied_ones():
    copied = "def f(rows):\n    best = sorted(rows, key=len)[::-1]  # é\n    return {r: len(r) ** 2 for r in best}"
    padded = f'\n\nclass Long_name:\n    """Words\n    and words."""\n\n\n{copied}\n\n\nwhile True: pass\n'
    (pair,) = rank_pairs([("a", {"x.py": copied}), ("b", {"y.py": padded})], {}).pairs
    assert pair.lines == ({"x.py": [1, 2, 3]}, {"y.py": [8, 9, 10]})


@pytest.mark.parametrize("size", [0, 1, 2])
def test_empty_work_and_tiny_classes_give_no_pairs(size):
    assert rank_pairs([(str(n), {"a.py": ""}) for n in range(size)], {}).pairs == []


@pytest.mark.parametrize(("group", "pairs"), [("g", 0), (None, 1)])
def test_a_group_is_not_compared_with_itself(tmp_path, group, pairs):
    files = {"knn.py": WORK["float32"]["knn.py"]}
    room = GradedClass(tmp_path, [(student(n, group=group), graded(), files) for n in (1, 2)])
    assert len(room.open().compare().pairs) == pairs
