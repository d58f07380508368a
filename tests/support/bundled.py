"""The bundled assignment as most tests grade it: on the practice corpus, in one environment."""

from dataclasses import replace

from autograder.authoring.release.student_files import completed_work, unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.course import practice_course

SEED = "seed-of-the-tests"
# The top of a course file that needs no other Python to be built.
COURSE_TEXT = f'seed = "{SEED}"\nenvironments = []\n'
COURSE = practice_course().with_settings(seed=SEED, environments=())
ASSIGNMENT = COURSE.assignment
FOLDERS = ASSIGNMENT.folders
HANDED_IN = ASSIGNMENT.handed_in


def student_files(course=COURSE):
    return unsolved_release(Wording(course))


def solved_files(course=COURSE):
    return completed_work(Wording(course))


def on(corpus, base=COURSE):
    """The course, as if it had read this corpus."""
    copy = replace(base)
    vars(copy)["corpus"] = corpus
    return copy
