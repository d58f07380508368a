"""The grader of the nearest-neighbour sentiment assignment."""
