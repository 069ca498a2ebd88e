"""Grade notebooks: find them, run them, judge their answers and report."""
