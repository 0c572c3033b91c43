//===- Baselines.cpp - Hand-written CUDA, ready to run --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/Baselines.h"
#include "cuda/Problems.h"
#include "suite/Serial.h"

#include <algorithm>
#include <numeric>

namespace vyre::bench {

static rt::Result<Problem> uploadSearch(Gpu &gpu, const rt::Csr &graph) {
  Problem problem{graph.nodeCount(), graph.arcCount()};
  size_t nodes = problem.nodes;
  std::vector<uint32_t> isolated(problem.words(), ~0u);
  for (uint32_t node = 0; node < nodes; ++node)
    if (!graph.targetsOf(node).empty()) {
      isolated[node / 32] &= ~(1u << node % 32);
      ++problem.nodesWithArcs;
    }
  VYRE_TRY(gpu.upload(problem.offsets, graph.offsets));
  VYRE_TRY(gpu.upload(problem.targets, graph.targets));
  VYRE_TRY(gpu.upload(problem.isolated, isolated));
  VYRE_TRY(gpu.allocate(problem.depths, nodes + 3));
  VYRE_TRY(gpu.allocate(problem.parents, nodes + 3));
  VYRE_TRY(gpu.allocate(problem.visited, 2 * isolated.size()));
  VYRE_TRY(gpu.allocate(problem.queues, 2 * nodes));
  VYRE_TRY(gpu.allocate(problem.chunks, 2 * problem.maxChunks()));
  VYRE_TRY(gpu.allocate(problem.tallies, 3));
  return problem;
}

/// `kernels` are in the order of `Phase`.
static rt::Status runSteps(const Gpu &gpu, Problem problem,
                           std::span<const Gpu::Kernel> kernels,
                           uint32_t nodesPerBlock, uint32_t grid) {
  for (Plan plan; plan.phase != Phase::Done;) {
    Gpu::Kernel kernel = kernels[size_t(plan.phase)];
    uint32_t blocks = grid ? grid : kernel.residentBlocks;
    // A small level gets only the blocks that have work.
    if (plan.phase == Phase::Push)
      blocks = std::min(blocks,
                        std::max(plan.queued / nodesPerBlock + 1, plan.chunks));
    VYRE_TRY(gpu.launch(kernel, blocks, &problem, &plan));
    Tally found;
    VYRE_TRY(gpu.download(&found, problem.tallies + plan.tally, sizeof found));
    plan.advance(problem, found);
  }
  return {};
}

rt::Result<Baselines> loadBfs(const std::shared_ptr<Gpu> &gpu,
                              const Workload &workload) {
  VYRE_LET(problem, uploadSearch(*gpu, workload.graph));
  auto problemOf = [=, &workload](size_t round) {
    Problem search = problem;
    search.source = workload.answers[round].source;
    return search;
  };
  auto check = [=, &workload](size_t round) -> rt::Status {
    VYRE_LET(depths, gpu->take(problem.depths, problem.nodes));
    VYRE_TRY(workload.checkDepths(round, depths));
    VYRE_LET(parents, gpu->take(problem.parents, problem.nodes));
    return workload.checkParents(round, parents);
  };

  VYRE_LET(cooperative, gpu->find("cooperative"));
  auto runAll = [=](size_t round, uint32_t grid) {
    Problem search = problemOf(round);
    Plan plan;
    return gpu->cooperate(cooperative, grid, &search, &plan);
  };
  Baselines baselines{{"CUDA, cooperative", runAll, check}};
  auto addSteps = [&](const char *name, uint32_t nodesPerBlock,
                      std::initializer_list<const char *> steps) -> rt::Status {
    std::vector<Gpu::Kernel> kernels;
    for (const char *step : steps) {
      VYRE_LET(kernel, gpu->find(step));
      kernels.push_back(kernel);
    }
    auto run = [=](size_t round, uint32_t grid) {
      return runSteps(*gpu, problemOf(round), kernels, nodesPerBlock, grid);
    };
    // The host does their planning, which no count shows.
    baselines.push_back({name, run, check, /*setsTarget=*/false});
    return {};
  };
  VYRE_TRY(addSteps("CUDA, launch per level", gpu->blockSize / 32 * leastTile,
                    {"startStep", "pushStep", "pullStep", "gatherStep"}));
  VYRE_TRY(addSteps("CUDA, row per thread", gpu->blockSize,
                    {"startRows", "pushRows"}));
  return baselines;
}

rt::Result<Baselines> loadPageRank(const std::shared_ptr<Gpu> &gpu,
                                   const rt::Csr &graph, unsigned rounds,
                                   const std::vector<double> &expected) {
  auto degreeOf = [&](uint32_t node) { return graph.targetsOf(node).size(); };
  std::vector<uint32_t> giants;
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    if (degreeOf(node) >= giantRow)
      giants.push_back(node);
  std::ranges::sort(giants, std::greater(), degreeOf);
  RankProblem problem{graph.nodeCount(), uint32_t(giants.size()), rounds,
                      damping, /*tolerance=*/0};
  VYRE_TRY(gpu->upload(problem.offsets, graph.offsets));
  VYRE_TRY(gpu->upload(problem.targets, graph.targets));
  VYRE_TRY(gpu->upload(problem.giants, giants));
  VYRE_TRY(gpu->allocate(problem.scores, problem.nodes));
  VYRE_TRY(gpu->allocate(problem.shares, size_t(2) * problem.nodes));
  VYRE_TRY(gpu->allocate(problem.tallies, 3));
  auto check = [=, &expected](size_t) -> rt::Status {
    VYRE_LET(scores, gpu->take(problem.scores, problem.nodes));
    return checkValues(expected, scores, rankTolerance);
  };

  Baselines baselines;
  for (auto [name, entry] : {std::pair("CUDA, adaptive", "rankAdaptively"),
                             {"CUDA, 8 lanes a row", "rankByTeams"},
                             {"CUDA, row per thread", "rankByThreads"}}) {
    VYRE_LET(kernel, gpu->find(entry));
    auto run = [=](size_t, uint32_t grid) mutable -> rt::Status {
      VYRE_TRY(gpu->zero(problem.tallies, sizeof(RankTally)));
      return gpu->cooperate(kernel, grid, &problem);
    };
    baselines.push_back({name, run, check});
  }
  return baselines;
}

rt::Result<Baselines> loadPaths(const std::shared_ptr<Gpu> &gpu,
                                const rt::Csr &weighted,
                                const Workload &workload,
                                const std::vector<uint32_t> &deltas) {
  PathProblem problem{weighted.nodeCount(), weighted.arcCount()};
  VYRE_TRY(gpu->upload(problem.offsets, weighted.offsets));
  VYRE_TRY(gpu->upload(problem.targets, weighted.targets));
  VYRE_TRY(gpu->upload(problem.weights,
                       std::get<std::vector<uint32_t>>(weighted.weights)));
  VYRE_TRY(gpu->allocate(problem.distances, problem.nodes));
  VYRE_TRY(gpu->allocate(problem.near, size_t(2) * problem.arcs));
  VYRE_TRY(gpu->allocate(problem.far, size_t(2) * problem.nodes));
  VYRE_TRY(gpu->allocate(problem.chunks, 2 * problem.maxChunks()));
  VYRE_TRY(gpu->allocate(problem.tallies, 3));
  auto check = [=, &weighted, &workload](size_t round) -> rt::Status {
    VYRE_LET(distances, gpu->take(problem.distances, problem.nodes));
    return checkDistances(weighted, workload.answers[round].source,
                          widen(distances));
  };

  VYRE_LET(kernel, gpu->find("nearFar"));
  Baselines baselines;
  for (uint32_t delta : deltas) {
    problem.delta = delta;
    auto run = [=, &workload](size_t round, uint32_t grid) mutable {
      problem.source = workload.answers[round].source;
      return gpu->cooperate(kernel, grid, &problem);
    };
    baselines.push_back(
        {"CUDA, near-far, delta " + std::to_string(delta), run, check});
  }
  return baselines;
}

rt::Result<Baselines> loadSort(const std::shared_ptr<Gpu> &gpu,
                               const std::vector<uint32_t> &keys) {
  auto size = uint32_t(keys.size());
  std::vector<uint32_t> values(size);
  std::iota(values.begin(), values.end(), 0);
  size_t tiles =
      (size - 1) / gpu->blockSize / keysPerThread(gpu->blockSize) + 1;
  // The counts of all passes, a line for each one's ticket, and the progress.
  size_t words = (2 + tiles) * sortPasses * digits;
  uint32_t *state = nullptr, *buffers[4];
  VYRE_TRY(gpu->allocate(state, words));
  for (uint32_t *&buffer : buffers)
    VYRE_TRY(gpu->allocate(buffer, size));
  const uint32_t *fromKeys = nullptr, *fromValues = nullptr;
  VYRE_TRY(gpu->upload(fromKeys, keys));
  VYRE_TRY(gpu->upload(fromValues, values));
  std::vector<SortPass> passes;
  for (uint32_t i = 0; i < sortPasses; ++i) {
    passes.push_back({size, i * digitBits, fromKeys, fromValues, buffers[i % 2],
                      buffers[2 + i % 2], state + i * digits,
                      state + (sortPasses + i) * digits,
                      state + (2 * sortPasses + i * tiles) * digits});
    fromKeys = passes.back().sortedKeys;
    fromValues = passes.back().sortedValues;
  }

  VYRE_LET(count, gpu->find("countDigits"));
  VYRE_LET(place, gpu->find("placeDigits"));
  VYRE_LET(sweep, gpu->find("sweepDigit"));
  auto run = [=](size_t, uint32_t grid) mutable -> rt::Status {
    VYRE_TRY(gpu->zero(state, words * sizeof *state));
    VYRE_TRY(gpu->launch(count, grid, passes.data()));
    VYRE_TRY(gpu->launch(place, sortPasses, passes.data()));
    for (SortPass &pass : passes)
      VYRE_TRY(gpu->launch(sweep, tiles, &pass));
    return gpu->wait();
  };
  auto check = [gpu, last = passes.back(), &keys](size_t) -> rt::Status {
    VYRE_LET(sortedKeys, gpu->take(last.sortedKeys, last.size));
    VYRE_LET(positions, gpu->take(last.sortedValues, last.size));
    return checkSorted(keys, sortedKeys, positions);
  };
  return Baselines{{"CUDA, one sweep a digit", run, check}};
}

} // namespace vyre::bench
