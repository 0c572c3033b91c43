"""The graph programs against SciPy, and the ways back to the other tools."""

import inspect
import sys

import numpy as np
import pytest
from scipy.sparse import csgraph
from support import BUILD, ROOT, random_matrix, rows_of, run

import graphs
import vyre
from vyre import In, InOut, Out, f64, i32, u32

MATRIX = random_matrix(symmetric=True)
NODES = MATRIX.shape[0]


def distances(**options):
    return np.nan_to_num(csgraph.dijkstra(MATRIX, indices=3, **options), posinf=vyre.UNREACHED)


def runners(program, device):
    return program.on(device), program.function


def test_bfs(device):
    for search in runners(graphs.bfs, device):
        depths = np.zeros(NODES, np.uint32)
        search(*rows_of(MATRIX), 3, depths)
        assert (depths == distances(unweighted=True)).all()


def test_bfs_with_two_queues_on_scipys_own_arrays(device):
    @vyre.program
    def bfs(offsets: In[i32], targets: In[i32], source: i32, depths: Out[u32]):
        visited = vyre.Bitset(len(offsets) - 1)
        active, found = vyre.Queue(i32, len(offsets) - 1), vyre.Queue(i32, len(offsets) - 1)
        depths.fill(vyre.UNREACHED)
        visited.add(source)
        active.push(source)
        depth = 0
        while active:
            for node in vyre.forall(active):
                depths[node] = depth
                for edge in range(offsets[node], offsets[node + 1]):
                    if visited.insert(targets[edge]):
                        found.push(targets[edge])
            active, found = found, active
            found.clear()
            depth += 1

    depths = np.zeros(NODES, np.uint32)
    bfs.on(device)(MATRIX.indptr, MATRIX.indices, 3, depths)
    assert (depths == distances(unweighted=True)).all()


def test_shortest_paths(device):
    for search in runners(graphs.shortest_paths, device):
        found = np.zeros(NODES, np.uint32)
        search(*rows_of(MATRIX), MATRIX.data.astype(np.uint32), 3, 16, found)
        assert (found == distances()).all()


def test_buckets_with_a_function_and_floats(device):
    @vyre.program
    def search(offsets: In[u32], targets: In[u32], weights: In[f64], best: InOut[f64]):
        waiting, visits = vyre.Buckets(len(best), lambda node: best[node]), 0
        for node, _ in waiting:
            start = best[node]
            visits += 1
            for edge in vyre.row(offsets, node):
                distance = start + weights[edge]
                if distance < vyre.atomic_min(best, targets[edge], distance):
                    waiting.put(targets[edge], distance)
        return visits

    best = np.where(np.arange(NODES) == 3, 0, np.inf)
    visits = search.on(device)(*rows_of(MATRIX), MATRIX.data.astype(float), best)
    assert (best == csgraph.dijkstra(MATRIX, indices=3)).all()
    assert visits == np.isfinite(best).sum()


def test_pagerank(device):
    links = (MATRIX != 0).astype(float)
    expected = np.full(NODES, 1 / NODES)
    for _ in range(8):
        expected = 0.15 / NODES + 0.85 * links @ (expected / np.maximum(links.getnnz(1), 1))
    scores = np.zeros(NODES, np.float32)
    graphs.pagerank.on(device)(*rows_of(MATRIX), 8, 0, scores)
    np.testing.assert_allclose(scores, expected, rtol=1e-5)


@pytest.mark.parametrize("program, ops", [
    (graphs.bfs, ["vyre.fixpoint", "vyre.expand %slot", "vyre.queue.push %target to %queue"]),
    (graphs.pagerank, ['vyre.scratch "shares"', "fastmath<reassoc>", "vyre.reduce add"]),
    (graphs.shortest_paths, ["vyre.buckets", "vyre.put %target", "%distance = arith.addi"])])
def test_the_text_keeps_names_and_lines(tmp_path, program, ops):
    assert len(inspect.getsourcelines(program.function)[0]) <= 25
    (path := tmp_path / "program.mlir").write_text(program.mlir)
    printed = run(BUILD / "bin/vyre-compile", path, "--emit=mlir")
    assert all(op in program.mlir and op.split()[0] in printed for op in ops)
    assert f'"{ROOT}/examples/python/graphs.py":' in program.mlir


def test_a_sum_over_a_row_is_a_fold():
    with pytest.warns(RuntimeWarning, match=r'graphs.py:\d+.*"the row is a fold"'):
        vyre.program(options=["--remarks=raise-rows"])(graphs.pagerank.function)(
            *rows_of(MATRIX), 1, 0, np.zeros(NODES, np.float32))


def test_a_saved_artifact_runs_in_the_tool(tmp_path):
    graphs.bfs.save(tmp_path / "bfs.vyre")
    assert "depths = 0, 1, 2" in run(
        BUILD / "bin/vyre-run", "program", tmp_path / "bfs.vyre", "--arg", "offsets=0,1,2,2",
        "--arg", "targets=1,2", "--arg", "source=0", "--arg", "depths=zeros:3", "--print", "depths")
    with pytest.raises(vyre.Error, match="cannot write"):
        graphs.bfs.save(tmp_path / "missing/bfs.vyre")


def test_the_benchmarks_contenders_agree():
    printed = run(sys.executable, "-B", ROOT / "python/bench/benchmark.py", "--scale=7",
                  "--rounds=1")
    assert (printed.count("ratio"), printed.count("SciPy")) == (9, 15)


def test_the_script_of_the_examples():
    assert run(sys.executable, "-B", graphs.__file__).splitlines()[:2] == [
        "depths [0 1 1 2]", "distances [0 5 2 6]"]
