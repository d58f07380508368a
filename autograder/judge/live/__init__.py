"""Ordinary tests, run in a fork of the judge against stand-ins for the student's code."""
