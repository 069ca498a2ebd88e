"""Scoring documents (lectures 04 and 16), learning to rank (22) and clicks (23). See docs/search.md."""

from .bm25 import BM25
from .cascade import CascadeModel
from .click_rates import ClickRate, RankClickRate
from .cosine import cosine_scores
from .dbn import ClickDBN, page_posteriors
from .features import candidate_table, match_scores
from .gaussian_process import GaussianProcessRanker
from .measures import average_precision, ndcg, ndcg_by_query
from .pairwise import PairwiseRanker
from .pointwise import RidgeRanker
from .query_likelihood import query_log_likelihood
from .simplified_dbn import SimplifiedDBN
from .simulation import result_pages, simulate_clicks

__all__ = [
    "BM25",
    "CascadeModel",
    "ClickDBN",
    "ClickRate",
    "GaussianProcessRanker",
    "PairwiseRanker",
    "RankClickRate",
    "RidgeRanker",
    "SimplifiedDBN",
    "average_precision",
    "candidate_table",
    "cosine_scores",
    "match_scores",
    "ndcg",
    "ndcg_by_query",
    "page_posteriors",
    "query_log_likelihood",
    "result_pages",
    "simulate_clicks",
]
