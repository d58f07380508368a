"""Classes of formats 1 and 2 become format 3, once. No other code knows those formats."""
