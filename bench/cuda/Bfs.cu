//===- Bfs.cu - Hand-written searches to compare with ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Direction-optimising search, as one cooperative kernel and as a kernel for
// each step. Pushing gives a long row to blocks, a medium one to a warp, and
// lays short ones end to end. Pulling gives a warp one word of the bitset.
//
//===----------------------------------------------------------------------===//

#include "Warp.cuh"

namespace {

/// Collects the next frontier. All lanes of a warp call `add` together, and all
/// threads of a block `finish`.
class Frontier {
public:
  __device__ Frontier(const Problem &problem, const Plan &plan)
      : problem(problem), tally(problem.tallies[plan.tally]),
        queue(problem.queues + (plan.queue ? 0 : problem.nodes), tally.queued),
        chunks(problem.chunks + (plan.queue ? 0 : problem.maxChunks())) {}

  __device__ void add(bool isNew, uint32_t node) {
    if (isNew) {
      uint32_t begin = __ldg(problem.offsets + node);
      uint32_t length = __ldg(problem.offsets + node + 1) - begin;
      arcs += length;
      if (length >= longRow) {
        uint32_t count = (length + chunkArcs - 1) / chunkArcs;
        writeChunks(chunks + uint32_t(addPair(tally.chunks, pairOf(count, 1))),
                    node, begin, begin + length);
        isNew = false;
      }
    }
    queue.add(isNew, node);
  }

  /// One atomic a block covers what its warps still hold, and their arcs.
  __device__ void finish() {
    queue.flush(reservePair(tally.queued, queue.request() | pairOf(0, arcs)));
  }

private:
  const Problem &problem;
  Tally &tally;
  Staged<uint32_t, 256> queue;
  Chunk *chunks;
  uint32_t arcs = 0;
};

__device__ uint32_t *bitsetOf(const Problem &problem, uint32_t which) {
  return problem.visited + (which ? problem.words() : 0);
}

__device__ void clearNextTally(const Problem &problem, const Plan &plan) {
  if (threadRank() == 0)
    problem.tallies[plan.nextTally()] = {};
}

__device__ void clearOutputs(const Problem &problem) {
  uint4 none = {unreached, unreached, unreached, unreached};
  for (uint32_t i = threadRank(); i < (problem.nodes + 3) / 4;
       i += threadCount()) {
    reinterpret_cast<uint4 *>(problem.depths)[i] = none;
    reinterpret_cast<uint4 *>(problem.parents)[i] = none;
    if (i == problem.source / 4) {
      problem.depths[problem.source] = 0;
      problem.parents[problem.source] = problem.source;
    }
  }
}

__device__ void start(const Problem &problem) {
  clearOutputs(problem);
  uint32_t source = problem.source;
  for (uint32_t i = threadRank(); i < problem.words(); i += threadCount())
    problem.visited[i] =
        __ldg(problem.isolated + i) | uint32_t(i == source / 32) << source % 32;
  if (threadRank() != 0)
    return;
  uint32_t begin = problem.offsets[source], end = problem.offsets[source + 1];
  uint32_t length = end - begin;
  if (length < longRow) {
    problem.queues[problem.nodes] = source;
    problem.tallies[0] = {1, length, 0, 0};
  } else {
    writeChunks(problem.chunks + problem.maxChunks(), source, begin, end);
    problem.tallies[0] = {0, length, (length + chunkArcs - 1) / chunkArcs, 1};
  }
}

__device__ void push(const Problem &problem, const Plan &plan) {
  uint32_t width = tileWidth(plan.queued, leastTile);
  if (blockIdx.x >= plan.chunks &&
      blockIdx.x * blockWarps * width >= plan.queued)
    return;
  const uint32_t *queue = problem.queues + (plan.queue ? problem.nodes : 0);
  const Chunk *chunks = problem.chunks + (plan.queue ? problem.maxChunks() : 0);
  uint32_t *visited = bitsetOf(problem, plan.bitset);
  Frontier next(problem, plan);

  auto visit = [&](bool exists, uint32_t arc, uint32_t parent) {
    uint32_t node = 0;
    bool isNew = false;
    if (exists) {
      node = __ldg(problem.targets + arc);
      uint32_t *word = visited + node / 32, bit = 1u << node % 32;
      isNew = !(*static_cast<volatile uint32_t *>(word) & bit) &&
              !(atomicOr(word, bit) & bit);
      if (isNew) {
        problem.depths[node] = plan.depth;
        problem.parents[node] = parent;
      }
    }
    next.add(isNew, node);
  };

  for (uint32_t i = blockIdx.x; i < plan.chunks; i += gridDim.x) {
    auto [node, begin] = chunks[i];
    strideArcs(node, begin + threadIdx.x - lane(),
               min(begin + chunkArcs, __ldg(problem.offsets + node + 1)),
               blockSize, visit);
  }

  for (uint32_t first = threadRank() / 32 * width; first < plan.queued;
       first += threadCount() / 32 * width) {
    uint32_t node = 0, begin = 0, length = 0;
    if (lane() < min(width, plan.queued - first)) {
      node = queue[first + lane()];
      begin = __ldg(problem.offsets + node);
      length = __ldg(problem.offsets + node + 1) - begin;
    }
    shareArcs(node, begin, length, visit);
  }
  next.finish();
}

/// Gives a visited neighbour of each lane's `node`, if it `wants` and has one.
__device__ uint32_t findParent(const Problem &problem, const uint32_t *visited,
                               bool wants, uint32_t node) {
  auto probe = [&](uint32_t arc) {
    uint32_t other = __ldg(problem.targets + arc);
    return visited[other / 32] >> other % 32 & 1 ? other : unreached;
  };
  uint32_t parent = unreached, arc = 0, end = 0;
  if (wants) {
    arc = __ldg(problem.offsets + node);
    end = __ldg(problem.offsets + node + 1);
    // Most searches end early, so a lane starts alone. No row here is empty.
    uint32_t alone = min(end, arc + 32);
    do
      parent = probe(arc);
    while (parent == unreached && ++arc < alone);
  }
  for (uint32_t owners =
           __ballot_sync(allLanes, parent == unreached && arc < end);
       owners; owners &= owners - 1) {
    uint32_t owner = __ffs(owners) - 1;
    uint32_t last = __shfl_sync(allLanes, end, owner);
    for (uint32_t first = __shfl_sync(allLanes, arc, owner); first < last;
         first += 32) {
      uint32_t seen = first + lane() < last ? probe(first + lane()) : unreached;
      if (uint32_t hits = __ballot_sync(allLanes, seen != unreached)) {
        seen = __shfl_sync(allLanes, seen, __ffs(hits) - 1);
        parent = lane() == owner ? seen : parent;
        break;
      }
    }
  }
  return parent;
}

/// Each word has one writer, so that pulling needs no atomics on the bitsets.
__device__ void pull(const Problem &problem, const Plan &plan) {
  const uint32_t *visited = bitsetOf(problem, plan.bitset);
  uint32_t *after = bitsetOf(problem, !plan.bitset);
  uint32_t words = problem.words(), width = tileWidth(words, 1), found = 0;
  for (uint32_t first = threadRank() / 32 * width; first < words;
       first += threadCount() / 32 * width) {
    bool hasWord = lane() < min(width, words - first);
    uint32_t bits = hasWord ? visited[first + lane()] : ~0u, fresh = 0;
    for (uint32_t owners = __ballot_sync(allLanes, bits != ~0u); owners;
         owners &= owners - 1) {
      uint32_t owner = __ffs(owners) - 1, node = (first + owner) * 32 + lane();
      bool wants = !(__shfl_sync(allLanes, bits, owner) >> lane() & 1);
      uint32_t parent = findParent(problem, visited, wants, node);
      if (parent != unreached) {
        problem.depths[node] = plan.depth;
        problem.parents[node] = parent;
      }
      uint32_t hits = __ballot_sync(allLanes, parent != unreached);
      fresh = lane() == owner ? hits : fresh;
    }
    if (hasWord)
      after[first + lane()] = bits | fresh;
    found += __popc(fresh);
  }
  using Reduce = cub::BlockReduce<uint32_t, blockSize>;
  __shared__ Reduce::TempStorage storage;
  found = Reduce(storage).Sum(found);
  if (threadIdx.x == 0 && found)
    atomicAdd(&problem.tallies[plan.tally].queued, found);
}

__device__ void gather(const Problem &problem, const Plan &plan) {
  const uint32_t *visited = bitsetOf(problem, plan.bitset);
  const uint32_t *before = bitsetOf(problem, !plan.bitset);
  Frontier next(problem, plan);
  for (uint32_t word = threadRank(); word - lane() < problem.words();
       word += threadCount()) {
    uint32_t bits = word < problem.words() ? visited[word] & ~before[word] : 0;
    for (; __any_sync(allLanes, bits); bits &= bits - 1)
      next.add(bits, word * 32 + __ffs(bits) - 1);
  }
  next.finish();
}

} // namespace

KERNEL cooperative(const Problem problem, Plan plan) {
  do {
    clearNextTally(problem, plan);
    if (plan.phase == Phase::Push)
      push(problem, plan);
    else if (plan.phase == Phase::Pull)
      pull(problem, plan);
    else if (plan.phase == Phase::Gather)
      gather(problem, plan);
    else
      start(problem);
    cooperative_groups::this_grid().sync();
    plan.advance(problem, problem.tallies[plan.tally]);
  } while (plan.phase != Phase::Done);
}

KERNEL startStep(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  start(problem);
}

KERNEL pushStep(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  push(problem, plan);
}

KERNEL pullStep(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  pull(problem, plan);
}

KERNEL gatherStep(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  gather(problem, plan);
}

// The search that one writes first. It counts no arcs, so it never pulls.

KERNEL startRows(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  clearOutputs(problem);
  if (threadRank() == 0) {
    problem.queues[problem.nodes] = problem.source;
    problem.tallies[0] = {1, 0, 0, 0};
  }
}

KERNEL pushRows(const Problem problem, Plan plan) {
  clearNextTally(problem, plan);
  const uint32_t *queue = problem.queues + (plan.queue ? problem.nodes : 0);
  uint32_t *next = problem.queues + (plan.queue ? 0 : problem.nodes);
  for (uint32_t i = threadRank(); i < plan.queued; i += threadCount()) {
    uint32_t parent = queue[i], end = __ldg(problem.offsets + parent + 1);
    for (uint32_t arc = __ldg(problem.offsets + parent); arc < end; ++arc) {
      uint32_t node = __ldg(problem.targets + arc);
      uint32_t *depth = problem.depths + node;
      if (*static_cast<volatile uint32_t *>(depth) != unreached ||
          atomicCAS(depth, unreached, plan.depth) != unreached)
        continue;
      problem.parents[node] = parent;
      next[atomicAdd(&problem.tallies[plan.tally].queued, 1)] = node;
    }
  }
}
