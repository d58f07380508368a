"""class.db: its rows, and what they come to."""
