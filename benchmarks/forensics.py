"""The rarest and the commonest of the examiners' records of "and", under a network learned from them.

The file holds no record twice, where the network expects about 190 equal pairs. So duplicates were probably
removed, and these figures describe the file and not writers.
"""

import numpy as np
import pandas as pd

from pgmcourse.forensics import credible_interval, posterior_networks, prc
from pgmcourse.io import read_table
from pgmcourse.networks import BayesianNetwork, fit_parameters, hill_climb

from . import outside


def and_network() -> tuple[pd.DataFrame, BayesianNetwork]:
    table = read_table(outside.folder("handwriting-and") / "AND-Features.csv")
    records = table[[f"f{i}" for i in range(1, 10)]]
    return records, fit_parameters(hill_climb(records), records, pseudocount=1)


def share_of_matching_pairs(records: pd.DataFrame, tolerance: int) -> float:
    values = records.to_numpy()
    return ((values[:, None] != values).sum(axis=2) <= tolerance)[np.triu_indices(len(values), 1)].mean()


if __name__ == "__main__":
    records, net = and_network()
    p = np.exp(net.log_probabilities(records))
    seen = records.groupby(list(records), observed=True)["f1"].transform("size")
    listed = records.assign(p=p, seen=seen).drop_duplicates().sort_values("p")
    print(f"{net}\nRarest\n{listed.head(3)}\nCommonest\n{listed.tail(3)[::-1]}")
    print(f"PRC, 90% interval: {credible_interval(prc, posterior_networks(net, records, random_state=0))}")
    for k in range(3):
        share = share_of_matching_pairs(records, k)
        print(f"Up to {k} differences: PRC {prc(net, k):.5f}, pairs of records {share:.5f}")
