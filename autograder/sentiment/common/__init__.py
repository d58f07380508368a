"""This assignment's code that the self-check shares with the grader."""
