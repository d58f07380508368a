"""Runs the hidden suites against a submission, without ever running its code."""
