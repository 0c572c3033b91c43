"""Breadth-first search, PageRank and shortest paths, on a graph in compressed sparse rows."""

import numpy as np

import vyre
from vyre import In, InOut, Out, f32, f64, u32


@vyre.program
def bfs(offsets: In[u32], targets: In[u32], source: u32, depths: Out[u32]) -> None:
    visited, queue = vyre.Bitset(len(depths)), vyre.Queue(u32, len(depths))
    depths.fill(vyre.UNREACHED)
    depths[source] = depth = begin = 0
    visited.add(source)
    queue.push(source)
    while begin < (end := len(queue)):
        depth += 1
        for slot in vyre.forall(begin, end):
            for edge in vyre.row(offsets, queue[slot]):
                if visited.insert(target := targets[edge]):
                    depths[target] = depth
                    queue.push(target)
        begin = end


@vyre.program
def pagerank(offsets: In[u32], targets: In[u32], max_rounds: u32, tolerance: f64,
             scores: InOut[f32]) -> None:
    """Of an undirected graph. A node without edges passes nothing on."""
    nodes = len(scores)
    shares, base = vyre.scratch(f32, nodes), f32(0.15 / nodes)
    scores.fill(1 / nodes)
    for _ in range(max_rounds):
        for node in vyre.forall(nodes):
            shares[node] = scores[node] / f32(offsets[node + 1] - offsets[node])
        change = 0.0
        for node in vyre.forall(nodes):
            total = sum((shares[targets[edge]] for edge in vyre.row(offsets, node)), f32(0))
            score = base + 0.85 * total
            change += abs(score - scores[node])
            scores[node] = score
        if change < tolerance:
            break


@vyre.program
def shortest_paths(offsets: In[u32], targets: In[u32], weights: In[u32], source: u32, delta: u32,
                   distances: InOut[u32]) -> None:
    """Delta-stepping. All distances must fit 32 bits."""
    distances.fill(vyre.UNREACHED)
    distances[source] = 0
    waiting = vyre.Buckets(len(distances), source)
    for node, _ in waiting:
        start = distances[node]
        for edge in vyre.row(offsets, node):
            target, distance = targets[edge], start + weights[edge]
            if distance < vyre.atomic_min(distances, target, distance):
                waiting.put(target, distance // delta)


if __name__ == "__main__":
    graph = vyre.Graph([(0, 1, 7), (0, 2, 2), (2, 1, 3), (1, 3, 1)], undirected=True)
    found = np.empty(graph.node_count, np.uint32)
    bfs(graph.offsets, graph.targets, 0, found)
    print("depths", found)
    shortest_paths(graph.offsets, graph.targets, graph.weights, 0, 4, found)
    print("distances", found)
    ranks = np.empty(graph.node_count, np.float32)
    pagerank(graph.offsets, graph.targets, 100, 1e-6, ranks)
    print("ranks", ranks.round(2))
