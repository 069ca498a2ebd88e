"""Fitting a network to data: its tables (lectures 12 and 14), and its structure (lecture 13)."""
