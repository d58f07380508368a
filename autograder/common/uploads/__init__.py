"""Listing an upload, and choosing the files that belong to the work."""
