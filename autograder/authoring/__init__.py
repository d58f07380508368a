"""Builds what is handed out, and proves the rubric."""
