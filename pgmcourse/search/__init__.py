"""Scoring documents (lectures 04 and 16), learning to rank (22) and clicks (23). See docs/search.md."""

from .click_models import CascadeModel, ClickRate, RankClickRate, SimplifiedDBN
from .dbn import ClickDBN, page_posteriors
from .features import candidate_table, match_scores
from .gaussian_process import GaussianProcessRanker
from .measures import average_precision, ndcg, ndcg_by_query
from .query_likelihood import query_log_likelihood
from .rankers import PairwiseRanker, RidgeRanker
from .retrieval import BM25, cosine_scores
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
