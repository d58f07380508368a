"""Runs untrusted Python in confined workers and brings back plain data."""
