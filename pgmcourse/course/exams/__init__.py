"""Printable exams and their marking schemes, drawn from a seed."""
