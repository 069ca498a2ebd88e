import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from network_files import GARDEN, SAMPLES, contents

from pgmcourse.datasets import load_network, load_th_markov_network, load_th_network
from pgmcourse.io import files, read_network, write_network
from pgmcourse.networks import BayesianNetwork, Factor, MarkovNetwork, Network

AWKWARD = [
    "a b",
    " a ",
    "a,b",
    'say "a"',
    "it's",
    "<a>",
    "a&amp;b",
    "]]>",
    "a\\",
    "a\r\nb",
    "",
    "/*",
    "//",
    "}",
]
LABELS = st.sampled_from([*AWKWARD, "table", "property"]) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=5
)
WEIGHTS = st.floats(0, 1e300) | st.floats(0, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("networks")


def again(network, path):
    write_network(network, path)
    return read_network(path)


def weights(draw, states, scope):
    shape = [len(states[variable]) for variable in scope]
    size = int(np.prod(shape))
    return np.reshape(draw(st.lists(WEIGHTS, min_size=size, max_size=size)), shape)


STATES = st.dictionaries(
    LABELS, st.lists(LABELS, min_size=1, max_size=3, unique=True), min_size=1, max_size=4
)


@st.composite
def bayesian_networks(draw):
    states = draw(STATES)
    order, parents, tables = draw(st.permutations(list(states))), {}, {}
    for k, variable in enumerate(order):
        parents[variable] = draw(st.permutations(order[:k]))[: draw(st.integers(0, 2))]
        values = weights(draw, states, [*parents[variable], variable])
        values[..., 0] += values.sum(axis=-1) == 0
        tables[variable] = values / values.sum(axis=-1, keepdims=True)
    return BayesianNetwork(states, parents, tables)


@st.composite
def markov_networks(draw):
    states = draw(STATES)
    scopes = draw(st.lists(st.lists(st.sampled_from(list(states)), unique=True, max_size=3), max_size=4))
    return MarkovNetwork(
        [Factor({v: states[v] for v in s}, weights(draw, states, s)) for s in scopes], states
    )


@pytest.mark.parametrize("suffix", SAMPLES)
@given(network=bayesian_networks())
def test_any_bayesian_network_survives(folder, suffix, network):
    assert contents(again(network, folder / f"net.{suffix}")) == contents(network)


@given(network=markov_networks())
def test_any_markov_network_survives(folder, network):
    assert contents(again(network, folder / "net.uai")) == contents(network)


@pytest.mark.parametrize("name", ["a.bif", "a.BIF.GZ", "a.b.XmlBif", "a.xml.gz", "a.bifxml", "a.BIFXML"])
def test_awkward_names_survive_under_any_spelling_of_the_suffix(tmp_path, name):
    rows = np.eye(len(AWKWARD))
    tables = dict.fromkeys(AWKWARD, rows[0]) | {"a b": rows}
    network = BayesianNetwork(dict.fromkeys(AWKWARD, AWKWARD), {"a b": ["a,b"]}, tables)
    assert contents(again(network, str(tmp_path / name))) == contents(network)
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.lower().endswith(".gz")


def test_bundled_networks_survive(tmp_path):
    for network in (load_network("child"), load_th_network(), load_th_markov_network()):
        assert contents(again(network, tmp_path / "net.uai.gz")) == contents(network)


def uniform(states):
    return BayesianNetwork(states, {}, {v: np.full(len(own), 1 / len(own)) for v, own in states.items()})


@pytest.mark.parametrize("suffix", ["bif", "xml"])
@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (uniform({"a": [1, "1"]}), "two states of 'a', 1 and '1', have the same text"),
        (uniform({1: ["a"], "1": ["a"]}), "two variables, 1 and '1', have the same text"),
        (uniform({"a": ["\0"]}), "unprintable"),
        (uniform({"\ud800": ["a"]}), "unprintable"),
        (GARDEN.to_markov(), "only Bayesian networks; use .uai"),
        (MarkovNetwork([], {"a": [0]}), "only Bayesian networks"),
    ],
)
def test_what_cannot_be_written_leaves_the_old_file(tmp_path, suffix, network, cause):
    path = tmp_path / f"net.{suffix}"
    path.write_bytes(b"old")
    with pytest.raises(ValueError, match=rf"cannot write .*net\.{suffix}: .*{cause}"):
        write_network(network, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_nothing_is_written_that_reading_would_refuse(tmp_path, monkeypatch):
    wide = MarkovNetwork([Factor({k: [0] for k in range(33)}, np.ones([1] * 33))])
    with pytest.raises(ValueError, match="the limit is 32"):
        write_network(wide, tmp_path / "net.uai")
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="over the limit"):
        write_network(GARDEN, tmp_path / "net.bif.gz")
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "net.bif").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match=r"No space left.*net\.bif"):
        write_network(GARDEN, tmp_path / "net.bif")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_slips_in_the_arguments(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"net\.bif"):
        write_network(GARDEN, tmp_path / "none" / "net.bif")
    with pytest.raises(TypeError, match="network must be"):
        write_network(Path("net.bif"), GARDEN)


PIECES = st.binary(max_size=2) | st.sampled_from(
    [
        piece.encode()
        for piece in [*'{}()[];,|"\\<>&#\n-09', "/*", "default", "table", "1e999", "9" * 30, "sky"]
    ]
)


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=300)
@given(data=st.data())
def test_any_mutation_gives_a_network_or_names_a_line(folder, suffix, data):
    parts, path = re.findall(rb"[\w.]+|\W", SAMPLES[suffix].encode()), folder / f"changed.{suffix}"
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(parts)))
        parts[at : at + data.draw(st.integers(0, 4))] = [data.draw(PIECES | st.sampled_from(parts))]
    path.write_bytes(b"".join(parts))
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            assert isinstance(read_network(path), Network)
    except ValueError as error:
        assert str(error).startswith(f"{path}, line ")


@pytest.mark.parametrize("suffix", ["bif", "xml"])
def test_every_truncation_is_refused(tmp_path, suffix):
    path, text = tmp_path / f"net.{suffix}", SAMPLES[suffix].rstrip()
    for length in range(len(text)):
        path.write_text(text[:length], encoding="utf-8")
        with pytest.raises(ValueError, match=r", line \d+: "):
            read_network(path)
