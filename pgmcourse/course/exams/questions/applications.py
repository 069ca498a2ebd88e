"""Topics, translation, search and rarity (lectures 15 to 24)."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array

from ....alignment import link_scores
from ....forensics import conditional_nprc, match_probability, nprc, prc
from ....probability import Dirichlet, normalize
from ....search import ndcg, page_posteriors
from ....topics.plsi import expected_counts
from .._draws import Draws, Facts, apart, require
from ._networks import binary_network


def topics(draw: Draws) -> Facts:
    words = draw.some(["tax", "war", "trade", "school", "bank", "navy"], 3)
    phi = np.array([draw.distribution(3) for _ in range(2)])
    require(all(phi[0] != phi[1]))
    theta, counts = np.array([share := draw.tenths(3, 7), 1 - share]), np.array(draw.shuffled([1, 1, 2]))
    r = [normalize(theta * column)[0] for column in phi.T]
    new_share = normalize(expected_counts(csr_array([counts * 1.0]), theta[None], phi)[0][0])[0]
    likelihoods = np.prod(phi**counts, axis=1)
    mixture = normalize(theta * likelihoods)[0]
    require(apart(*np.log(likelihoods), by=0.4), apart(share, new_share, by=0.02))
    winner = int(likelihoods.argmax()) + 1

    alpha, beta = draw.integer(1, 2), 1
    N_dk, N_kw = np.array(draw.some(range(2, 8), 2)), np.array([draw.integers(3, 9, 3) for _ in range(2)])
    word, now = draw.integer(0, 2), draw.integer(0, 1)
    rest_dk, rest_kw = N_dk.copy(), N_kw.copy()
    rest_dk[now] -= 1
    rest_kw[now, word] -= 1
    by_document = Dirichlet([alpha] * 2).update(rest_dk).mean()
    by_word = np.array([Dirichlet([beta] * 3).update(row).mean()[word] for row in rest_kw])
    gibbs, large = normalize(by_document * by_word)[0], draw.aim("large", ["alpha", "beta"])
    limit = normalize(by_word if large == "alpha" else by_document)[0]
    require(apart(gibbs, limit, 0.5, by=0.03))
    return locals()


def translation(draw: Draws) -> Facts:
    e, f = draw.some(["red", "fish", "big", "river"], 2), draw.some(["mira", "tolu", "kesh", "pano"], 3)
    t = np.array([draw.distribution(3) for _ in range(3)])  # the null word, and then e
    require(all(len(set(column)) == 3 for column in t.T[:2]))
    likelihood = np.prod(t[:, :2].mean(axis=0))
    r = np.array([normalize(column) for column in t.T[:2]]).T
    links = r.argmax(axis=0)
    require(all(links), all(apart(total, 1, by=0.1) for total in t.sum(axis=0)[:2]))
    again, word = draw.integer(0, 1), draw.integer(1, 2)
    second = [normalize(t[[0, word], j])[1] for j in (again, 2)]
    expected = np.array([*r[word], second[1]])
    expected[again] += second[0]
    new_row = normalize(expected)

    grid = list(product([1, 2, 3], [1, 2, 3]))
    sure, predicted = sorted(draw.some(grid, 3)), sorted(draw.some(grid, 4))
    possible = sorted([*sure, draw.pick(link for link in predicted if link not in sure)])
    n_sure, n_possible = (len(set(predicted) & set(each)) for each in (sure, possible))
    require(n_sure)
    error_rate = link_scores([set(predicted)], [set(sure)], [set(possible)]).error_rate
    change = draw.aim("change", ["swap", "repeat"])
    repeated = np.prod(t[[0, 1, 2, word], :2].mean(axis=0))
    require(apart(likelihood, repeated, by=0.003))
    return locals()


def search(draw: Draws) -> Facts:
    grades = draw.some(range(4), 3)
    ideal = sorted(grades, reverse=True)
    require(grades != ideal)
    scores = sorted(draw.some(range(1, 9), 3), reverse=True)
    quality = ndcg(grades, scores, k=3)
    found, possible = ((2 ** np.array(order) - 1) @ (1 / np.log2([2, 3, 4])) for order in (grades, ideal))
    change, c = draw.aim("change", ["shift", "swap"]), draw.integer(2, 5)
    new_scores = [s + c for s in scores] if change == "shift" else [scores[1], scores[0], scores[2]]
    new_quality = ndcg(grades, new_scores, k=3)

    a, s = ([n / 10 for n in draw.some(range(2, 9), 3)] for _ in range(2))
    gamma = draw.pick([0.5, 0.6, 0.8, 0.9])
    posteriors = page_posteriors([1, 0, 0], a, s, gamma)
    satisfied, examined = posteriors["satisfied"].iloc[0], posteriors["examined"].iloc[1]
    rest = (1 - a[1]) * (1 - gamma * a[2])
    stories = [s[0], (1 - s[0]) * (1 - gamma), (1 - s[0]) * gamma * rest]
    relevance = np.multiply(a, s)
    require(apart(*relevance, by=0.02))
    best, click_rate = int(relevance.argmax()) + 1, (1 - relevance[0]) * gamma * a[1]
    require(apart(click_rate, relevance[1], by=0.02))
    return locals()


def rarity(draw: Draws) -> Facts:
    loop, crossed = draw.tenths(2, 8), [draw.tenths(), draw.tenths()]
    require(apart(*crossed, by=0.3))
    net = binary_network({"Y": "X"}, {"X": loop, "Y": crossed})
    joint = np.array([[net.probability({"X": x, "Y": y}) for y in (0, 1)] for x in (0, 1)])
    rho, style = prc(net), tuple(draw.integers(0, 1, 2))
    p = match_probability(net, {"X": style[0], "Y": style[1]})
    marginals = [net.probability({"X": style[0]}), net.probability({"Y": style[1]})]
    independent = marginals[0] * marginals[1]

    pair_odds, note_odds = draw.pick([200, 400, 500, 1000]), draw.pick([2000, 4000, 5000, 10000])
    n, town = draw.pick([20, 25, 30, 40]), draw.pick([20000, 40000, 60000, 80000])
    some_pair, this_note = nprc(1 / pair_odds, n), conditional_nprc(1 / note_odds, n)
    guilt = normalize([1, town / note_odds])[0]
    return locals()
