"""pgmpy and pyAgrum read what we write, and we read what they write."""

import numpy as np
import pandas as pd
import pytest
from network_files import GARDEN

from pgmcourse.datasets import load_network, load_th_markov_network, load_th_network
from pgmcourse.io import read_network, write_network
from pgmcourse.networks import BayesianNetwork, Factor

pytestmark = pytest.mark.peer

LONE = BayesianNetwork({"a": ["1", "0"], "b": ["x", "y"]}, {}, {"a": [1e-20, 1], "b": [0.5, 0.5]})
NETWORKS = {name: load_network(name) for name in ["asia", "alarm", "child", "insurance", "sachs"]}
NETWORKS |= {"th": load_th_network(), "lone nodes": LONE}


def read_with_pgmpy(path):
    from pgmpy.readwrite import BIFReader, UAIReader, XMLBIFReader

    return {".bif": BIFReader, ".xml": XMLBIFReader, ".uai": UAIReader}[path.suffix](str(path)).get_model()


@pytest.mark.parametrize("suffix", ["bif", "xml"])
@pytest.mark.parametrize("name", NETWORKS)
def test_pgmpy_reads_the_same_tables(tmp_path, name, suffix):
    write_network(NETWORKS[name], path := tmp_path / f"net.{suffix}")
    model = read_with_pgmpy(path)
    tables = {c.variable: Factor({v: c.state_names[v] for v in c.variables}, c.values) for c in model.cpds}
    assert tables == dict(NETWORKS[name].tables)
    assert set(model.edges) == set(NETWORKS[name].graph.edges)


@pytest.mark.parametrize("suffix", ["bif", "xml"])
def test_we_read_what_pgmpy_writes(tmp_path, suffix):
    from pgmpy.readwrite import BIFWriter, XMLBIFWriter

    write_network(NETWORKS["alarm"], ours := tmp_path / "ours.bif")
    writer = {"bif": BIFWriter, "xml": XMLBIFWriter}[suffix](read_with_pgmpy(ours))
    writer.write(str(theirs := tmp_path / f"theirs.{suffix}"))
    assert dict(read_network(theirs).tables) == dict(NETWORKS["alarm"].tables)


def pyagrum_tables(path):
    import pyagrum

    model = pyagrum.loadBN(str(path))
    scopes = {name: model.cpt(name).names[::-1] for name in model.names()}
    return {
        name: Factor({v: model.variable(v).labels() for v in scope}, model.cpt(name).toarray())
        for name, scope in scopes.items()
    }


def assert_same_as_text(theirs, network):
    assert theirs.keys() == set(map(str, network.variables))
    for variable, table in network.tables.items():
        ours = Factor({str(v): [*map(str, own)] for v, own in table.states.items()}, table.values)
        other = theirs[str(variable)]
        assert other.states == ours.states
        np.testing.assert_allclose(other.marginal(list(ours.variables)).values, ours.values, atol=1e-5)


def with_states(states):
    tables = {"n": [0.3, 0.7], "a": [0.6, 0.4], "b": [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [1, 0]]]}
    return BayesianNetwork({"n": [2, 1], "a": [True, False], "b": states}, {"b": ["n", "a"]}, tables)


WHOLE, BINS = with_states([0, 1]), with_states(pd.interval_range(0.5, 2.5))


@pytest.mark.parametrize(
    ("network", "suffix"),
    [*((network, "bifxml") for network in (*NETWORKS.values(), BINS)), (WHOLE, "bif")],
)
def test_pyagrum_reads_the_same_tables(tmp_path, network, suffix):
    write_network(network, path := tmp_path / f"net.{suffix}")
    assert_same_as_text(pyagrum_tables(path), network)


@pytest.mark.parametrize(("network", "suffix"), [(BINS, "xml"), (WHOLE, "bif")])
def test_pgmpy_reads_past_the_labels(tmp_path, network, suffix):
    write_network(network, path := tmp_path / f"net.{suffix}")
    cpds = read_with_pgmpy(path).cpds
    tables = {c.variable: Factor({v: c.state_names[v] for v in c.variables}, c.values) for c in cpds}
    assert_same_as_text(tables, network)


def test_both_open_a_uai_file_with_labels(tmp_path):
    write_network(BINS, path := tmp_path / "net.uai")
    assert pyagrum_tables(path)["0"].values.tolist() == pytest.approx([0.3, 0.7])
    assert read_with_pgmpy(path).get_cpds("var_0").values.tolist() == [0.3, 0.7]


@pytest.mark.parametrize("suffix", ["bifxml", "BIFXML"])
def test_we_read_what_pyagrum_writes(tmp_path, suffix):
    import pyagrum

    write_network(NETWORKS["child"], ours := tmp_path / "ours.bifxml")
    pyagrum.saveBN(pyagrum.loadBN(str(ours)), str(theirs := tmp_path / f"theirs.{suffix}"))
    assert_same_as_text(dict(read_network(theirs).tables), NETWORKS["child"])


def test_uai_files_with_the_numbers_in_another_order_are_refused(tmp_path):
    import pyagrum
    from pgmpy.readwrite import UAIWriter

    write_network(GARDEN, ours := tmp_path / "ours.bif")
    pyagrum.saveBN(pyagrum.loadBN(str(ours)), str(tmp_path / "bayes.uai"))
    pyagrum.saveMRF(pyagrum.fastMRF("a[2]--b[3]"), str(tmp_path / "markov.uai"))
    UAIWriter(read_with_pgmpy(ours)).write(str(tmp_path / "pgmpy.uai"))
    for name, writer in [("bayes", "pyAgrum"), ("markov", "pyAgrum"), ("pgmpy", "pgmpy")]:
        with pytest.raises(ValueError, match=f"{writer} wrote"):
            read_network(tmp_path / f"{name}.uai")


TINY = GARDEN.with_table("hose", [1e-20, 1])


@pytest.mark.parametrize(
    "network", [TINY.to_markov(), NETWORKS["asia"].to_markov(), load_th_markov_network()]
)
def test_pgmpy_reads_the_same_factors_from_a_markov_file(tmp_path, network):
    write_network(network, path := tmp_path / "net.uai")
    for ours, theirs in zip(network.factors, read_with_pgmpy(path).factors, strict=True):
        assert theirs.variables == [f"var_{network.variables.index(v)}" for v in ours.variables]
        np.testing.assert_array_equal(theirs.values, ours.values)


def test_pgmpy_takes_the_child_of_a_bayes_table_to_change_slowest(tmp_path):
    """The format says fastest. If this fails, pgmpy is mended and docs/formats.md is out of date."""
    write_network(GARDEN, path := tmp_path / "net.uai")
    theirs = read_with_pgmpy(path).get_cpds("var_2").get_values()
    np.testing.assert_array_equal(theirs, GARDEN.tables["lawn"].values.reshape(2, 6))
