"""Text that a spreadsheet will not run as a formula, and the way back."""

import re


def as_text(cell: str) -> str:
    """Safe even in a spreadsheet that splits the row at semicolons."""
    return re.sub(r"(^(?=\s*[=+@-])|;(?=[=+@-]))", r"\1'", cell)


def from_text(cell: str) -> str:
    return re.sub(r"(^|;)'(?=[=+@-])", r"\1", cell)
