"""Fetching a class from Canvas, and sending its grades and feedback back."""
