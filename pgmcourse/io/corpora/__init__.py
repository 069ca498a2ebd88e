"""Documents, word counts and tagged sentences."""
