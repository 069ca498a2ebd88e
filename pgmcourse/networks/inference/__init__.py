"""Answering questions of a network: exactly (lecture 08), and approximately (lecture 09)."""
