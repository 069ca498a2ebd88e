"""Inference and sampling beside pyAgrum and pgmpy, on one thread, with the answers compared."""

import gzip
import importlib.resources
import statistics
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from pgmcourse.io import read_network
from pgmcourse.networks import BayesianNetwork

from ._race import race, report

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "pigs")
N_QUERIES, N_OBSERVED, N_ROWS, ROUNDS = 20, 5, 100_000, 15
# pyAgrum reads BIF tables in single precision.
AGREEMENT = 1e-5

Query = tuple[str, dict[str, str]]


class Contest:
    """One network, loaded by each library, and the same random queries for all."""

    def __init__(self, name: str, folder: Path) -> None:
        packed = importlib.resources.files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"
        path = folder / f"{name}.bif"
        path.write_bytes(gzip.decompress(packed.read_bytes()))
        ours = read_network(path)
        assert isinstance(ours, BayesianNetwork)
        self.ours, self.agrum, self.pgmpy = ours, pyagrum.loadBN(str(path)), BIFReader(str(path)).get_model()
        self.path = path
        self.queries = list(self._draw_queries())

    def _draw_queries(self) -> Iterator[Query]:
        rng = np.random.default_rng(0)
        for _, row in self.ours.sample(N_QUERIES, rng).iterrows():
            target, *seen = rng.choice(self.ours.variables, 1 + N_OBSERVED, replace=False).tolist()
            yield target, row[seen].to_dict()

    def posteriors(self) -> dict[str, Callable[[], Any]]:
        def agrum(engine_type: Any, target: str, evidence: dict[str, str]) -> np.ndarray:
            engine = engine_type(self.agrum)
            engine.setEvidence(evidence)
            engine.addTarget(target)
            return engine.posterior(target).toarray()

        eliminator = VariableElimination(self.pgmpy)
        return {
            "ours": lambda: [self.ours.posterior(*query).to_numpy() for query in self.queries],
            "pyAgrum lazy": lambda: [agrum(pyagrum.LazyPropagation, *query) for query in self.queries],
            "pyAgrum elimination": lambda: [agrum(pyagrum.VariableElimination, *q) for q in self.queries],
            "pgmpy": lambda: [eliminator.query([t], e, show_progress=False).values for t, e in self.queries],
        }

    def marginals(self) -> dict[str, Callable[[], Any]]:
        def agrum(engine_type: Any, evidence: dict[str, str]) -> list[np.ndarray]:
            return self._all_posteriors(engine_type(self.agrum), evidence)

        cases = [evidence for _, evidence in self.queries[:5]]
        return {
            "ours": lambda: [table for e in cases for table in self.ours.marginals(e).values()],
            "pyAgrum lazy": lambda: [table for e in cases for table in agrum(pyagrum.LazyPropagation, e)],
            "pyAgrum Shafer-Shenoy": lambda: [
                t for e in cases for t in agrum(pyagrum.ShaferShenoyInference, e)
            ],
        }

    def first_marginals(self) -> dict[str, Callable[[], Any]]:
        """Each run gets a network that was read before the clock started, and has never been asked."""
        mine = iter([read_network(self.path) for _ in range(1 + ROUNDS)])

        def agrum(engine_type: Any) -> Callable[[], Any]:
            fresh = iter([pyagrum.loadBN(str(self.path)) for _ in range(1 + ROUNDS)])
            return lambda: self._all_posteriors(engine_type(next(fresh)), {})

        return {
            "ours": lambda: list(next(mine).marginals().values()),
            "pyAgrum lazy": agrum(pyagrum.LazyPropagation),
            "pyAgrum Shafer-Shenoy": agrum(pyagrum.ShaferShenoyInference),
        }

    def _all_posteriors(self, engine: Any, evidence: dict[str, str]) -> list[np.ndarray]:
        engine.setEvidence(evidence)
        engine.makeInference()
        return [engine.posterior(variable).toarray() for variable in self.ours.variables]


def same_tables(ours: list[Any], theirs: list[Any]) -> None:
    np.testing.assert_allclose(np.concatenate(ours), np.concatenate(theirs), atol=AGREEMENT)


def sampling(contest: Contest) -> dict[str, float]:
    def agrum() -> Any:
        generator = pyagrum.BNDatabaseGenerator(contest.agrum)
        generator.drawSamples(N_ROWS)
        return generator  # turning it into a table would cost it more, and is left off its clock

    def frequencies(rows: Any) -> np.ndarray:
        table = rows.to_pandas() if isinstance(rows, pyagrum.BNDatabaseGenerator) else rows
        return np.array([(table[v] == states[0]).mean() for v, states in contest.ours.states.items()])

    def same_frequencies(ours: Any, theirs: Any) -> None:
        np.testing.assert_allclose(frequencies(ours), frequencies(theirs), atol=0.012)

    return race({"ours": lambda: contest.ours.sample(N_ROWS), "pyAgrum": agrum}, same_frequencies)


def main() -> None:
    pyagrum.setNumberOfThreads(1)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        contests = {name: Contest(name, Path(folder)) for name in NETWORKS}
        firsts = {name: contests[name].first_marginals() for name in ("alarm", "hepar2", "andes")}
    print(f"One posterior given {N_OBSERVED} observations: our time, and each peer's time over ours")
    ratios = [
        report(name, race(c.posteriors(), same_tables, ROUNDS), N_QUERIES) for name, c in contests.items()
    ]
    print(f"  geometric mean against the fastest peer: {statistics.geometric_mean(ratios):.2f}x (goal 5x)")
    print("All marginals, building the tree included (goal 5x)")
    for name, contest in contests.items():
        report(name, race(contest.marginals(), same_tables, ROUNDS), 5)
    print("All marginals with no evidence, as the first query of a network (goal 5x)")
    for name, runners in firsts.items():
        report(name, race(runners, same_tables, ROUNDS), 1)
    print(f"{N_ROWS:,} ancestral samples")
    report("alarm", sampling(contests["alarm"]), 1)


if __name__ == "__main__":
    main()
