"""nbgrader: its `submitted/` tree and its gradebook."""
