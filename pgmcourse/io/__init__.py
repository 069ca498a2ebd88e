"""Read and write users' files. See docs/formats.md."""

from .clicks.click_files import read_clicks
from .corpora.conll import read_conll
from .corpora.documents import read_documents
from .corpora.ldac import read_ldac
from .corpora.passages import labelled_texts, read_passages
from .corpora.tagged import read_tagged
from .letor import read_letor
from .models.model_files import load_model, save_model
from .networks.network_files import read_network, write_network
from .tables.cases import complete_cases
from .tables.table_files import read_table

__all__ = [
    "complete_cases",
    "labelled_texts",
    "load_model",
    "read_clicks",
    "read_conll",
    "read_documents",
    "read_ldac",
    "read_letor",
    "read_network",
    "read_passages",
    "read_table",
    "read_tagged",
    "save_model",
    "write_network",
]
