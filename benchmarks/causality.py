"""PC beside pgmpy's, on 10,000 rows simulated from Alarm.

Both test at the level 0.01 (we by G, pgmpy by χ²), draw each round's sets from the neighbours at its start,
and run on one core. Our graph must be at least as near to the true CPDAG as the peer's.
"""

import networkx as nx
from pgmpy.causal_discovery import PC

from pgmcourse import datasets, graphs, networks

from ._race import race, report

if __name__ == "__main__":
    alarm = datasets.load_network("alarm")
    ward, truth = alarm.sample(10_000, random_state=0), set(graphs.cpdag(alarm.graph).edges)

    def with_pgmpy() -> nx.DiGraph:
        search = PC("stable", "chi_square", significance_level=0.01, n_jobs=1, show_progress=False)
        return search.fit(ward).causal_graph_

    def no_further(ours: nx.DiGraph, theirs: nx.DiGraph) -> None:
        distances = [len(set(map(frozenset, set(each.edges) ^ truth))) for each in (ours, theirs)]
        assert distances[0] <= distances[1], distances
        print(f"  {'ours' if theirs is ours else 'pgmpy'}: {distances[1]} pairs differ from the true CPDAG")

    report("alarm", race({"ours": lambda: networks.pc(ward), "pgmpy": with_pgmpy}, no_further, rounds=2), 1)
