"""Exercises 05: networks as plain dicts, to be evaluated, sorted, sampled and rewired."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then
from pgmcourse.probability import marginal, mutual_information

notebook = notebook_beside(__file__)

Parents = dict[str, list[str]]
Arrays = dict[str, np.ndarray]

_NETWORK = "pgmcourse.networks.BayesianNetwork"


def _rows(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """A table of positive hundredths, so that feedback shows it exactly."""
    K = shape[-1]
    return (1 + rng.multinomial(100 - K, rng.dirichlet(np.full(K, 2.0), shape[:-1]))) / 100


def _tables(rng: np.random.Generator, parents: Parents, sizes: dict[str, int]) -> Arrays:
    return {name: _rows(rng, *(sizes[v] for v in (*own, name))) for name, own in parents.items()}


def _search() -> tuple[Parents, Arrays]:
    parents = {"relevant": [], "position": [], "click": ["relevant", "position"]}
    click = [[[0.8, 0.2], [0.4, 0.6]], [[0.3, 0.7], [0.05, 0.95]]]
    tables = {"relevant": [0.3, 0.7], "position": [0.2, 0.8], "click": click}
    return parents, {name: np.array(table) for name, table in tables.items()}


# Parents come first, but no list of several parents is in the order of the keys.
_TANGLE: Parents = {"d": [], "b": ["d"], "e": ["b", "d"], "a": [], "c": ["a", "e", "b"]}
_TANGLE_SIZES = {"a": 2, "b": 3, "c": 4, "d": 3, "e": 2}


def _state_cases(rng: np.random.Generator) -> Iterator[Case]:
    parents, tables = _search()
    yield {"parents": parents, "tables": tables, "x": {"relevant": 0, "position": 1, "click": 0}}
    yield {"parents": parents, "tables": tables, "x": {"click": 1, "position": 0, "relevant": 1}}
    for _ in range(4):
        x = {name: int(rng.integers(K)) for name, K in _TANGLE_SIZES.items()}
        yield {"parents": _TANGLE, "tables": _tables(rng, _TANGLE, _TANGLE_SIZES), "x": x}


state_probability = task(
    cases=_state_cases,
    hints=[
        "Each variable gives one entry of its own table. Which states choose that entry?",
        "List the parents' states in the order of parents[name], then the variable's own. "
        "NumPy reads a tuple as one index for each axis, and a list as something else.",
    ],
    giveaways=[_NETWORK],
    mistakes=[
        "You added the entries. Their logarithms add, but what do probabilities do?",
        edit("1.0", "0.0") + edit("*=", "+="),
        "You skipped the variables without parents. Each of them has a table too.",
        edit("row[x[name]]", "row[x[name]] if own else 1"),
        "You put the variable's own state first. Its axis is the last of its table.",
        edit("in own", "in [name, *own]") + edit("row[x[name]]", "row"),
        "You took the parents in the order of x. The axes of a table follow the order of parents[name].",
        edit("in own", "in x if parent in own"),
    ],
)


def _zero_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"tables": {"a": np.array([0.4, 0.6]), "b": np.array([[0.2, 0.3, 0.5], [0.0, 0.9, 0.1]])}}
    yield {"tables": {"a": np.array([0.4, 0.6]), "b": np.array([[0.0, 1.0], [1.0, 0.0]])}}
    yield {"tables": {"a": np.array([1.0]), "b": np.array([[0.3, 0.0, 0.7]])}}
    for share in (0, 0.3, 0.6):
        tables = _tables(rng, _TANGLE, {name: int(rng.integers(2, 6)) for name in _TANGLE})
        for table in tables.values():
            table[(rng.random(table.shape) < share) & (table < table.max(axis=-1, keepdims=True))] = 0
            table /= table.sum(axis=-1, keepdims=True)
        yield {"tables": tables}


count_free = task(
    cases=_zero_cases,
    hints=[
        "Take one row. How many of its entries may move, and how many sums must they satisfy?",
        "Every setting of the parents has a row, so a table has as many rows as cells ÷ its last axis.",
    ],
    giveaways=[_NETWORK],
    mistakes=[
        'You took one from each table, which gives "th" 151. How many sums must a table satisfy?',
        edit("- n_rows", "- 1"),
        "That is the count when every entry may move. Here the zeros are fixed.",
        edit("np.count_nonzero(table)", "table.size"),
        "You counted every entry that is not fixed at 0 or 1, but each row must still sum to 1.",
        edit("np.count_nonzero(table) - n_rows", "np.sum((table > 0) & (table < 1))"),
        "len(table) is the number of rows only for one parent. What about none, or two?",
        edit("- n_rows", "- len(table)"),
    ],
)


def _graph_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"parents": {"c": ["b"], "a": ["c", "d"], "b": ["d"], "d": []}}
    yield {"parents": {"a": [], "b": ["a", "d"], "c": ["b"], "d": ["c"]}}
    yield {"parents": {"e": ["c"], "c": ["b", "a"], "b": [], "a": [], "alone": []}}
    yield {"parents": {"a": ["a"], "b": []}}
    for size, cyclic in ((6, False), (7, True), (10, False)):
        names = rng.permutation(list("abcdefghij")[:size]).tolist()
        parents = {name: [v for v in names[:i] if rng.random() < 0.35] for i, name in enumerate(names)}
        if cyclic:
            for parent, child in ((2, 3), (3, 5), (5, 2)):
                parents[names[child]] = sorted({*parents[names[child]], names[parent]})
        yield {"parents": dict(sorted(parents.items()))}


def _is_topological(got: Any, expected: list[str], parents: Parents) -> bool:
    if not isinstance(got, list | tuple) or not expected or sorted(got) != sorted(expected):
        return False
    return all(set(parents[name]) <= set(got[:i]) for i, name in enumerate(got))


def _makes_one_pass(parents: Parents) -> list[str]:
    order: list[str] = []
    for name, own in parents.items():
        if set(own) <= set(order):
            order.append(name)
    return order if len(order) == len(parents) else []


parents_first = task(
    cases=_graph_cases,
    hints=[
        "A variable is ready to be listed once all its parents are listed. Which are ready at the start?",
        "Keep listing ready variables. One pass is not enough, since listing one can make others ready.",
        "If some variables remain and none of them is ready, each is waiting for another. What is that?",
    ],
    giveaways=[
        _NETWORK,
        "graphlib.TopologicalSorter",
        "networkx.topological_sort",
        "networkx.topological_generations",
        "networkx.lexicographical_topological_sort",
        "networkx.all_topological_sorts",
    ],
    accept=_is_topological,
    mistakes=[
        "Your order is backwards: each child comes before its parents.",
        then(lambda order: order[::-1]),
        "You sorted by the number of parents. A variable with one parent may have to wait for one with two.",
        lambda parents: sorted(parents, key=lambda name: len(parents[name])),
        "You returned the part that could be sorted. Why were the other variables left over?",
        edit("return []", "return order"),
        "You went through the variables only once. One that had to wait may be ready now.",
        _makes_one_pass,
    ],
)


def _uniform_cases(rng: np.random.Generator) -> Iterator[Case]:
    parents: Parents = {"a": [], "b": ["a"]}
    tables = {"a": np.array([0.25, 0.75]), "b": np.array([[0.5, 0.25, 0.25], [0.0, 0.5, 0.5]])}
    for a, b in (([0.1, 0.6, 0.9], [0.3, 0.3, 0.8]), ([0.25, 0.0, 0.5], [0.0, 0.75, 0.5])):
        yield {"parents": parents, "tables": tables, "u": {"a": np.array(a), "b": np.array(b)}}
    for N in (1, 7, 30):
        # Never a whole hundredth, so that rounding in a running total cannot decide a draw.
        u = {name: (rng.integers(100, size=N) + 0.5) / 100 for name in _TANGLE}
        yield {"parents": _TANGLE, "tables": _tables(rng, _TANGLE, _TANGLE_SIZES), "u": u}


draw_states = task(
    cases=_uniform_cases,
    hints=[
        "Lay a row's probabilities end to end along [0, 1). The state drawn is the piece in which u lands.",
        "For observation n, index the table with the states that the parents got in that same observation.",
        "np.cumsum gives the right-hand ends of the pieces. How many of those ends has u reached?",
    ],
    giveaways=[_NETWORK],
    mistakes=[
        "When u equals a running total, it belongs to the next piece. "
        "Otherwise u = 0 could draw a state whose probability is 0.",
        edit("<= chance", "< chance"),
        "You compared u with the probabilities themselves. Where does each state's piece end?",
        edit("np.sum(np.cumsum(row) <= chance)", "np.argmax(chance < row)"),
        "You always took the most probable state. Let u choose, so that rare states occur too.",
        edit("np.sum(np.cumsum(row) <= chance)", "np.argmax(row)"),
        "Every observation used the row of the first. Each has its own parents' states, and so its own row.",
        edit("x[parent][n]", "x[parent][0]"),
    ],
)


def _arrow_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"p_x": np.array([[0.2, 0.8]]), "p_y": np.array([[[0.9, 0.1], [0.15, 0.85]]])}
    for U, V, X, Y in ((2, 1, 3, 2), (3, 2, 2, 4), (2, 5, 4, 3)):
        yield {"p_x": _rows(rng, U, X), "p_y": _rows(rng, V, X, Y)}
    yield {
        "p_x": np.array([[0.5, 0.5, 0.0], [0.2, 0.3, 0.5]]),
        "p_y": np.array([[[1.0, 0.0], [1.0, 0.0], [0.4, 0.6]]]),
    }


def _reverses_without_the_prior(p_x: np.ndarray, p_y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    q_y, _ = reverse_arrow.solution(p_x, p_y)
    _, q_x = reverse_arrow.solution(np.ones_like(p_x), p_y)
    return q_y, q_x


reverse_arrow = task(
    cases=_arrow_cases,
    hints=[
        "Fix u and v. What is left is a network of two nodes, like the one that the lecture reversed.",
        "Multiply the two old tables to get p(x, y | u, v). The sum rule then gives one new table.",
        "The other is that product divided by the first new table, wherever the divisor is not 0.",
    ],
    giveaways=[_NETWORK],
    mistakes=[
        "Your q_x is p(x, y | u, v). A row of a conditional table must sum to 1.",
        edit("together / q_y[u, v, y]", "together") + edit("1 / n_x", "0.0"),
        "You turned p_y round and rescaled it, as if all the states of X were equally likely. "
        "Bayes' rule needs the prior too.",
        _reverses_without_the_prior,
        "The last two axes of q_x are swapped. Y is now a parent, and X's own axis goes last.",
        edit("return q_y, q_x", "return q_y, q_x.swapaxes(2, 3)"),
        "You divided 0 by 0 for a y that cannot occur. See the statement for that row.",
        edit("q_y[u, v, y] > 0", "True"),
    ],
)


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    step = np.array([[0.8, 0.2], [0.4, 0.6]])
    chain = np.einsum("a,ab,bc->abc", [0.5, 0.5], step, step)
    for order in ([0, 1, 2], [2, 0, 1]):
        yield {"joint": chain, "order": order}
    # A noisy exclusive or: neither parent alone says anything about the child.
    yield {"joint": np.array([[[9, 1], [1, 9]], [[1, 9], [9, 1]]]) / 40, "order": [0, 1, 2]}
    # Variable 1 matters to variable 2 in only one state of variable 0.
    yield {"joint": np.array([[[5, 5], [5, 5]], [[2, 8], [7, 3]]]) / 40, "order": [0, 1, 2]}
    for shuffled in (False, True, True):
        # Unrounded rows, so that no independence holds by coincidence.
        shapes = [(2,), (3,), (2, 3, 2), (2, 4), (3, 4, 2)]
        tables = [0.1 / s[-1] + 0.9 * rng.dirichlet(np.ones(s[-1]), s[:-1]) for s in shapes]
        joint = np.einsum("d,a,dae,eb,abc->abcde", *tables)
        yield {"joint": joint, "order": rng.permutation(5).tolist() if shuffled else [3, 0, 4, 1, 2]}


def _tests_each_pair_alone(joint: np.ndarray, order: list[int]) -> dict[int, set[int]]:
    return {
        i: {j for j in order[:n] if mutual_information(marginal(joint, [i, j])) > 1e-14}
        for n, i in enumerate(order)
    }


fewest_parents = task(
    cases=_order_cases,
    hints=[
        "For each variable, first sum out all that come later in the order. Then form p(x_i | the earlier).",
        "An earlier variable can be struck out if that table stays the same all along its axis.",
        "Sum with keepdims=True, so that axis j is still variable j. Test each earlier axis on its own.",
    ],
    mistakes=[
        "You tested each pair alone. A variable may matter only together with others, or stop mattering once "
        "they are known: condition on all the earlier variables.",
        _tests_each_pair_alone,
        "You conditioned on the later variables too. In the chain rule they do not appear: "
        "sum them out first.",
        edit("order[position + 1 :]", "[]"),
        "You kept every earlier variable, which is the plain chain rule. "
        "Did you divide to get a conditional, and allow for rounding when you compared its rows?",
        edit("> 1e-9", ">= 0"),
        "You went through the variables by their numbers. 'Earlier' means earlier in order.",
        lambda joint, order: notebook.fewest_parents(joint, sorted(order)),
    ],
)
