"""What a graph says about independence, and what it costs to compute with (lectures 06 to 08).

Graphs are networkx graphs. Wherever a set of nodes is wanted, a single node will do.
"""

from .elimination import elimination_order, elimination_steps, elimination_width
from .equivalence import cpdag, equivalent, v_structures
from .separation import active_path, blockers, d_separated, markov_blanket, moralize, separated

__all__ = [
    "active_path",
    "blockers",
    "cpdag",
    "d_separated",
    "elimination_order",
    "elimination_steps",
    "elimination_width",
    "equivalent",
    "markov_blanket",
    "moralize",
    "separated",
    "v_structures",
]
