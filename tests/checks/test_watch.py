"""An answer is borrowed only if something that it calls does the task."""

import pkgutil
import subprocess
import sys

import networkx as nx
import pytest
from scipy import stats

from pgmcourse import probability
from pgmcourse.checks import CheckFailed, check
from pgmcourse.checks._watch import BYSTANDERS
from pgmcourse.checks.attempt import attempt
from pgmcourse.checks.catalogue import find_task

CHAIN = nx.DiGraph(["ab", "bc"])


def kind_of(call, task_id):
    [outcome] = attempt(call, [[]], find_task(task_id).giveaways)
    return outcome.kind


def test_an_order_of_ones_own_may_have_networkx_look_for_a_cycle():
    def parents_first(parents):
        graph = nx.DiGraph(parents)
        if not nx.is_directed_acyclic_graph(graph):
            return []
        return sorted(graph, key=lambda node: len(nx.descendants(graph, node)))

    check("05.parents_first", parents_first)


@pytest.mark.parametrize(
    ("task_id", "call"),
    [
        ("05.parents_first", lambda: nx.dag_longest_path_length(CHAIN)),
        ("05.parents_first", lambda: list(nx.antichains(CHAIN))),
        ("05.parents_first", lambda: nx.transitive_closure_dag(CHAIN).edges),
        ("05.parents_first", lambda: nx.is_semiconnected(CHAIN)),
        ("07.cut_off", lambda: nx.is_connected(nx.Graph(CHAIN))),
        ("07.cut_off", lambda: nx.number_connected_components(nx.Graph(CHAIN))),
        ("07.cut_off", lambda: nx.is_forest(nx.Graph(CHAIN))),
        ("07.cut_off", lambda: list(nx.bridges(nx.Graph(CHAIN), root="a"))),
    ],
)
def test_a_call_that_answers_another_question_is_allowed(task_id, call):
    assert kind_of(call, task_id) == "value"


@pytest.mark.parametrize(
    ("task_id", "call"),
    [
        ("05.parents_first", lambda: nx.is_directed_acyclic_graph(CHAIN) and nx.topological_sort(CHAIN)),
        ("05.parents_first", lambda: {"inside": (nx.topological_generations(CHAIN),)}),
        ("13.legal_moves", lambda: nx.is_directed_acyclic_graph(CHAIN)),
        ("13.bic_forest", lambda: nx.tree.maximum_spanning_tree(nx.Graph(CHAIN)).edges),
        ("03.poisson_log_likelihood", lambda: stats.poisson(2).logpmf(1)),
        ("02.row_entropies", lambda: probability.conditional_entropy([[0.5], [0.5]])),
    ],
)
def test_a_giveaway_is_seen_through_wrappers_and_generators(task_id, call):
    assert kind_of(call, task_id) == "borrowed"


@pytest.mark.parametrize("name", sorted(BYSTANDERS))
def test_a_bystander_is_named_by_the_module_that_defines_it(name):
    module, _, function = name.rpartition(".")
    assert pkgutil.resolve_name(f"{module}:{function}").__module__ == module


def test_a_debugger_gets_its_hook_back_even_after_a_crash():
    def hook(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(hook)
    try:
        with pytest.raises(CheckFailed, match="ZeroDivisionError"):
            check("03.bernoulli_mle", lambda sample: 1 / 0)
        assert sys.gettrace() is hook
    finally:
        sys.settrace(before)


def test_the_code_that_calls_an_answer_loads_no_solutions():
    script = (
        "import pgmcourse.checks.attempt; print(pgmcourse.checks.catalogue.load_set.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
