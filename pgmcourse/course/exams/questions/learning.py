"""Learning parameters, graphs and hidden causes (lectures 10 to 14)."""

import math
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd

from ....classify import MultinomialNaiveBayes
from ....networks import estimate_table, family_score, fit_parameters, maximum_spanning_tree
from ....probability import mutual_information, normalize
from .._draws import Draws, Facts, apart, require
from ._networks import binary_network


def spam(draw: Draws) -> Facts:
    words = draw.some(["account", "order", "today", "update", "reply", "report", "team"], 3)
    counts = np.array([draw.split(total, 3) for total in draw.shuffled([10, 20])]) - 1
    messages = draw.some([2, 3, 4, 5], 2)
    x = np.array(draw.shuffled([2, 1, 0]))
    # Only a class's total counts matter, so its first message may hold them all.
    X = [row * (i == 0) for row, n in zip(counts, messages, strict=True) for i in range(n)]
    model = MultinomialNaiveBayes(alpha=1).fit(X, np.repeat([0, 1], messages))
    theta = model.theta_
    posterior, doubled = model.predict_proba([x, 2 * x])[:, 1]
    weights, intercept = np.log(theta[1] / theta[0]), math.log(messages[1] / messages[0])
    require(apart(posterior, 0, 0.5, 1, by=0.08), apart(posterior, doubled, by=0.04))
    require(all(apart(weight, 0, by=0.1) for weight in weights), (posterior > 0.5) == draw.whether("spam"))
    label = draw.integer(0, 1)
    gradient = (label - posterior) * x
    return locals()


def survey(draw: Draws) -> Facts:
    dag = draw.dag("ABC", 2)
    child = draw.pick(v for v in dag if dag.in_degree[v] == 2)
    u, v = sorted(dag.pred[child])
    settings = list(product([0, 1], repeat=2))
    unseen = draw.pick(settings)
    cells = [(*setting, k) for setting in settings if setting != unseen for k in (0, 1)]
    N = 20
    counts = dict(zip(cells, draw.split(N, 6), strict=True))
    rows = [[counts.get((*setting, k), 0) for setting in settings] for k in (0, 1)]
    records = pd.DataFrame([cell for cell in cells for _ in range(counts[cell])], columns=[u, v, child])
    agreements = [int((records[parent] == records[child]).sum()) for parent in (u, v)]
    require(N / 2 not in agreements, agreements[0] != agreements[1])
    estimates = estimate_table(records, child, [u, v]).to_numpy()[:, 1]

    alpha, new = draw.integer(1, 3), draw.pick(cells)
    matching = [int((records[parent] == new[i]).sum()) for i, parent in enumerate((u, v))]
    row_total = counts[*new[:2], 0] + counts[*new[:2], 1]
    smoothed = fit_parameters(dag, records, pseudocount=alpha)
    predictive = smoothed.probability(dict(zip([u, v, child], new, strict=True)))
    gradient = [n / N - 0.5 for n in agreements]
    best = [math.log(n / (N - n)) for n in agreements]
    return locals()


def wiring(draw: Draws) -> Facts:
    N = draw.pick([40, 50, 100])
    counts = np.reshape(draw.split(10, 4), (2, 2)) * (N // 10)
    information, price = mutual_information(counts / N), math.log(N) / 2
    keeps = draw.whether("keeps")
    require(0.004 < information < 0.2, apart(N * information, price, by=0.5))
    require((N * information > price) == keeps)
    cells = list(product([0, 1], repeat=2))
    records = pd.DataFrame([cell for cell in cells for _ in range(counts[cell])], columns=["X", "Y"])
    gain = family_score(records, "Y", ["X"]) - family_score(records, "Y")
    independent = np.outer(counts.sum(1), counts.sum(0)) / N**2

    names = list("ABCDE")
    strengths = dict(zip(combinations(names, 2), draw.some(range(2, 20), 10), strict=True))
    pairs = pd.DataFrame(0.0, names, names)
    for (a, b), hundredths in strengths.items():
        pairs.loc[a, b] = pairs.loc[b, a] = hundredths / 100
    tree = nx.Graph(maximum_spanning_tree(pairs))
    ranked = sorted(strengths, key=lambda pair: -strengths[pair])
    taken = [pair for pair in ranked if tree.has_edge(*pair)]
    skipped = [pair for pair in ranked[: ranked.index(taken[-1])] if pair not in taken]
    require(skipped)
    upper = [[f"{pairs.loc[a, b]:.2f}" if a < b else "" for b in names[1:]] for a in names[:-1]]
    tree_gain = 200 * sum(strengths[pair] for pair in taken) / 100
    claim = draw.aim("claim", range(4))
    return locals()


def machines(draw: Draws) -> Facts:
    pi, theta = draw.tenths(3, 7), draw.shuffled([draw.tenths(2, 4), draw.tenths(6, 8)])
    flawed = np.array(draw.some(range(4), 3))
    items = ["X1", "X2", "X3"]
    net = binary_network(dict.fromkeys(items, "Z"), {"Z": 1 - pi} | dict.fromkeys(items, theta))
    boxes = [{item: int(i < n) for i, item in enumerate(items)} for n in flawed]
    joint = np.array([[net.probability(box | {"Z": k}) for k in (0, 1)] for box in boxes])
    r = np.array([net.posterior("Z", box).to_numpy() for box in boxes])
    new_pi = normalize(r.sum(0))[0]
    new_theta = [normalize([r[:, k] @ flawed, r[:, k] @ (3 - flawed)])[0] for k in (0, 1)]
    require(apart(pi, new_pi, by=0.02))
    pooled = flawed.sum() / 9

    falls = draw.whether("falls")
    rises = np.cumsum([0, draw.integer(40, 90), draw.integer(12, 30), draw.integer(5, 9), draw.integer(1, 3)])
    trace = rises - draw.integer(400, 700)
    if falls:
        trace[3:] -= trace[3] - trace[2] + draw.integer(4, 8)
    other_end = int(trace[-1]) + draw.integer(11, 25)
    return locals()
