"""Checks matrices and arrays of edges, and makes graphs of them.

Each function that makes one also gives the reason, if any, why it has left out the weights.
"""

import warnings
from typing import Any

from . import _native
from .device import Device
from .errors import ArgumentError, require_count

Made = tuple[_native.Handle, list[_native.Handle]]
_MOST_NODES = 2**32 - 2


def _to_words(values: Any, noun: str, end: int) -> Any:
    """An array of u32 from whole numbers below `end`."""
    import numpy

    if values.dtype.kind not in "iuf":
        raise ArgumentError(f"expected integers as {noun}, found {values.dtype}")
    if len(values) and not (0 <= values.min() and values.max().item() < end and (
            values.dtype.kind != "f" or (values == numpy.floor(values)).all())):
        edge = numpy.flatnonzero(~((values >= 0) & (values < end)
                                   & (values == numpy.floor(values))))[0]
        raise ArgumentError(f"edge {edge}: expected {noun} that are whole, from 0 and below "
                            f"{end}, found {values[edge]}")
    if values.dtype == numpy.int32:
        values = values.view(numpy.uint32)
    return numpy.require(values, numpy.uint32, ("C", "A"))


def _to_weights(values: Any) -> tuple[Any, str]:
    import numpy

    if values is None or len(values) == 0:
        return None, ""
    if values.dtype.kind not in "biuf":
        return None, f"expected real numbers as weights, found {values.dtype}"
    least, most = values.min().item(), values.max().item()
    if not (0 <= least and most < float("inf")):
        found = most if least >= 0 else least
        return None, f"expected weights that are finite and not negative, found {found}"
    type = "float64" if values.dtype.kind == "f" else "uint32" if most < 2**32 else "uint64"
    return numpy.require(values, type, ("C", "A")), ""


def _check_shape(data: Any, edges: Any, is_said_to_be_edges: bool) -> None:
    """Two or three rows may also be an adjacency matrix, or the columns of a table of edges."""
    rows = edges.shape[0] if edges.ndim == 2 else 0
    is_square = edges.shape == (rows, rows)
    for_matrix = "for an adjacency matrix give scipy.sparse.csr_matrix(data)"
    for_columns = "for sources and targets give numpy.column_stack(data)"
    if edges.ndim != 2 or edges.shape[1] not in (2, 3):
        hint = f"; {for_matrix}" if is_square else f"; {for_columns}" if rows in (2, 3) else ""
        raise ArgumentError(
            "expected a path, a SciPy sparse matrix, or edges of the shape (n, 2) or (n, 3), found "
            f"{type(data).__name__} of the shape {edges.shape}{hint}")
    if rows not in (2, 3) or edges.dtype.kind not in "biuf" or isinstance(data, (list, tuple)) \
            and all(isinstance(each, tuple) for each in data):
        return
    if isinstance(data, tuple):
        raise ArgumentError(f"a tuple of {rows} arrays may be {rows} edges or their columns; for "
                            f"edges give a list of tuples, and {for_columns}")
    if not is_square or is_said_to_be_edges:
        return
    message = (f"a {rows}x{rows} array may be {rows} edges or an adjacency matrix; for edges give "
               f"nodes=N or a list of tuples, and {for_matrix}")
    pairs = {(source, target) for source, target in edges[:, :2].tolist() if source != target}
    if not edges.diagonal().any() or len(pairs) < rows or edges.dtype.kind == "b":
        raise ArgumentError(message)
    # As a matrix it would have a loop, and as edges it has neither a loop nor a duplicate.
    warnings.warn(f"{message}. It was read as edges", stacklevel=4)


def from_edges(device: Device, data: Any, undirected: bool, weights: Any, nodes: int | None,
               kinds: Any) -> tuple[Made, str]:
    import numpy

    try:
        edges = numpy.asarray(data)
    except ValueError as error:
        raise ArgumentError(f"the edges are no array: {error}") from None
    if edges.shape == (0,):
        edges = edges.reshape(0, 2)
    _check_shape(data, edges, nodes is not None or kinds is not None
                 or not isinstance(weights, bool))
    given = {"weights": None if isinstance(weights, bool) else numpy.asarray(weights),
             "kinds": None if kinds is None else numpy.asarray(kinds)}
    for name, column in given.items():
        if column is not None and column.shape != (len(edges),):
            raise ArgumentError(f"argument '{name}': expected one for each of {len(edges)} edges, "
                                f"found the shape {column.shape}")
    if weights is True and edges.shape[1] == 3:
        given["weights"] = edges[:, 2]
    end = _MOST_NODES if nodes is None else require_count("nodes", nodes, most=_MOST_NODES)
    sources, targets = (_to_words(edges[:, column], "nodes", end) for column in (0, 1))
    if nodes is None:
        end = int(max(sources.max(), targets.max())) + 1 if len(edges) else 0
    lengths, problem = _to_weights(given["weights"])
    masks = None if kinds is None else _to_words(given["kinds"], "kinds", 2**32)
    return _native.graph_from_edges(device._handle, end, sources, targets, lengths, masks,
                                    undirected), problem


def from_matrix(device: Device, data: Any, undirected: bool, weighted: bool) -> tuple[Made, str]:
    """Each stored entry is an edge, as in `scipy.sparse.csgraph`, even if it is zero."""
    import numpy

    if len(data.shape) != 2 or data.shape[0] != data.shape[1]:
        raise ArgumentError(f"expected a square matrix, found the shape {data.shape}")
    nodes = require_count("data", data.shape[0], most=_MOST_NODES)
    matrix = data.tocsr()
    offsets = _to_words(matrix.indptr, "offsets", 2**32)
    targets = _to_words(matrix.indices[:matrix.nnz], "nodes", nodes)
    lengths, problem = _to_weights(matrix.data[:matrix.nnz] if weighted else None)
    if not undirected:
        return _native.graph_from_rows(device._handle, offsets, targets, lengths), problem

    # An edge that is stored in both directions counts once, with the lower weight.
    sources = numpy.repeat(numpy.arange(nodes, dtype=numpy.uint32), numpy.diff(offsets))
    low, high = numpy.minimum(sources, targets), numpy.maximum(sources, targets)
    pairs = low.astype(numpy.uint64) << numpy.uint64(32) | high
    order = numpy.argsort(pairs)
    firsts = numpy.flatnonzero(numpy.diff(pairs[order], prepend=~pairs[order[:1]]))
    if lengths is not None:
        lengths = numpy.minimum.reduceat(lengths[order], firsts)
    return _native.graph_from_edges(device._handle, nodes, low[order[firsts]], high[order[firsts]],
                                    lengths, None, True), problem
