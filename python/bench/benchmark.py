"""Times launches, programs beside their MLIR, and the graph jobs beside SciPy and NetworkX.

All contenders run on the CPU, take turns, and must give the same answer. A time is the median.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import scipy.sparse
from scipy.sparse import csgraph

import vyre
from vyre.compiler import compile_program

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "examples/python"))
import graphs  # noqa: E402

SECTIONS = ("launch", "programs", "jobs")
RANK_ROUNDS = 10


def generate(kind: str, scale: int) -> Any:
    """A symmetric matrix with 2^scale rows, and weights from 1 to 255."""
    random, nodes = np.random.default_rng(1), 1 << scale
    if kind == "grid":
        cells = np.arange(nodes).reshape(1 << scale // 2, -1)
        ends = np.hstack([np.stack([cells[:, :-1].ravel(), cells[:, 1:].ravel()]),
                          np.stack([cells[:-1].ravel(), cells[1:].ravel()])])
    elif kind == "uniform":
        ends = random.integers(nodes, size=(2, 8 * nodes))
    else:
        ends = np.zeros((2, 8 * nodes), np.int64)
        for _ in range(scale):
            quadrant = random.choice(4, ends.shape[1], p=(0.57, 0.19, 0.19, 0.05))
            ends = 2 * ends + np.stack([quadrant >> 1, quadrant & 1])
        ends = random.permutation(nodes)[ends]
    upper = scipy.sparse.triu(scipy.sparse.csr_matrix(
        (np.ones(ends.shape[1]), (ends.min(0), ends.max(0))), (nodes, nodes)), 1, "csr")
    upper.data = random.integers(1, 256, upper.nnz)
    return upper + upper.T


def race(contenders: list[Callable[[], Any]], rounds: int) -> tuple[list[float], list[Any]]:
    """The seconds and the result of each. One that takes over a second runs only once."""
    times: list[list[float]] = [[] for _ in contenders]
    results = [None] * len(contenders)
    for _ in range(rounds):
        for i, run in enumerate(contenders):
            if not times[i] or times[i][0] < 1:
                start = time.perf_counter()
                results[i] = run()
                times[i].append(time.perf_counter() - start)
    return [statistics.median(each) for each in times], results


@vyre.program
def histogram(values: vyre.In[vyre.u32], counts: vyre.InOut[vyre.u32]) -> None:
    for i in vyre.forall(len(values)):
        vyre.reduce_add(counts, values[i], 1)


def time_launches(rounds: int) -> None:
    values, counts, calls = np.array([2, 0, 2], np.uint32), np.zeros(4, np.uint32), 2000

    def repeat() -> None:
        for _ in range(calls):
            histogram(values, counts)

    histogram(values, counts)
    [seconds], _ = race([repeat], rounds)
    assert counts[0] == 1 + calls * rounds
    print(f"a launch of a small program: {seconds / calls * 1e6:.1f} microseconds")


def time_programs(name: str, matrix: Any, rounds: int) -> None:
    module = vyre.Device("cpu").load(
        compile_program((HERE / "programs.mlir").read_text(), ["--chip=none"]).artifact)
    graph = vyre.Graph(matrix, device=module.device)
    rows, source = (graph.offsets, graph.targets), int(matrix.getnnz(1).argmax())
    delta = 1024 if name == "grid" else 8
    for program, arguments, element in (
            (graphs.bfs, (*rows, source), vyre.u32),
            (graphs.pagerank, (*rows, RANK_ROUNDS, 0), vyre.f32),
            (graphs.shortest_paths, (*rows, graph.weights, source, delta), vyre.u32)):
        ours, theirs = (module.device.zeros(graph.node_count, element) for _ in range(2))
        contenders: list[Callable[[], Any]] = [
            partial(program.on(module.device), *arguments, ours),
            partial(module.launch, program.function.__name__, *arguments, theirs)]
        race(contenders, 1)
        (python, mlir), _ = race(contenders, rounds)
        np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs),
                                   rtol=1e-4 if element is vyre.f32 else 0)
        print(f"{name:10} {program.function.__name__:15} Python {python * 1e3:8.2f} ms   "
              f"MLIR {mlir * 1e3:8.2f} ms   ratio {python / mlir:.2f}")


def rank_with_scipy(links: Any) -> Any:
    nodes, degrees = links.shape[0], links.getnnz(1)
    scores, inverse = np.full(nodes, 1 / nodes), 1 / np.maximum(degrees, 1)
    for _ in range(RANK_ROUNDS):
        scores = (0.15 + 0.85 * scores[degrees == 0].sum()) / nodes + 0.85 * (
            links @ (scores * inverse))
    return scores


def time_jobs(name: str, matrix: Any, rounds: int) -> None:
    nodes, source = matrix.shape[0], int(matrix.getnnz(1).argmax())
    real, links = matrix.astype(float), (matrix != 0).astype(float)
    lower = scipy.sparse.tril(links, format="csr")
    seconds, (graph, other) = race([lambda: vyre.Graph(matrix, device="cpu"),
                                    lambda: networkx.from_scipy_sparse_array(matrix)], rounds)
    print(f"{name:10} {'from the matrix':15} Vyre {seconds[0] * 1e3:8.2f} ms   "
          f"NetworkX {seconds[1] * 1e3:9.1f} ms")

    def as_lengths(found: Any) -> Any:
        if isinstance(found, dict):
            return [found.get(node, np.inf) for node in range(nodes)]
        return np.where(found == vyre.UNREACHED, np.inf, found)

    # Each has Vyre, SciPy and NetworkX, and a way to make their results comparable.
    jobs: dict[str, tuple[list[Any], Callable[[Any], Any]]] = {
        "bfs": ([lambda: graph.bfs(source).depths,
                 lambda: csgraph.breadth_first_order(real, source, return_predecessors=False),
                 lambda: networkx.single_source_shortest_path_length(other, source)],
                lambda found: (np.flatnonzero(np.asarray(found) != vyre.UNREACHED)
                               if isinstance(found, vyre.Array) else sorted(found))),
        "sssp": ([lambda: graph.sssp(source).distances,
                  lambda: csgraph.dijkstra(real, indices=source),
                  lambda: networkx.single_source_dijkstra_path_length(other, source)], as_lengths),
        "components": ([lambda: graph.components().count,
                        lambda: csgraph.connected_components(real, directed=False)[0],
                        lambda: networkx.number_connected_components(other)], int),
        "pagerank": ([lambda: graph.pagerank(iterations=RANK_ROUNDS).scores,
                      partial(rank_with_scipy, links), None], np.asarray),
        "triangles": ([graph.triangles, lambda: (lower @ lower).multiply(lower).sum(),
                       lambda: sum(networkx.triangles(other).values()) // 3], int)}
    for job, (contenders, normalize) in jobs.items():
        seconds, results = race([each for each in contenders if each], rounds)
        for result in results[1:]:
            np.testing.assert_allclose(normalize(results[0]), normalize(result),
                                       rtol=1e-4 if job == "pagerank" else 0)
        print(f"{name:10} {job:15} Vyre {seconds[0] * 1e3:8.2f} ms" + "".join(
            f"   {peer} {each * 1e3:9.1f} ms ({each / seconds[0]:.1f}x)"
            for peer, each in zip(("SciPy", "NetworkX"), seconds[1:])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, help="by default all three")
    parser.add_argument("--scale", type=int, choices=range(4, 27), metavar="N",
                        help="2^N nodes; by default 20 for the programs, and 16 for the jobs")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    if options.only in (None, "launch"):
        time_launches(options.rounds)
    for section, run, scale in (("programs", time_programs, 20), ("jobs", time_jobs, 16)):
        for kind in ("kronecker", "uniform", "grid") if options.only in (None, section) else ():
            run(kind, generate(kind, options.scale or scale), options.rounds)


if __name__ == "__main__":
    main()
