"""Join the grades files of a term, and write them in the form that the roster came in."""
