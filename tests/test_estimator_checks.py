"""Every estimator follows scikit-learn's conventions, so that its tools accept them."""

import pytest
from sklearn.utils.estimator_checks import check_estimator

from pgmcourse import classify, gaussian, mixtures, networks, search, text, topics, variational

NOT_A_CLASSIFIER = "the check reads classifier tags from anything sparse that has predict_proba"
SPARSE_CHECKS = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"], NOT_A_CLASSIFIER
)
NOT_COUNTS = "the check scores fractions, and perplexity deals out whole tokens"
SCORE_CHECKS = dict.fromkeys(["check_fit_score_takes_y", "check_pipeline_consistency"], NOT_COUNTS)
EXCEPTIONS = {
    "BernoulliMixture": SPARSE_CHECKS,
    "UnigramMixture": SPARSE_CHECKS | SCORE_CHECKS,
    "PLSI": SCORE_CHECKS,
    "LDA": SCORE_CHECKS,
}
ESTIMATORS = [
    classify.BernoulliNaiveBayes(),
    classify.CategoricalNaiveBayes(),
    classify.GaussianNaiveBayes(),
    classify.MultinomialNaiveBayes(),
    classify.LogisticRegression(),
    classify.RidgeRegression(),
    gaussian.FactorAnalysis(),
    gaussian.GraphicalLasso(),
    mixtures.BernoulliMixture(2),
    mixtures.GaussianMixture(2),
    networks.NetworkClassifier(),
    search.GaussianProcessRanker(),
    search.PairwiseRanker(),
    search.RidgeRanker(),
    text.TfIdf(),
    mixtures.UnigramMixture(2),
    topics.PLSI(2, max_iter=10),
    topics.LDA(2, method="variational", max_iter=5),
    topics.LSI(1),
    topics.DictionaryLearning(2, max_iter=10),
    variational.VAE(hidden=(4,), batch_size=16, max_iter=1, n_draws=10),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert len(results) > 30
    assert failed.keys() <= EXCEPTIONS.get(type(estimator).__name__, {}).keys(), failed
