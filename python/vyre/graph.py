"""Graphs on a device, and their jobs."""

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native, graph_input
from .array import Array
from .device import Device, as_device
from .errors import ArgumentError, Error, make_error, require_count, require_real
from .language import UNREACHED

Node = int | str


@dataclass(eq=False)
class Search:
    """A breadth-first search. A node that it did not reach has `vyre.UNREACHED`."""

    depths: Array
    _graph: "Graph" = field(repr=False)
    _query: tuple[Any, int, int] = field(repr=False)

    @cached_property
    def parents(self) -> Array:
        """A source is its own parent. The first use searches again, to record these."""
        return Array(_native.bfs(self._graph._handle, *self._query, True), self._graph.device)

    def path_to(self, node: Node) -> list[int]:
        """A shortest path from a source to `node`, with both. It is empty if there is none."""
        parents, path = self.parents.__array__(), [self._graph.index(node)]
        while (parent := int(parents[path[-1]])) != path[-1]:
            if parent == UNREACHED:
                return []
            path.append(parent)
        return path[::-1]


@dataclass(eq=False)
class Summary:
    """One of many searches."""

    reached: int
    max_depth: int
    depth_sum: int
    depths: Array | None = None


@dataclass(eq=False)
class Paths:
    """Distances are integers if the weights are, and `unreached` where there is no path."""

    distances: Array

    @property
    def unreached(self) -> int | float:
        element = self.distances.element
        return float("inf") if element.is_float else element.max


@dataclass(eq=False)
class Components:
    """Each node's label is the least node of its component."""

    labels: Array

    @cached_property
    def count(self) -> int:
        import numpy

        return int(numpy.count_nonzero(self.labels == numpy.arange(len(self.labels))))


@dataclass(eq=False)
class PageRank:
    scores: Array
    iterations: int
    converged: bool


@dataclass(eq=False)
class Betweenness:
    scores: Array


class Graph:
    """A directed graph that stays on a device.

    `data` is a SciPy sparse matrix or array, an array with a row (source, target) or (source,
    target, weight) for each edge, or the path of a file that `vyre-run` reads. `undirected` makes
    each edge go both ways, and `weights=False` gives each the weight 1.

    For edges, `weights` and `kinds` may be arrays, and `nodes` gives their number. For a file,
    the other options are `vyre-run`'s flags of those names.

    A node is its position in the results, counted from 0. For a file, a string is its id there.
    """

    def __init__(self, data: Any, *, device: Device | str = "auto", undirected: bool = False,
                 weights: Any = True, nodes: int | None = None, kinds: Any = None,
                 format: str | None = None, separator: str | None = None,
                 header: bool | None = None, names: bool = False,
                 weight_column: int | None = None, kind_column: int | None = None) -> None:
        self.device = as_device(device)
        self._file: _native.Handle | None = None
        is_file = isinstance(data, (str, bytes, os.PathLike))
        is_edges = not is_file and not hasattr(data, "tocsr")
        for_edges = {"nodes": nodes, "kinds": kinds,
                     "weights": None if weights is None or isinstance(weights, bool) else weights}
        for_files = {"format": format, "separator": separator, "header": header,
                     "names": names or None, "weight_column": weight_column,
                     "kind_column": kind_column}
        for options, fits, noun in ((for_edges, is_edges, "edges"), (for_files, is_file, "a file")):
            for name, value in options.items():
                if value is not None and not fits:
                    raise ArgumentError(f"argument '{name}' is only for a graph from {noun}")
        self._has_kinds = kinds is not None or kind_column is not None
        weights = True if weights is None else weights

        # Only `sssp` needs weights, so only that complains of bad ones.
        self._bad_weights = ""
        if is_file:
            columns = [0 if value is None else require_count(name, value, 1) for name, value in
                       (("weight_column", weight_column), ("kind_column", kind_column))]
            made = self._read(os.fsencode(data), weights, lambda path, weighted: (
                _native.graph_from_file(self.device._handle, path, format, separator, undirected,
                                        0 if header is None else 2 - bool(header), names,
                                        weighted, *columns)))
        elif is_edges:
            made, self._bad_weights = graph_input.from_edges(self.device, data, undirected,
                                                             weights, nodes, kinds)
        else:
            made, self._bad_weights = graph_input.from_matrix(self.device, data, undirected,
                                                              weights)
        self._handle = made[0]
        # Read-only, for programs of your own. `weights` is empty if all are 1.
        self.offsets, self.targets, self.weights, self.reverse_offsets, self.reverse_targets = (
            Array(each, self.device) for each in made[1])
        self.node_count, self.edge_count = len(self.offsets) - 1, len(self.targets)

    def _read(self, path: bytes, weighted: bool, read: Any) -> graph_input.Made:
        made: graph_input.Made
        try:
            made, self._file, messages = read(path, weighted)
        except Error as error:
            message = _in_python_words(str(error))
            if not (weighted and error.kind == "bad_input" and os.path.isfile(path)):
                raise make_error(message, error.kind) from None
            self._bad_weights = message
            return self._read(path, False, read)
        for message in messages:
            warnings.warn(_in_python_words(message), stacklevel=3 + bool(self._bad_weights))
        return made

    def __repr__(self) -> str:
        return (f"<vyre.Graph of {self.node_count} nodes and {self.edge_count} edges, "
                f"on {self.device.kind}>")

    @cached_property
    def ids(self) -> list[str]:
        """What the file calls each node."""
        return _native.list_ids(self._file) if self._file else [*map(str, range(self.node_count))]

    def index(self, node: Node) -> int:
        """The position of a node in the results."""
        if isinstance(node, str) and self._file:
            return _native.find_node(self._file, node)
        if type(node).__name__ in ("bool", "bool_"):
            raise ArgumentError("expected a node, found a bool; numpy.flatnonzero gives the nodes "
                                "of a mask")
        if isinstance(node, str) or not hasattr(node, "__index__") \
                or not 0 <= node < self.node_count:
            hint = f"; an id of the file is a string, such as '{node}'" if self._file else ""
            raise ArgumentError(
                f"expected a node from 0 and below {self.node_count}, found {node!r}{hint}")
        return int(node)

    def _indexes(self, nodes: Node | Iterable[Node]) -> Any:
        import numpy

        given: Any = nodes
        many = given if numpy.iterable(given) and not isinstance(given, str) else [given]
        return numpy.array([self.index(node) for node in many], numpy.uint32)

    def _query(self, sources: Node | Iterable[Node], max_depth: int | None,
               kinds: int | None) -> tuple[Any, int, int]:
        if kinds is not None and not self._has_kinds:
            raise ArgumentError("argument 'kinds': the graph's edges have no kinds")
        return (self._indexes(sources),
                UNREACHED if kinds is None else require_count("kinds", kinds),
                UNREACHED if max_depth is None else require_count("max_depth", max_depth))

    def bfs(self, source: Node | Iterable[Node], *, max_depth: int | None = None,
            kinds: int | None = None) -> Search:
        """One search, from a node or from several together.

        With `kinds`, it follows only the edges whose kind has one of these bits.
        """
        query = self._query(source, max_depth, kinds)
        return Search(Array(_native.bfs(self._handle, *query, False), self.device), self, query)

    def bfs_each(self, sources: Iterable[Node], *, depths: bool = False,
                 max_depth: int | None = None, kinds: int | None = None) -> list[Summary]:
        """A search from each source. Up to 64 share a traversal."""
        totals, rows = _native.bfs_each(self._handle, *self._query(sources, max_depth, kinds),
                                        depths)
        return [Summary(*total, Array(rows[i], self.device) if depths else None)
                for i, total in enumerate(totals)]

    def sssp(self, source: Node, *, delta: float | None = None) -> Paths:
        """Weighted distances. `delta`, the width of a bucket, changes only the speed."""
        if self._bad_weights:
            raise make_error(self._bad_weights, "bad_input" if self._file else "invalid_argument")
        delta = None if delta is None else require_real("delta", delta)
        return Paths(Array(_native.sssp(self._handle, self.index(source), delta), self.device))

    def components(self, *, strong: bool = False) -> Components:
        return Components(Array(_native.components(self._handle, strong), self.device))

    def pagerank(self, *, damping: float = 0.85, iterations: int | None = None,
                 tolerance: float | None = None) -> PageRank:
        """As LDBC Graphalytics defines it, without weights.

        It stops when the scores change by less than `tolerance` in all, by default 1e-6.
        `iterations` alone runs exactly that many.
        """
        if tolerance is None:
            tolerance = 1e-6 if iterations is None else 0
        most = 1000 if iterations is None else require_count("iterations", iterations)
        scores, done, converged = _native.pagerank(self._handle, require_real("damping", damping),
                                                   most, require_real("tolerance", tolerance))
        if tolerance > 0 and not converged:
            warnings.warn(f"the tolerance {tolerance} was not met in {done} iterations",
                          RuntimeWarning, stacklevel=2)
        return PageRank(Array(scores, self.device), done, converged)

    def triangles(self) -> int:
        """Those of the simple undirected graph beneath."""
        return _native.triangles(self._handle)

    def betweenness(self, sources: Node | Iterable[Node] | None = None) -> Betweenness:
        """Brandes's dependencies, summed over the sources or all nodes. They are not scaled."""
        nodes = self._indexes(range(self.node_count) if sources is None else sources)
        return Betweenness(Array(_native.betweenness(self._handle, nodes), self.device))


def _in_python_words(message: str) -> str:
    """The readers call their options by the flags of `vyre-run`."""
    for flag, option in (("no-header", "header=False"), ("header", "header=True"),
                         ("names", "names=True"), ("undirected", "undirected=True"),
                         ("unweighted", "weights=False")):
        message = re.sub(rf"(?<= )--{flag}\b", option, message)
    return re.sub(r"(?<= )--(format|separator|weight-column|kind-column)\b",
                  lambda match: f"the option {match[1].replace('-', '_')}", message)
