"""Files that other people's programs wrote."""

import pytest
from network_files import contents

from pgmcourse.datasets import load_network
from pgmcourse.io import read_network, write_network
from pgmcourse.networks import BayesianNetwork, MarkovNetwork


@pytest.mark.filterwarnings("ignore:.*pedigree1")
@pytest.mark.parametrize(("pattern", "count"), [("*.bif", 12), ("*.xml", 2), ("*.uai", 3)])
def test_every_network_loads_and_survives_a_round_trip(outside_data, tmp_path, pattern, count):
    paths = sorted(outside_data.glob(f"networks-*/{pattern}"))
    assert len(paths) == count
    for network in map(read_network, paths):
        for suffix in ["bif", "xml", "uai"] if isinstance(network, BayesianNetwork) else ["uai"]:
            write_network(network, path := tmp_path / f"net.{suffix}")
            assert contents(read_network(path)) == contents(network)


def test_uai_tables_are_in_the_right_order(outside_data):
    # This file is Asia with its variables renumbered.
    clinic = read_network(outside_data / "networks-uai" / "ChestClinic.uai")
    found, known = (
        sorted(marginal.iloc[0] for marginal in network.marginals().values())
        for network in (clinic, load_network("asia"))
    )
    assert found == pytest.approx(known)


def test_xmlbif_tables_are_in_the_right_order(outside_data):
    # The textbook's answer for a burglary when both neighbours call.
    network = read_network(outside_data / "networks-xmlbif" / "aima-alarm.xml")
    assert network.posterior("B", {"J": "true", "M": "true"})["true"] == pytest.approx(0.284, abs=5e-4)


def test_the_pedigree_is_a_markov_network_with_one_warning(outside_data):
    with pytest.warns(UserWarning, match=r"pedigree1\.uai, line \d+: the row of 0 for") as seen:
        network = read_network(outside_data / "networks-uai" / "pedigree1.uai")
    assert len(seen) == 1
    assert isinstance(network, MarkovNetwork)
    assert sum(abs(f.values.sum(axis=-1) - 1).max() > 1.5e-3 for f in network.factors) == 61
