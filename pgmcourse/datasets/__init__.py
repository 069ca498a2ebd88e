"""The data that the lectures use. All of it is installed with the package; see docs/data.md."""

from ._archive import Archive, load_archive, load_archive_answers
from ._digits import digit_cells, load_digits
from ._networks import load_horse, load_network, load_th_features, load_th_markov_network, load_th_network
from ._proteins import load_protein_graph, load_proteins
from ._sequences import (
    GeneNames,
    HandwrittenWords,
    TaggedSentences,
    load_gene_names,
    load_handwritten_words,
    load_tagged_sentences,
)
from ._speech_search import SpeechSearch, load_speech_search
from ._studies import (
    load_credit,
    load_eight_schools,
    load_geyser_sequence,
    load_job_training,
    load_nile,
    load_pbc,
    load_personality,
    load_share_returns,
    load_whickham,
)
from ._tables import load_mail, load_old_faithful, load_reviews, load_speeches, load_votes
from ._th_information import ThInformation, load_th_information
from ._verses import load_verse_links, load_verses

__all__ = [
    "Archive",
    "GeneNames",
    "HandwrittenWords",
    "SpeechSearch",
    "TaggedSentences",
    "ThInformation",
    "digit_cells",
    "load_archive",
    "load_archive_answers",
    "load_credit",
    "load_digits",
    "load_eight_schools",
    "load_gene_names",
    "load_geyser_sequence",
    "load_handwritten_words",
    "load_horse",
    "load_job_training",
    "load_mail",
    "load_network",
    "load_nile",
    "load_old_faithful",
    "load_pbc",
    "load_personality",
    "load_protein_graph",
    "load_proteins",
    "load_reviews",
    "load_share_returns",
    "load_speech_search",
    "load_speeches",
    "load_tagged_sentences",
    "load_th_features",
    "load_th_information",
    "load_th_markov_network",
    "load_th_network",
    "load_verse_links",
    "load_verses",
    "load_votes",
    "load_whickham",
]
