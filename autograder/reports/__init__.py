"""Results, written for each kind of reader."""
