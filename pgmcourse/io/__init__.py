"""Read and write users' files. See docs/formats.md."""

from ._cases import complete_cases
from ._clicks import read_clicks
from ._collections import labelled_texts, read_passages
from ._conll import read_conll
from ._documents import read_documents
from ._ldac import read_ldac
from ._letor import read_letor
from ._networks import read_network, write_network
from ._tables import read_table
from ._tagged import read_tagged

__all__ = [
    "complete_cases",
    "labelled_texts",
    "read_clicks",
    "read_conll",
    "read_documents",
    "read_ldac",
    "read_letor",
    "read_network",
    "read_passages",
    "read_table",
    "read_tagged",
    "write_network",
]
