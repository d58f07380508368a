"""A wrong prediction for each student to look into."""
