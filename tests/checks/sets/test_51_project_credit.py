"""The credit project: its keys against enumeration, its baselines recomputed, and other sound answers."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from support import tasks_in

from pgmcourse import datasets, networks

tasks = tasks_in("51_project_credit")
notebook = tasks.loan_profits.notebook
NINE = ["records", "job", "seniority", "income", "expenses", "home", "assets", "amount", "financed"]


@pytest.fixture(scope="module")
def rows():
    return notebook.load("split_credit")()


def test_the_split_hides_the_outcomes_and_only_checks_are_made_late(rows):
    (train, held_out), credit = rows, datasets.load_credit()
    assert sorted([*train.index, *held_out.index]) == list(credit.index)
    assert "status" not in held_out
    late = (held_out.isna() & credit.loc[held_out.index, held_out.columns].notna()).mean()
    assert late[late > 0].to_dict() == pytest.approx(dict.fromkeys(notebook.load("CHECKS"), 0.25), abs=0.03)


def test_profits_follow_the_threshold_of_each_loan():
    for case in tasks.loan_profits.cases(seed=0):
        expected = [
            0 if risk >= gain / (gain + loss) else -loss if bad else gain
            for risk, bad, gain, loss in zip(*case.values(), strict=True)
        ]
        assert tasks.loan_profits.solution(**case).tolist() == expected


def test_the_claims_about_holes_fit_the_training_rows(rows):
    train, _ = rows
    bad, blank, freelance = train.status == "bad", train.income.isna(), train.job == "freelance"
    assert bad[blank & freelance].mean() > bad[~blank & freelance].mean() + 0.25
    assert bad[~blank].mean() < bad.mean()
    assert train.records.notna().all()


def test_weights_against_sums_of_the_joint():
    for case in tasks.refusal_weights.cases(seed=0):
        states, parents, tables, known = case.values()
        joint = pd.DataFrame(product(*states.values()), columns=list(states))
        joint["p"] = [
            np.prod([tables[v][*(states[u].index(row[u]) for u in [*parents.get(v, []), v])] for v in states])
            for row in joint.to_dict("records")
        ]
        fits = pd.DataFrame({name: joint[name] == value for name, value in known.items()})
        for name, weight in tasks.refusal_weights.solution(**case).items():
            whole, less = (
                joint[own.all(axis=1)].groupby("status").p.sum() for own in (fits, fits.drop(columns=name))
            )
            assert np.exp(weight) == pytest.approx(whole.bad / whole.good * less.good / less.bad)


def test_a_questions_value_is_the_best_policy_less_the_best_constant_one():
    for case in tasks.question_value.cases(seed=0):
        joint, gain, loss = case.values()
        earned = {own: np.array(own) @ joint @ [-loss, gain] for own in product([0, 1], repeat=len(joint))}
        constant = max(profit for policy, profit in earned.items() if len(set(policy)) == 1)
        assert tasks.question_value.solution(**case) == pytest.approx(max(earned.values()) - constant)


def faults(edges):
    return tasks.officer_graph.faults(tasks.officer_graph.in_form(edges))


def test_other_graphs_that_fit_the_officer_pass():
    edges = set(tasks.officer_graph.solution.edges)
    assert faults(list(edges - {("status", "records")} | {("records", "status")})) is None
    assert faults(list(edges | {("age", "marital"), ("assets", "job")})) is None
    assert faults(list(edges - {("financed", "amount")} | {("amount", "financed")})) is None
    assert faults(list(edges - {("status", "financed")})) is None  # it is a parent of a child of status


def test_near_misses_break_the_sentence_that_they_should():
    edges = tasks.officer_graph.solution.edges
    [lawyer] = faults([*edges, ("seniority", "age")])
    assert "never move the risk" in lawyer
    assert len(faults([("status", name) for name in NINE])) == 5
    assert len(faults([])) == 14
    assert len(faults(nx.DiGraph(nx.complete_graph(["status", "age", *NINE]).edges))) == 3


def scores(risks, held_out):
    """Log loss and mean profit, without the set's own scorers."""
    bad = datasets.load_credit().status[held_out.index] == "bad"
    gain, loss = held_out.amount * held_out.time / 200, held_out.amount * 3 / 5
    return log_loss(bad, risks), (np.where(bad, -loss, gain) * (risks < gain / (gain + loss))).mean()


def network_risks(rows, columns, prepare=True, below_status=True, **options):
    train, held_out = (
        own.assign(financed=own.amount / own.price, income=own.income.fillna(-1)) if prepare else own
        for own in rows
    )
    required = [("status", name) for name in columns if below_status]
    model = networks.NetworkClassifier(required=required, **options).fit(train[columns], train.status)
    return model.predict_proba(held_out[columns])[:, 0]


def test_each_baseline_is_as_stated_and_does_not_beat_itself(rows):
    train, held_out = rows
    columns = list(held_out)
    impersonal = [name for name in [*columns, "financed"] if name not in ("age", "marital")]
    base_rate = np.full(len(held_out), train.status.eq("bad").mean())
    default = network_risks(rows, columns, prepare=False, below_status=False)
    naive = network_risks(rows, impersonal, edges={"income": [-1, 100, 150]}, max_parents=1)
    bars = tasks.held_out_risks.baselines.values()
    for risks, (bar, _) in zip([base_rate, default, naive], bars, strict=True):
        assert bar <= scores(risks, held_out)[0] < bar + 0.001
    thumb = (held_out.records.eq("yes") | held_out.job.eq("partime")).to_numpy(float)
    bars = tasks.held_out_decisions.baselines.values()
    for risks, (bar, _) in zip([np.ones(len(held_out)), thumb, default], bars, strict=True):
        assert bar - 0.11 < scores(risks, held_out)[1] <= bar
    assert scores(np.zeros(len(held_out)), held_out)[1] == pytest.approx(-9.1, abs=0.05)


def test_the_logistic_regression_scores_as_stated(rows):
    loss, profit = scores(notebook.load("logistic_risk")(*rows), rows[1])
    assert (loss, profit) == (pytest.approx(0.455, abs=0.001), pytest.approx(78, abs=0.5))


def test_the_worked_solution_scores_as_its_report_says(rows):
    loss, profit = scores(tasks.held_out_risks.solution, rows[1])
    assert f"{loss:.4g}" in tasks.report_model.model_answer
    assert f"{profit:.4g}" in tasks.report_model.model_answer
    for task, score in [(tasks.held_out_risks, loss), (tasks.held_out_decisions, profit)]:
        assert f"is {score:.4g};" in task.standing(task.right)[1]


@pytest.mark.parametrize("design", ["all columns as they are", "four bins", "the officer's columns"])
def test_other_sound_designs_beat_every_baseline_with_room(rows, design):
    columns, income = list(rows[1]), {"income": [-1, 90, 150]}
    columns, options = {
        "all columns as they are": (columns, {"prepare": False}),
        "four bins": ([*columns, "financed"], {"n_bins": 4, "edges": income}),
        "the officer's columns": (NINE, {"edges": income}),
    }[design]
    loss, profit = scores(network_risks(rows, columns, max_parents=2, **options), rows[1])
    assert loss < min(bar for bar, _ in tasks.held_out_risks.baselines.values()) - 0.01
    assert profit > max(bar for bar, _ in tasks.held_out_decisions.baselines.values()) + 3


def test_a_risk_must_be_a_probability_and_false_certainty_earns_nothing():
    assert "from 0 to 1" in tasks.held_out_risks.faults([1.5] * 1500)[0]
    assert tasks.held_out_risks.standing([0.0] * 1500)[0] == 0
