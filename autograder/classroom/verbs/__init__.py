"""What staff can decide. Each function checks it against a class, and returns the rows to add."""
