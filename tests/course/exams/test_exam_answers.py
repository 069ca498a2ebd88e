"""Each question's answers, worked out again from what the paper gives, without the library."""

import math
import os
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from pgmcourse.course.exams.exam import PLANS
from pgmcourse.course.exams.question import draw_question

SEEDS = range(int(os.environ.get("PGMCOURSE_EXAM_SEEDS", "15")))
SOURCES = {source.__name__: source for plan in PLANS.values() for source in plan.required | plan.electives}
BITS = (0, 1)
CHECKS = {}


@cache
def drawn(name):
    return [draw_question(SOURCES[name], seed) for seed in SEEDS]


def checks(*varying):
    """Register a question's check, with the answers that must differ between seeds."""
    return lambda check: CHECKS.setdefault(check.__name__, (check, varying))


def states(n):
    return list(product(BITS, repeat=n))


def coin(p, x):
    return p if x else 1 - p


def chance(weights, event, given=lambda *x: True):
    kept = {x: w for x, w in weights.items() if given(*x)}
    return sum(w for x, w in kept.items() if event(*x)) / sum(kept.values())


def only_best(scores):
    first, second = sorted(scores, key=scores.get, reverse=True)[:2]
    assert scores[first] > scores[second] + 1e-9
    return first


def separated(dag, a, b, given):
    return nx.is_d_separator(dag, {a}, {b}, set(given))


def pattern(edges):
    """The v-structures, or None if there is a cycle."""
    joined = set(map(frozenset, edges))
    if not nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
        return None
    return {(a, b, v) for a, v in edges for b, w in edges if v == w and a < b and {a, b} not in joined}


def neighbours_after(graph, v, gone):
    """Elimination joins two nodes if a path between them runs through eliminated nodes alone."""
    reached, frontier = {v}, [v]
    while frontier:
        new = set(graph[frontier.pop()]) - reached
        reached |= new
        frontier += new & set(gone)
    return reached - {v, *gone}


def tree_width(graph):
    @cache
    def best(gone):
        return min(
            (max(best(gone - {v}), len(neighbours_after(graph, v, gone - {v}))) for v in gone), default=0
        )

    return best(frozenset(graph))


def width_of(graph, order):
    assert sorted(order) == sorted(graph)
    return max(len(neighbours_after(graph, v, order[:i])) for i, v in enumerate(order))


@checks("full", "posterior", "after", "claim")
def monitors(q):
    assert (q.full, q.factorised) == (2 * q.K**q.D - 1, 1 + 2 * q.D * (q.K - 1))
    p = {
        (f, a, b): coin(q.prior, f) * coin(q.rates[0][f], a) * coin(q.rates[1][f], b) for f, a, b in states(3)
    }
    assert q.posterior == approx(chance(p, lambda f, a, b: f, lambda f, a, b: (a, b) == q.x))
    assert q.before == approx(chance(p, lambda f, a, b: b))
    assert q.after == approx(chance(p, lambda f, a, b: b, lambda f, a, b: a == q.x[0]))
    assert (q.after > q.before) == q.x[0]


@checks("mle", "mean", "twice", "rival_wins")
def retries(q):
    theta = np.linspace(0, 1, 10001)
    likelihood = np.prod([(1 - theta) ** (x - q.counts_success) * theta for x in q.data], axis=0)
    belief = likelihood * theta ** (q.a - 1) * (1 - theta) ** (q.b - 1)
    assert q.mle == approx(theta[likelihood.argmax()], abs=1e-4)
    assert q.mean == approx(np.average(theta, weights=belief))
    assert q.twice == approx(np.average(coin(theta, q.both_succeed) ** 2, weights=belief))
    assert q.rival_wins == (Fraction(q.a + q.rival_successes, q.a + q.b + q.rival_tries) > q.mean)
    assert Fraction(q.rival_successes, q.rival_tries) > q.mle


@checks("sizes", "verdicts", "blanket", "reversible")
def plant(q):
    rows = [math.prod(2 + (u in q.ternary) for u in q.dag.pred[v]) for v in q.dag]
    assert q.sizes == [n * (1 + (v in q.ternary)) for n, v in zip(rows, q.dag, strict=True)]
    for each in q.statements:
        assert each["holds"] == separated(q.dag, each["a"], each["b"], each["given"])
        assert each["holds"] == all(path.blocked_by for path in each["paths"])
    others = set(q.dag) - {q.centre}
    assert q.blanket == sorted(v for v in others if not separated(q.dag, q.centre, v, others - {v}))
    turned = [edge[::-1] if edge == (q.tail, q.head) else edge for edge in q.dag.edges]
    assert pattern(turned) is not None
    assert q.reversible == (pattern(turned) == pattern(list(q.dag.edges)))
    assert separated(q.dag, *q.last_pair, q.parents[q.later])


@checks("Z", "agrees", "best", "change")
def votes(q):
    w = {(a, b, c): Fraction(int(q.first[a, b] * q.second[b, c])) for a, b, c in states(3)}
    assert (q.Z, q.hub_yes) == approx((sum(w.values()), chance(w, lambda a, b, c: b)))
    assert q.best == only_best({ab: w[*ab, 0] + w[*ab, 1] for ab in states(2)})
    assert q.agrees == (q.best == only_best({ab: q.first[ab] for ab in states(2)}))
    powers = {(a, b, c): {"all": 1, "moved": 0, "column": b, "row": a}[q.change] for a, b, c in w}
    assert q.new_Z == approx(sum(w[x] * q.c ** powers[x] for x in w))


@checks("fill", "width", "rest_width", "best", "separately")
def pumps(q):
    steps = [(v, sorted(neighbours_after(q.graph, v, q.order[:i]))) for i, v in enumerate(q.order)]
    assert q.steps == steps
    pairs = {a + b for _, around in steps for a, b in combinations(around, 2)}
    assert q.fill == sorted(pair for pair in pairs if not q.graph.has_edge(*pair))
    assert q.width == tree_width(q.graph) == width_of(q.graph, q.best_order)
    rest = nx.Graph(q.graph.subgraph(set(q.graph) - {q.seen}))
    assert q.rest_width == tree_width(rest) == width_of(rest, q.rest_order)
    assert tuple(q.best) == only_best(dict(np.ndenumerate(q.scores)))
    assert q.separately == [only_best(dict(enumerate(q.scores.sum(axis)))) for axis in (1, 0)]


@checks("estimate", "effective", "gibbs", "mixes")
def samplers(q):
    def product_of(nodes, x):
        rows = {v: dict(zip(q.settings[v], q.rows[v], strict=True)) for v in nodes}
        return math.prod(coin(rows[v][tuple(x[u] for u in q.parents[v])], x[v]) for v in nodes)

    w = np.array([product_of("ABCD", x) / product_of(q.hidden, x) for x in q.samples])
    assert q.estimate == approx(np.average([x[q.query] for x in q.samples], weights=w))
    assert q.effective == approx(w.sum() ** 2 / (w @ w))
    no, yes = (product_of("ABCD", q.state | {q.query: value}) for value in BITS)
    assert q.gibbs == approx(yes / (no + yes))
    assert q.mixes == ("not both" in q.gate)


@checks("n_equivalent", "needed", "kept", "free")
def genes(q):
    assert nx.utils.edges_equal(q.moral.edges, nx.moral_graph(q.dag).edges)
    assert separated(q.dag, q.earlier, q.later, q.separator) and q.moral.has_edge(q.earlier, q.later)
    edges = list(q.dag.edges)
    target = pattern(edges)
    same = [each for each in product(*([edge, edge[::-1]] for edge in edges)) if pattern(each) == target]
    assert (q.n_equivalent, set(q.pattern.edges)) == (len(same), set().union(*same))
    for i, v in enumerate(q.order[1:], 1):
        before = set(q.order[:i])
        subsets = (set(some) for n in range(i + 1) for some in combinations(before, n))
        fewest = next(s for s in subsets if s == before or nx.is_d_separator(q.dag, {v}, before - s, s))
        assert set(q.needed[v]) == fewest
    left = nx.DiGraph(q.dag)
    for v in q.barren:
        assert left.out_degree[v] == 0
        left.remove_node(v)
    assert sorted(left) == q.kept and {v for v in left if not left.out_degree[v]} <= {q.query, q.seen}


@checks("Z", "q1", "gap")
def two_pixels(q):
    grid = np.linspace(0, 1, 5001)[1:-1]
    masses = {(a, b): coin(grid, a) * q.q2[b] for a, b in states(2)}
    kl = sum(mass * np.log(mass * q.phi.sum() / q.phi[x]) for x, mass in masses.items())
    assert (q.q1[1], q.gap) == approx((grid[kl.argmin()], kl.min()), abs=2e-4)
    assert q.bound == approx(math.log(q.phi.sum()) - q.gap)


@checks("posterior", "doubled", "gradient")
def spam(q):
    def posterior(x):
        theta = [[Fraction(int(n) + 1, int(row.sum()) + 3) for n in row] for row in q.counts]
        w = [q.messages[c] * math.prod(t ** int(n) for t, n in zip(theta[c], x, strict=True)) for c in BITS]
        return w[1] / sum(w)

    def log_p(w):
        return math.log(coin(1 / (1 + math.exp(-w @ q.x - q.intercept)), q.label))

    assert (q.posterior, q.doubled) == approx((posterior(q.x), posterior(2 * q.x)))
    for x in np.eye(3):
        assert 1 / (1 + math.exp(-q.weights @ x - q.intercept)) == approx(posterior(x))
    slopes = [(log_p(q.weights + h) - log_p(q.weights - h)) / 2e-5 for h in 1e-5 * np.eye(3)]
    assert q.gradient == approx(slopes, abs=1e-6)


@checks("predictive", "best", "unseen")
def survey(q):
    n = {(*s, k): q.rows[k][i] for i, s in enumerate(q.settings) for k in BITS}
    for s, estimate in zip(q.settings, q.estimates, strict=True):
        assert math.isnan(estimate) if s == q.unseen else estimate == approx(n[*s, 1] / (n[*s, 0] + n[*s, 1]))

    def count(*axes):
        return sum(m for x, m in n.items() if all(x[i] == q.new[i] for i in axes))

    families = [(count(0), count()), (count(1), count()), (count(0, 1, 2), count(0, 1))]
    assert q.predictive == approx(math.prod(Fraction(a + q.alpha, b + 2 * q.alpha) for a, b in families))
    f = np.array([[a == c, b == c] for a, b, c in n])
    observed = np.average(f, axis=0, weights=list(n.values()))
    assert q.gradient == approx(observed - f.mean(axis=0))
    assert np.average(f, axis=0, weights=np.exp(f @ q.best)) == approx(observed)


@checks("information", "keeps", "taken", "claim")
def wiring(q):
    def fit(counts):
        return sum(n * math.log(n / sum(counts)) for n in counts)

    earned = fit(q.counts[0]) + fit(q.counts[1]) - fit(q.counts.sum(0))
    assert (q.information, q.gain) == approx((earned / q.N, earned - math.log(q.N) / 2))
    assert q.keeps == (q.gain > 0) and 100 * earned > math.log(100 * q.N) / 2
    tree = nx.maximum_spanning_tree(nx.Graph([(*pair, {"weight": w}) for pair, w in q.strengths.items()]))
    assert nx.utils.edges_equal(q.taken, tree.edges) and q.tree_gain == approx(2 * tree.size("weight"))


@checks("new_pi", "new_theta", "falls")
def machines(q):
    # The M step counts in all eight completions of the data.
    def weight(z):
        terms = zip(z, q.flawed, strict=True)
        return math.prod(coin(1 - q.pi, k) * q.theta[k] ** x * (1 - q.theta[k]) ** (3 - x) for k, x in terms)

    z, w = np.array(states(3)), [weight(each) for each in states(3)]
    assert q.r[:, 1] == approx(np.average(z, axis=0, weights=w))
    assert q.new_pi == approx(np.average((z == 0).mean(axis=1), weights=w))
    assert q.new_theta == approx([w @ (z == k) @ q.flawed / (3 * (w @ (z == k)).sum()) for k in BITS])
    assert q.falls == (np.diff(q.trace) < 0).any()


@checks("likelihood", "path", "without")
def tracker(q):
    def paths(*seen):
        prior = {y: q.start[y[0]] * q.A[y[:2]] * q.A[y[1:]] for y in states(3)}
        return {y: p * math.prod(q.B[y[t], q.x[t]] for t in seen) for y, p in prior.items()}

    assert q.likelihood == approx(sum(paths(0, 1, 2).values()))
    assert tuple(q.path) == only_best(paths(0, 1, 2))
    for answer, seen in [
        (q.filtered[1, 0], (0, 1)),
        (q.smoothed[1, 0], (0, 1, 2)),
        (q.without, (0, 3 - q.lost)),
    ]:
        assert answer == approx(chance(paths(*seen), lambda a, b, c: b == 0))
    assert (q.smoothed[1, 0] < q.filtered[1, 0]) == q.x[2]


@checks("Z", "transition_slope", "word_slope", "change")
def headline(q):
    w = {(j, k): q.S[0, j] * q.U[j, k] * q.S[1, k] for j, k in states(2)}

    def slope(feature):
        up, down = ({y: w[y] * math.exp(h * feature(y)) for y in w} for h in (1e-5, -1e-5))
        return math.log(up[q.truth] / sum(up.values()) / down[q.truth] * sum(down.values())) / 2e-5

    assert (q.Z, q.crf) == approx((sum(w.values()), chance(w, lambda j, k: j == 0)))
    assert q.transition_slope == approx(slope(lambda y: y == q.asked))
    assert q.word_slope == approx(slope(lambda y: y[1] == q.label))
    assert q.memm == approx(q.S[0, 0] / q.S[0].sum())


@checks("new_share", "mixture", "gibbs", "winner")
def topics(q):
    tokens = np.repeat(range(3), q.counts)
    w = {z: np.prod(q.theta[list(z)] * q.phi[z, tokens]) for z in states(4)}
    assert q.new_share == approx(np.average([z.count(0) / 4 for z in w], weights=list(w.values())))
    no, yes = (w[k, k, k, k] / q.theta[k] ** 3 for k in (1, 0))
    assert q.mixture == approx(yes / (no + yes))

    def log_joint(k, alpha, beta):
        moved = np.eye(2)[k] - np.eye(2)[q.now]
        rows = q.N_kw + np.outer(moved, np.eye(3)[q.word]) + beta
        return sum(map(math.lgamma, [*q.N_dk + moved + alpha, *rows.flat])) - sum(
            map(math.lgamma, rows.sum(1))
        )

    huge = {"alpha": (1e6, q.beta), "beta": (q.alpha, 1e6)}[q.large]
    for answer, prior in [(q.gibbs, (q.alpha, q.beta)), (q.limit, huge)]:
        assert answer == approx(1 / (1 + math.exp(log_joint(1, *prior) - log_joint(0, *prior))), abs=1e-4)


@checks("likelihood", "links", "new_row", "error_rate")
def translation(q):
    def alignments(source, target):
        return {a: np.prod(q.t[a, target]) / len(source) ** 2 for a in product(source, repeat=2)}

    pairs = [([0, 1, 2], (0, 1)), ([0, q.word], (q.again, 2))]
    assert q.likelihood == approx(sum(alignments(*pairs[0]).values()))
    assert tuple(q.links) == only_best(alignments(*pairs[0]))
    counts = np.zeros(3)
    for source, target in pairs:
        w = alignments(source, target)
        for a, j in product(w, BITS):
            counts[target[j]] += (a[j] == q.word) * w[a] / sum(w.values())
    assert q.new_row == approx(counts / counts.sum())
    assert q.repeated == approx(
        sum(np.prod(q.t[a, (0, 1)]) for a in product([0, 1, 2, q.word], repeat=2)) / 16
    )
    assert q.error_rate == approx(1 - sum((x in q.sure) + (x in q.possible) for x in q.predicted) / 7)


@checks("quality", "satisfied", "examined", "best")
def search(q):
    def dcg(order):
        return sum((2**g - 1) / math.log2(i + 2) for i, g in enumerate(order))

    for answer, scores in [(q.quality, q.scores), (q.new_quality, q.new_scores)]:
        order = [g for _, g in sorted(zip(scores, q.grades, strict=True), reverse=True)]
        assert answer == approx(dcg(order) / max(map(dcg, permutations(q.grades))))
    sessions = {}
    for coins in states(7):
        a1, a2, a3, s1, s2, on1, on2 = coins
        e2 = on1 and not (a1 and s1)
        story = (a1, e2 and a2, e2 and on2 and not (a2 and s2) and a3), a1 and s1, e2
        weight = math.prod(map(coin, [*q.a, *q.s[:2], q.gamma, q.gamma], coins))
        sessions[story] = sessions.get(story, 0) + weight
    assert q.satisfied == approx(chance(sessions, lambda c, s, e: s, lambda c, s, e: c == (1, 0, 0)))
    assert q.examined == approx(chance(sessions, lambda c, s, e: e, lambda c, s, e: c == (1, 0, 0)))
    assert q.click_rate == approx(chance(sessions, lambda c, s, e: c[1]))
    assert q.best == only_best({i + 1: q.a[i] * q.s[i] for i in range(3)})
    assert q.click_rate != approx(q.a[1] * q.s[1], abs=0.01)  # the paper asks why they differ


@checks("rho", "independent", "some_pair", "guilt")
def rarity(q):
    p = {(x, y): coin(q.loop, x) * coin(q.crossed[x], y) for x, y in states(2)}
    assert (q.rho, q.p) == approx((sum(each**2 for each in p.values()), p[q.style]))
    assert q.independent == approx(coin(q.loop, q.style[0]) * (p[0, q.style[1]] + p[1, q.style[1]]))
    assert q.some_pair == approx(1 - Fraction(q.pair_odds - 1, q.pair_odds) ** math.comb(q.n, 2))
    assert q.this_note == approx(1 - Fraction(q.note_odds - 1, q.note_odds) ** q.n)
    assert q.guilt == approx(Fraction(q.note_odds, q.note_odds + q.town))


@checks("T", "drifted", "change")
def islands(q):
    T, tomorrow = np.zeros((3, 3)), np.zeros(3)
    for k, (step, p) in product(range(3), [(1, q.onward), (-1, 1 - q.onward)]):
        to = (k + step) % 3
        ratio = q.weights[to] / q.weights[k]
        right, careless = min(1, ratio * (1 - p) / p), min(1, ratio)
        T[k, [to, k]] += p * right, p * (1 - right)
        tomorrow[[to, k]] += q.weights[k] * p * np.array([careless, 1 - careless])
    assert np.allclose(q.T, T) and q.weights @ T == approx(q.weights)
    assert q.drifted == approx(tomorrow[q.k] / q.weights.sum())


@checks("covariance", "mean", "collider")
def gauges(q):
    spread = np.linalg.inv(np.eye(3) - [[q.weights.get((u, v), 0) for u in "ABC"] for v in "ABC"])
    covariance = spread @ np.diag([q.noise[v] for v in "ABC"]) @ spread.T
    assert np.allclose(q.covariance, covariance) and np.allclose(q.precision @ covariance, np.eye(3))
    pair, ends = ([*map("ABC".index, names)] for names in ([q.asked, q.middle], q.ends))
    own, cross = np.linalg.inv(covariance[np.ix_(pair, pair)])[0]
    assert (q.mean, q.variance) == approx((-cross * q.value / own, 1 / own))
    zeros = [abs(matrix[*ends]) < 1e-9 for matrix in (covariance, np.linalg.inv(covariance))]
    assert zeros == [q.collider, not q.collider]


@checks("means", "smoothed", "surprising", "limit")
def buoy(q):
    z = q.P + q.Q * np.minimum.outer(range(3), range(3))
    gain = z[:, :2] @ np.linalg.inv(z[:2, :2] + q.R * np.eye(2))
    means, variances = q.m + gain @ (np.array(q.x) - q.m), np.diag(z - gain @ z[:2])
    assert (q.smoothed, q.means[1], q.variances[1]) == approx((means[0], means[1], variances[1]))
    assert q.standardised == approx((q.third - means[2]) / math.sqrt(variances[2] + q.R))
    assert abs(q.standardised) > 4 if q.surprising else abs(q.standardised) < 1.5


@checks("best", "least", "attractive", "frustrated")
def cuts(q):
    def energy(x):
        return sum(q.own[v][x[v]] for v in x) + sum(
            c * (x[a] != x[b]) for a, b, c in q.graph.edges(data="cost")
        )

    best = only_best({x: -energy(dict(zip("ABCD", x, strict=True))) for x in states(4)})
    assert q.best == dict(zip("ABCD", best, strict=True)) and q.least == energy(q.best)
    net = dict.fromkeys("stABCD", 0)
    for a, b, amount in q.flow:
        assert amount <= (q.own[b][0] if a == "s" else q.own[a][1] if b == "t" else q.graph[a][b]["cost"])
        net[a], net[b] = net[a] - amount, net[b] + amount
    assert list(net.values()) == [-q.least, q.least, 0, 0, 0, 0]
    assert q.attractive == (np.linalg.det(np.exp(-q.pair)) > 0)
    terms = list(zip([(0, 1), (1, 2), (0, 2)], q.costs, q.repulsive, strict=True))
    assert q.triangle == min(sum(c * ((x[i] == x[j]) == r) for (i, j), c, r in terms) for x in states(3))


@checks("seeing", "doing", "overstated", "value")
def tutoring(q):
    def world(takes):
        return {
            (z, x, y): coin(q.strong, z) * coin(takes[z], x) * coin(q.passes[z, x], y)
            for z, x, y in states(3)
        }

    assert q.seeing == approx(
        [chance(world(q.takes), lambda *v: v[2], lambda *v, x=x: v[1] == x) for x in BITS]
    )
    assert q.doing == approx([chance(world([x, x]), lambda z, x, y: y) for x in BITS])
    assert q.overstated == (q.seeing[1] - q.seeing[0] > q.doing[1] - q.doing[0]) == (q.takes[1] > q.takes[0])
    worth = {
        rule: sum(p * (100 * y - q.cost * x) for (_, x, y), p in world(rule).items()) for rule in states(2)
    }
    assert q.value == approx(max(worth.values()) - max(worth[0, 0], worth[1, 1]))
    back = nx.restricted_view(q.dag, [], list(q.dag.out_edges("X")))
    for each in q.candidates:
        below = any(nx.has_path(q.dag, "X", v) for v in each["given"])
        assert each["valid"] == (not below and separated(back, "X", "Y", each["given"]))
        assert below or each["valid"] == all(path.blocked_by for path in each["paths"])


@checks("bound", "evidence", "slope", "best_mu")
def autoencoder(q):
    def log_normal(x, mean, variance):
        return -((x - mean) ** 2 / variance + math.log(2 * math.pi * variance)) / 2

    z, dz = np.linspace(-10, 10, 2001, retstep=True)
    log_prior, fit = log_normal(z, 0, 1), log_normal(q.x, q.w * z, q.noise)

    def objective(mu, beta):
        log_q = log_normal(z, mu, q.sigma**2)
        return np.exp(log_q) @ (fit + beta * (log_prior - log_q)) * dz

    assert (q.bound, q.evidence) == approx((objective(q.mu, 1), math.log(np.exp(log_prior + fit).sum() * dz)))
    assert q.posterior.mean() == approx(np.average(z, weights=np.exp(log_prior + fit)))
    assert q.slope == approx(np.interp(q.mu + q.sigma * q.epsilon, z, np.gradient(fit, dz)), abs=1e-6)
    assert objective(q.best_mu + 0.1, q.beta) == approx(objective(q.best_mu - 0.1, q.beta))


@pytest.mark.parametrize("name", SOURCES)
def test_the_answers_are_right_and_differ_between_seeds(name):
    check, varying = CHECKS[name]
    for question in drawn(name):
        check(SimpleNamespace(**question.facts))
    for answer in varying:
        assert len({str(question.facts[answer]) for question in drawn(name)}) > 1, answer
    assert len({question.story for question in drawn(name)}) > 0.7 * min(len(SEEDS), 100)


@pytest.mark.parametrize("name", SOURCES)
def test_the_steps_add_up_to_the_same_points_for_every_seed(name):
    for question in drawn(name):
        points = [sum(points for points, _ in part.steps) for part in question.parts]
        assert points == [part.points for part in question.parts] == [p.points for p in drawn(name)[0].parts]


TEX_TO_PYTHON = [
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\log ([\d.]+)", r"log(\1)"),
    (r"\\(log|sqrt|min|pi)", r"\1"),
    (r"\\cdot", "*"),
    (r"\^", "**"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"([\d)]) +(log|pi)", r"\1*\2"),
    (r"\)\\, *\(", ")*("),
    (r"\.$", ""),
]
NAMES = {"log": math.log, "sqrt": math.sqrt, "min": min, "pi": math.pi, "e": math.e}


def value_of(tex):
    """The number that a piece of TeX spells, or None if it holds anything else."""
    for old, new in TEX_TO_PYTHON:
        tex = re.sub(old, new, tex.strip())
    if tex.count("(") != tex.count(")"):  # the end of p(X = 1)
        return None
    bare = re.sub(r"min\(1,|log|sqrt|pi|e(?=\*\*)", "", tex)
    return eval(tex, dict(NAMES)) if re.fullmatch(r"[-+*/(). \d]*\d[-+*/(). \d]*", bare) else None


@pytest.mark.parametrize("name", SOURCES)
def test_the_arithmetic_that_the_scheme_prints_holds(name):
    for question in drawn(name):
        working = " ".join(words for part in question.parts for _, words in part.steps + part.notes)
        assert not re.search(r"\bnan\b|\binf\b|np\.|\d{9}|None|True,|[«»]", working + question.story)
        sums = 0
        for formula in re.findall(r"\$+([^$]+)\$+", working):
            values = [value for side in formula.split("=") if (value := value_of(side)) is not None]
            assert values == approx(values[:1] * len(values), rel=0.01, abs=0.002), formula
            sums += len(values) > 1
        assert sums or name == "genes"  # which has no arithmetic


def test_the_printed_terms_give_a_small_mutual_information_to_three_figures():
    for question in drawn("wiring"):
        terms, total = question.parts[0].steps[1][1].split("$$")[1].split("=")
        assert value_of(terms) == approx(value_of(total), rel=0.005)


def test_a_picture_says_each_edge_once_in_words_with_its_cost():
    for question in drawn("cuts"):
        for a, b, cost in question.facts["graph"].edges(data="cost"):
            assert f"{a} with {b} at cost {cost}" in question.story
    for question in drawn("genes"):
        assert question.parts[1].steps[1][1].count("<polyline") == question.facts["dag"].number_of_edges()
