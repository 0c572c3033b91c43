"""The graph jobs against SciPy's csgraph, and against NetworkX where that lacks one."""

import networkx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from scipy.sparse import csgraph
from support import random_matrix

import vyre

MATRIX = random_matrix(nodes=200, edges=420)
OTHER = networkx.from_scipy_sparse_array(MATRIX, create_using=networkx.DiGraph)


def as_floats(values, unreached=vyre.UNREACHED):
    return np.where(values == unreached, np.inf, values)


def lengths(graph, source):
    paths = graph.sssp(source)
    return as_floats(paths.distances, paths.unreached)


@pytest.fixture(scope="module")
def graph(device):
    return vyre.Graph(MATRIX, device=device)


def test_bfs(graph):
    hops = csgraph.dijkstra(MATRIX, indices=[0, 5, 9], unweighted=True)
    search = graph.bfs(0)
    assert (as_floats(search.depths) == hops[0]).all()
    for node in range(graph.node_count):
        path = search.path_to(node)
        assert len(path) == (hops[0, node] + 1 if np.isfinite(hops[0, node]) else 0)
        assert not path or path[0] == 0 and networkx.is_path(OTHER, path)
    nearest = hops.min(0)
    assert (as_floats(graph.bfs([0, 5, 9], max_depth=2).depths)
            == np.where(nearest <= 2, nearest, np.inf)).all()
    for summary, row in zip(graph.bfs_each([0, 5, 9], depths=True), hops, strict=True):
        reached = row[np.isfinite(row)]
        assert (summary.reached, summary.max_depth, summary.depth_sum) == (
            len(reached), reached.max(), reached.sum())
        assert (as_floats(summary.depths) == row).all()
    assert graph.bfs_each([]) == []


@pytest.mark.parametrize("factor", [1, 0.37, 2**26, 2**40])
def test_sssp(device, factor):
    np.testing.assert_allclose(lengths(vyre.Graph(MATRIX * factor, device=device), 0),
                               csgraph.dijkstra(MATRIX * factor, indices=0), rtol=1e-14)


@pytest.mark.parametrize("connection", ["weak", "strong"])
def test_components(graph, connection):
    count, labels = csgraph.connected_components(MATRIX, connection=connection)
    found = graph.components(strong=connection == "strong")
    assert found.count == count
    assert (found.labels == np.unique(labels, return_index=True)[1][labels]).all()


def test_pagerank_triangles_and_betweenness(graph):
    ranks = graph.pagerank(tolerance=1e-9)
    expected = networkx.pagerank(OTHER, weight=None, tol=1e-13, max_iter=1000)
    np.testing.assert_allclose(ranks.scores, list(expected.values()), rtol=1e-5)
    assert ranks.converged and graph.pagerank(iterations=3).iterations == 3
    with pytest.warns(RuntimeWarning, match="was not met in 2 iterations"):
        graph.pagerank(iterations=2, tolerance=1e-9)
    assert graph.triangles() == sum(networkx.triangles(OTHER.to_undirected()).values()) // 3 > 0


def test_betweenness(device):
    matrix = random_matrix(nodes=25, edges=60)
    expected = networkx.betweenness_centrality(
        networkx.from_scipy_sparse_array(matrix, create_using=networkx.DiGraph), normalized=False)
    np.testing.assert_allclose(vyre.Graph(matrix, device=device).betweenness().scores,
                               list(expected.values()))


@pytest.mark.parametrize("undirected", [False, True])
def test_every_source_gives_the_same_graph(tmp_path, undirected):
    coo = MATRIX.tocoo()
    edges = np.column_stack([coo.row, coo.col, coo.data])
    scipy.io.mmwrite(tmp_path / "graph.mtx", MATRIX)
    expected = csgraph.dijkstra(MATRIX, indices=0, directed=not undirected)
    for data, options in (
            (MATRIX, {}), (coo, {}), (MATRIX.tocsc(), {}), (scipy.sparse.csr_array(MATRIX), {}),
            (edges, {"nodes": 200}), (edges.astype(float), {"nodes": 200}),
            (edges[:, :2].tolist(), {"nodes": 200, "weights": coo.data}),
            (tmp_path / "graph.mtx", {})):
        assert (lengths(vyre.Graph(data, undirected=undirected, **options), 0) == expected).all()


def test_an_undirected_matrix_keeps_its_edges_once():
    matrix = random_matrix(symmetric=True)
    assert vyre.Graph(matrix, undirected=True).edge_count == matrix.nnz


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_duplicates_zeros_and_unsorted_indices(format):
    matrix = scipy.sparse.csr_matrix(([5.0, 3, 4, 1, 0], [2, 1, 1, 2, 0], [0, 3, 4, 5]), (3, 3))
    graph = vyre.Graph(matrix := matrix.asformat(format))
    assert [lengths(graph, source).tolist() for source in range(3)] == (
        csgraph.dijkstra(matrix).tolist())
    assert graph.triangles() == 1


def test_a_file_with_names_and_kinds(tmp_path):
    (path := tmp_path / "calls.csv").write_text("from,to,kind\nmain,parse,1\nparse,lex,2\n")
    graph = vyre.Graph(path, kind_column=3)
    assert graph.ids == ["main", "parse", "lex"] and graph.index("lex") == 2
    assert graph.bfs("main").path_to("lex") == [0, 1, 2]
    assert graph.bfs("main", kinds=1).depths.tolist() == [0, 1, vyre.UNREACHED]
    with pytest.raises(vyre.Error, match="nowhere"):
        graph.bfs("nowhere")
    assert vyre.Graph([(0, 1), (1, 2)], kinds=[2, 1]).bfs(0, kinds=2).path_to(2) == []


def test_only_sssp_minds_bad_weights(tmp_path):
    (path := tmp_path / "signed.txt").write_text("0 1 4\n1 2 -3\n")
    for data in (path, [(0, 1, 4), (1, 2, -3)], scipy.sparse.csr_matrix(np.diag([4, np.nan], 1))):
        graph = vyre.Graph(data)
        assert graph.bfs(0).depths.tolist() == [0, 1, 2]
        with pytest.raises(vyre.Error, match="-3|nan"):
            graph.sssp(0)
        assert vyre.Graph(data, weights=False).sssp(0).distances.tolist() == [0, 1, 2]


def test_graphs_without_edges():
    assert vyre.Graph([]).components().count == 0
    for undirected in (False, True):
        graph = vyre.Graph(scipy.sparse.csr_matrix((3, 3)), undirected=undirected)
        assert (graph.components().count, graph.triangles(), graph.bfs(1).path_to(1)) == (3, 0, [1])


@pytest.mark.parametrize("data, options, reason", [
    (scipy.sparse.csr_matrix((2, 3)), {}, "square"),
    (np.zeros((4, 4)), {}, r"\(4, 4\).*csr_matrix"),
    ([(0, 1), (1, -1)], {}, "edge 1: .* found -1"), ([(0, 1.5)], {}, "edge 0: .* found 1.5"),
    ([(0, 2**32)], {}, "found 4294967296"), ([(0, 5)], {"nodes": 5}, "below 5, found 5"),
    ([("a", "b")], {}, "expected integers"), ([(0, 1)], {"weights": [1, 2]}, "'weights'"),
    ([(0, 1)], {"separator": ","}, "only for a graph from a file"), (None, {}, "NoneType"),
    (([0, 1, 2], [1, 2, 3]), {}, "edges or their columns.*column_stack"),
    (np.arange(10).reshape(2, 5), {}, "column_stack"),
    ("missing.mtx", {}, "missing.mtx")])
def test_bad_input(data, options, reason):
    with pytest.raises(vyre.Error, match=reason):
        vyre.Graph(data, **options)


@pytest.mark.parametrize("rows", [[[0, 7, 2], [0, 0, 0], [0, 3, 0]], [[0, 1], [1, 0]],
                                  [[1, 1, 0], [0, 1, 1], [1, 0, 1]], [[0, 2.5], [4, 0]]])
def test_a_small_adjacency_matrix_is_not_taken_for_edges(rows):
    for data in (rows, np.array(rows)):
        with pytest.raises(vyre.ArgumentError, match="edges or an adjacency matrix.*nodes=.*csr"):
            vyre.Graph(data)
    assert vyre.Graph(scipy.sparse.csr_matrix(rows)).edge_count == np.count_nonzero(rows)


def test_edges_with_the_shape_of_a_matrix():
    edges = np.array([[0, 1, 5], [1, 2, 3], [0, 2, 9]])
    with pytest.warns(UserWarning, match="adjacency matrix.*read as edges") as caught:
        graphs = [vyre.Graph(edges), vyre.Graph(edges, nodes=3), vyre.Graph([*map(tuple, edges)])]
    assert [each.filename for each in caught] == [__file__]
    assert [each.sssp(0).distances.tolist() for each in graphs] == [[0, 5, 8]] * 3
    assert vyre.Graph(np.array([[0, 1], [1, 0]]), nodes=2).edge_count == 2


@pytest.mark.parametrize("source", [-1, 200, 2**32, 1.0, "0", None])
def test_a_bad_source(source):
    with pytest.raises(vyre.ArgumentError, match="expected a node from 0 and below 200"):
        vyre.Graph(MATRIX).bfs(source)


def test_a_mask_is_not_taken_for_the_nodes_0_and_1():
    graph, mask = vyre.Graph(MATRIX), np.arange(200) == 5
    for given in (mask, mask.tolist()):
        with pytest.raises(vyre.ArgumentError, match="found a bool.*flatnonzero"):
            graph.bfs(given)
    assert graph.bfs(np.flatnonzero(mask)).depths[5] == graph.bfs(np.array(5)).depths[5] == 0


def test_an_option_of_a_wrong_type_is_refused_by_name():
    graph = vyre.Graph(MATRIX)
    for job, name in ((graph.pagerank, "damping"), (graph.pagerank, "tolerance"),
                      (lambda delta: graph.sssp(0, delta=delta), "delta")):
        with pytest.raises(vyre.ArgumentError, match=f"argument '{name}'"):
            job(**{name: "0.5"})
