"""Other Pythons, each with its own libraries, in which workers can run."""
