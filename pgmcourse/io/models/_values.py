"""Containers as plain parts, and back. Only the builders in this table can be named by a file."""

import re
from collections.abc import Callable, Mapping, Set, ValuesView
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

ARRAY_KINDS = "biufcmMSU"  # numbers, times and text: nothing that needs a pickle
_PANDAS_DTYPE = re.compile(
    r"str|string|boolean|U?Int\d+|Float\d+|period\[[\w-]+\]|datetime64\[\w+, (?!dateutil)[\w/+:-]+\]"
)
_SPARSE = {kind.__name__: kind for kind in (sparse.csr_array, sparse.csr_matrix)}


def taken_apart(value: Any) -> tuple[Any, ...] | None:
    """The name of a builder and then its arguments, or None if there is no builder for `value`."""
    if type(value) in (tuple, set, frozenset):
        members = value if type(value) is tuple else sorted(value, key=repr)
        return type(value).__name__, *members
    if type(value) in (nx.Graph, nx.DiGraph):
        return "graph", value.is_directed(), list(value.nodes.data()), list(value.edges.data())
    if type(value) in _SPARSE.values():
        return "sparse", type(value).__name__, value.data, value.indices, value.indptr, value.shape
    match value:
        case np.bool_() | np.integer() | np.floating() | np.str_() if type(value) is not np.longdouble:
            return "scalar", value.dtype.kind, 0 if isinstance(value, str) else value.itemsize, value.item()
        case np.generic() if value.dtype.kind in ARRAY_KINDS:
            return "element", np.asarray(value)
        case np.ndarray() if value.dtype == object:
            return "objects", value.shape, list(value.flat)
        case np.random.Generator(bit_generator=np.random.PCG64(seed_seq=np.random.SeedSequence() as seed)):
            return (
                "generator",
                value.bit_generator.state,
                seed.entropy,
                seed.spawn_key,
                seed.n_children_spawned,
            )
        case range() | Set() | ValuesView():
            return "list", *value
        case Mapping():
            return "dict", list(value), list(value.values())
    return _pandas_parts(value)


def _pandas_parts(value: Any) -> tuple[Any, ...] | None:
    match value:
        case pd.MultiIndex():
            return "multi-index", list(value.levels), list(map(np.asarray, value.codes)), list(value.names)
        case pd.RangeIndex():  # with its values, so that a small file cannot ask for a vast index
            return "range index", value.start, value.step, value.to_numpy(), value.name
        case pd.Index():
            return "index", _column(value), value.name
        case pd.Series():
            return "series", _column(value), value.index, value.name
        case pd.DataFrame() if len(set(value.dtypes)) == 1 and isinstance(value.dtypes.iloc[0], np.dtype):
            return "matrix", value.to_numpy(), value.index, value.columns
        case pd.DataFrame():
            return "table", [_column(column) for _, column in value.items()], value.index, value.columns
        case pd.Categorical():
            return "categorical", value.codes, value.categories, bool(value.ordered)
        case pd.arrays.IntervalArray():
            return "intervals", value.left, value.right, value.closed
        case pd.api.extensions.ExtensionArray() if _PANDAS_DTYPE.fullmatch(str(value.dtype)):
            return "pandas array", value.tolist(), str(value.dtype)
    return ("NA",) if value is pd.NA else ("NaT",) if value is pd.NaT else None


def _column(values: pd.Series | pd.Index) -> Any:
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _scalar(kind: str, size: int, item: Any) -> np.generic:
    return np.str_(item) if kind == "U" else _SCALARS[kind, size](item)


_SCALARS: dict[tuple[str, int], Any] = {
    (dtype.kind, dtype.itemsize): dtype.type for dtype in map(np.dtype, "?bhiqlBHIQLefd")
}


def _graph(directed: bool, nodes: list[Any], edges: list[Any]) -> nx.Graph:
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


def _sparse(kind: str, data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, shape: Any) -> Any:
    matrix = _SPARSE[kind]((data, indices, indptr), shape)
    matrix.check_format(full_check=True)  # compiled loops trust the indices
    return matrix


def _generator(state: Any, entropy: Any, key: Any, spawned: int) -> np.random.Generator:
    bits = np.random.PCG64(np.random.SeedSequence(entropy, spawn_key=key, n_children_spawned=spawned))
    bits.state = state
    return np.random.Generator(bits)


def _table(columns: list[Any], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    numbered = {k: pd.Series(column, dtype=column.dtype) for k, column in enumerate(columns)}
    return pd.DataFrame(numbered, range(len(index))).set_axis(index).set_axis(names, axis=1)


def _pandas_array(items: list[Any], dtype: str) -> Any:
    if not _PANDAS_DTYPE.fullmatch(dtype):
        raise ValueError(f"{dtype!r:.60} is not a type of column")
    return pd.array(items, dtype)


BUILDERS: dict[str, Callable[..., Any]] = {
    "tuple": lambda *items: items,
    "list": lambda *items: list(items),
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "graph": _graph,
    "sparse": _sparse,
    "scalar": _scalar,
    "element": lambda array: array[()],
    "objects": lambda shape, items: np.fromiter(items, object, len(items)).reshape(shape),
    "generator": _generator,
    "multi-index": lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    "range index": lambda start, step, values, name: pd.RangeIndex(
        start, start + step * len(values), step, name=name
    ),
    "index": lambda values, name: pd.Index(values, values.dtype, name=name, tupleize_cols=False),
    "series": lambda values, index, name: pd.Series(values, index, values.dtype, name),
    "matrix": lambda values, index, columns: pd.DataFrame(values, index, columns, values.dtype, copy=False),
    "table": _table,
    "categorical": lambda codes, categories, ordered: pd.Categorical.from_codes(codes, categories, ordered),
    "intervals": lambda left, right, closed: pd.arrays.IntervalArray.from_arrays(left, right, closed),
    "pandas array": _pandas_array,
    "NA": lambda: pd.NA,
    "NaT": lambda: pd.NaT,
}
