//===- Paths.cu - Hand-written shortest paths -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Near-far, in one cooperative kernel. A step relaxes the arcs of the near
// nodes, whose distances are below a limit. When none is left, the limit rises
// by delta and a step splits the far nodes. Rows are shared out as in Bfs.cu.
//
//===----------------------------------------------------------------------===//

#include "Problems.h"
#include "Warp.cuh"

namespace {

/// Both must fit the shared memory of a block.
constexpr uint32_t pathStage = blockSize > 256 ? 96 : 128;
using NearList = Staged<Reached, pathStage>;
using FarList = Staged<uint32_t, pathStage, /*shift=*/32>;

/// Every thread keeps a copy.
struct PathPlan {
  uint32_t limit;
  /// The lengths of the current lists.
  uint32_t near = 1, far = 0, chunks = 0;
  /// Which tally and which lists are current.
  uint32_t tally = 0, nearSide = 0, farSide = 0;
};

__device__ uint32_t distanceOf(const PathProblem &problem, uint32_t node) {
  return *static_cast<volatile uint32_t *>(problem.distances + node);
}

__device__ void relax(const PathProblem &problem, const PathPlan &plan,
                      uint32_t width, NearList &near, FarList &far) {
  auto visit = [&](bool exists, uint32_t arc, uint32_t distance) {
    uint32_t node = 0, old = 0;
    if (exists) {
      node = __ldg(problem.targets + arc);
      distance += __ldg(problem.weights + arc);
      if (distance < distanceOf(problem, node))
        old = atomicMin(problem.distances + node, distance);
    }
    if (!__any_sync(allLanes, distance < old))
      return;
    near.add(distance < old && distance < plan.limit, {node, distance});
    // With any other old distance past the limit, it is far already.
    far.add(old == unreached && distance >= plan.limit, node);
  };

  Chunk *chunks = problem.chunks + (plan.nearSide ? problem.maxChunks() : 0);
  Chunk *later = problem.chunks + (plan.nearSide ? 0 : problem.maxChunks());
  for (uint32_t i = blockIdx.x; i < plan.chunks; i += gridDim.x) {
    auto [node, begin] = chunks[i];
    strideArcs(distanceOf(problem, node), begin + threadIdx.x - lane(),
               min(begin + chunkArcs, __ldg(problem.offsets + node + 1)),
               blockSize, visit);
  }

  const Reached *queue = problem.near + (plan.nearSide ? problem.arcs : 0);
  for (uint32_t first = threadRank() / 32 * width; first < plan.near;
       first += threadCount() / 32 * width) {
    Reached entry{};
    uint32_t begin = 0, length = 0;
    if (lane() < min(width, plan.near - first)) {
      entry = queue[first + lane()];
      // Otherwise a later entry has the node.
      if (entry.distance == distanceOf(problem, entry.node)) {
        begin = __ldg(problem.offsets + entry.node);
        length = __ldg(problem.offsets + entry.node + 1) - begin;
      }
    }
    // Blocks take a long row in the next step.
    if (length >= longRow) {
      uint32_t count = (length + chunkArcs - 1) / chunkArcs;
      writeChunks(later + atomicAdd(&problem.tallies[plan.tally].chunks, count),
                  entry.node, begin, begin + length);
      length = 0;
    }
    shareArcs(entry.distance, begin, length, visit);
  }
}

/// Nodes below `settled` have been near since they became far.
__device__ void split(const PathProblem &problem, const PathPlan &plan,
                      uint32_t settled, NearList &near, FarList &far) {
  const uint32_t *pile = problem.far + (plan.farSide ? 0 : problem.nodes);
  for (uint32_t i = threadRank(); i - lane() < plan.far; i += threadCount()) {
    uint32_t node = i < plan.far ? pile[i] : 0;
    uint32_t distance = i < plan.far ? problem.distances[node] : 0;
    near.add(distance >= settled && distance < plan.limit, {node, distance});
    far.add(distance >= plan.limit, node);
  }
}

__device__ void step(const PathProblem &problem, PathPlan &plan) {
  bool splits = plan.near + plan.chunks == 0;
  uint32_t settled = plan.limit, kept = splits ? 0 : plan.far;
  if (splits) {
    plan.limit += min(problem.delta, unreached - plan.limit);
    plan.farSide ^= 1;
  }
  PathTally &tally = problem.tallies[plan.tally];
  uint32_t nextTally = plan.tally == 2 ? 0 : plan.tally + 1;
  if (threadRank() == 0)
    problem.tallies[nextTally] = {};

  uint32_t width = splits ? 32 : tileWidth(plan.near, leastTile);
  if (blockIdx.x < plan.chunks ||
      blockIdx.x * blockWarps * width < (splits ? plan.far : plan.near)) {
    NearList near(problem.near + (plan.nearSide ? 0 : problem.arcs),
                  tally.near);
    FarList far(problem.far + (plan.farSide ? problem.nodes : 0) + kept,
                tally.near);
    if (splits)
      split(problem, plan, settled, near, far);
    else
      relax(problem, plan, width, near, far);
    Pair slots = reservePair(tally.near, near.request() | far.request());
    near.flush(slots);
    far.flush(slots);
  }

  cooperative_groups::this_grid().sync();
  PathTally added = tally;
  plan.near = added.near;
  plan.far = kept + added.far;
  plan.chunks = added.chunks;
  plan.tally = nextTally;
  plan.nearSide ^= 1;
}

} // namespace

KERNEL nearFar(const PathProblem problem) {
  for (uint32_t i = threadRank(); i < problem.nodes; i += threadCount())
    problem.distances[i] = i == problem.source ? 0 : unreached;
  if (threadRank() == 0) {
    problem.near[0] = {problem.source, 0};
    problem.tallies[0] = {};
  }
  cooperative_groups::this_grid().sync();
  PathPlan plan{problem.delta};
  while (plan.near || plan.far || plan.chunks)
    step(problem, plan);
}
