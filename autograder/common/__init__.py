"""What the self-check shares with the grader. A release has a copy, as `course_grader/`.

It imports nothing else of ours, and only the libraries that students have. Students: do not edit.
"""
