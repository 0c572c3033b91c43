//===- DeviceGraph.cpp - A graph that stays on a device -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/DeviceGraph.h"

#include "Vyre/Runtime/Graph/Abi.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/graph/host/Kernels.h"

#include <algorithm>
#include <future>

namespace vyre::rt {
using namespace detail;

/// Fewer workgroups arrive at each grid barrier, and a narrowed loop is wider.
constexpr Dim3 searchWorkgroup = {1024};

template <typename T>
static Status assign(T &to, Result<T> from) {
  VYRE_LET(value, std::move(from));
  to = std::move(value);
  return {};
}

template <typename T>
static Status allocate(const Primitives &primitives, Buffer<T> &buffer,
                       size_t size) {
  return assign(buffer, primitives.device().allocate<T>(size));
}

/// For a range that is known to lie in `buffer`.
template <typename T>
static Buffer<T> part(const Buffer<T> &buffer, size_t first, size_t size) {
  return *buffer.slice(first, size);
}

static uint32_t nextBatch(uint32_t left, const BatchOptions &options) {
  return options.batchSize ? std::min(left, options.batchSize) : left;
}

//===----------------------------------------------------------------------===//
// The graph
//===----------------------------------------------------------------------===//

Result<DeviceGraph> DeviceGraph::upload(const Primitives &primitives,
                                        const Csr &graph) {
  return catchOutOfMemory([&]() -> Result<DeviceGraph> {
    // No kernel runs before this has ended.
    std::future<Status> validity = std::async(validate, std::cref(graph));
    const Device &device = primitives.device();
    DeviceGraph uploaded(primitives);
    uploaded.nodes = graph.nodeCount();
    DeviceCsr &rows = uploaded.forwardRows;
    CommandQueue queue(device);
    for (auto [to, from] : {std::pair(&rows.offsets, &graph.offsets),
                            std::pair(&rows.targets, &graph.targets),
                            std::pair(&rows.kinds, &graph.kinds)}) {
      VYRE_TRY(allocate(primitives, *to, from->size()));
      queue.upload(*to, *from);
    }
    uploaded.isSymmetric = graph.symmetric;
    VYRE_TRY(validity.get());
    VYRE_TRY(uploaded.uploadWeights(queue, graph));
    VYRE_TRY(uploaded.buildReverse(queue, graph.symmetric));
    VYRE_TRY(queue.wait());
    return uploaded;
  });
}

Status DeviceGraph::buildReverse(CommandQueue &queue, bool symmetric) {
  const DeviceCsr &from = forwardRows;
  DeviceCsr &to = reverseRows;
  if (symmetric) {
    to = from;
  } else {
    VYRE_TRY(allocate(primitives, to.offsets, from.offsets.size()));
    VYRE_TRY(allocate(primitives, to.targets, from.targets.size()));
    VYRE_TRY(allocate(primitives, to.kinds, from.kinds.size()));
    graphKernels.start(queue, primitives, "transpose",
                       {{"node_count", nodes},
                        {"offsets", from.offsets},
                        {"targets", from.targets},
                        {"kinds", from.kinds},
                        {"reverse_offsets", to.offsets},
                        {"reverse_targets", to.targets},
                        {"reverse_kinds", to.kinds}});
  }
  VYRE_TRY(allocate(primitives, entered, wordsFor(nodes)));
  graphKernels.start(
      queue, primitives, "nonempty_rows",
      {{"node_count", nodes}, {"offsets", to.offsets}, {"nonempty", entered}});

  // Short rows lie as close together as their likely parents would.
  size_t slots = size_t(nodes) * abi::likelyParents;
  if (!to.kinds.empty() || to.targets.size() <= slots)
    return {};
  VYRE_TRY(allocate(primitives, likely, slots));
  graphKernels.start(queue, primitives, "likely_parents",
                     {{"node_count", nodes},
                      {"reverse_offsets", to.offsets},
                      {"reverse_targets", to.targets},
                      {"reverse_likely", likely}});
  return {};
}

DeviceGraph DeviceGraph::with(const Primitives &others) const {
  DeviceGraph graph = *this;
  graph.primitives = others;
  return graph;
}

void DeviceGraph::search(CommandQueue &queue, std::string_view variant,
                         const SearchLimits &limits,
                         std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {{"node_count", nodes},
                                     {"offsets", forwardRows.offsets},
                                     {"targets", forwardRows.targets},
                                     {"kinds", forwardRows.kinds},
                                     {"allow_mask", limits.allowMask},
                                     {"max_steps", limits.maxSteps},
                                     {"reverse_offsets", reverseRows.offsets},
                                     {"reverse_targets", reverseRows.targets},
                                     {"reverse_kinds", reverseRows.kinds},
                                     {"reverse_nonempty", entered},
                                     {"reverse_likely", likely}});
  graphKernels.start(queue, primitives, variant, std::move(arguments),
                     searchWorkgroup);
}

Status DeviceGraph::expandQueue(const DeviceQueue &active, const Words &visited,
                                const DeviceQueue &next, uint32_t allowMask,
                                Schedule schedule) const {
  constexpr std::string_view variants[] = {
      "queue_expand.balanced", "queue_expand.thread", "queue_expand.team"};
  return catchOutOfMemory([&] {
    return graphKernels.launch(primitives, variants[size_t(schedule)],
                               {{"active_queue", active.slots},
                                {"active_len", active.length},
                                {"node_count", nodes},
                                {"offsets", forwardRows.offsets},
                                {"targets", forwardRows.targets},
                                {"kinds", forwardRows.kinds},
                                {"allow_mask", allowMask},
                                {"visited", visited},
                                {"next_queue", next.slots},
                                {"next_len", next.length}});
  });
}

//===----------------------------------------------------------------------===//
// bfs
//===----------------------------------------------------------------------===//

static std::string_view bfsVariant(const DeviceCsr &rows, bool withParents) {
  if (!rows.kinds.empty())
    return "bfs.kinds";
  return withParents ? "bfs.parents" : "bfs";
}

static std::string_view bfsBatchVariant(const DeviceCsr &rows) {
  return rows.kinds.empty() ? "bfs_batch" : "bfs_batch.kinds";
}

static Status requireSameNodes(size_t prepared, uint32_t nodes) {
  if (prepared == nodes)
    return {};
  return fail(invalid, "the result was prepared for ", prepared,
              " nodes, but the graph has ", nodes,
              "; prepare one with this graph");
}

Status DeviceGraph::checkSources(std::span<const uint32_t> sources) const {
  for (uint32_t source : sources)
    if (source >= nodes)
      return fail(invalid, "expected a node below ", nodes,
                  " as a source, found ", source);
  return {};
}

Result<BfsResult> DeviceGraph::prepareBfs(bool withParents) const {
  return catchOutOfMemory([&]() -> Result<BfsResult> {
    BfsResult result;
    VYRE_TRY(allocate(primitives, result.sources, 1));
    VYRE_TRY(allocate(primitives, result.nodeDepths, nodes));
    VYRE_TRY(allocate(primitives, result.nodeParents, withParents ? nodes : 0));
    VYRE_TRY(
        graphKernels.load(primitives, bfsVariant(forwardRows, withParents)));
    return result;
  });
}

Status DeviceGraph::bfs(std::span<const uint32_t> sources, BfsResult &result,
                        const SearchLimits &limits) const {
  return catchOutOfMemory([&]() -> Status {
    VYRE_TRY(requireSameNodes(result.nodeDepths.size(), nodes));
    if (sources.size() > result.sources.size())
      VYRE_TRY(allocate(primitives, result.sources, sources.size()));
    VYRE_TRY(checkSources(sources));
    CommandQueue queue(primitives.device());
    queue.upload(result.sources, sources);
    search(queue, bfsVariant(forwardRows, !result.nodeParents.empty()), limits,
           {{"sources", part(result.sources, 0, sources.size())},
            {"depths", result.nodeDepths},
            {"parents", result.nodeParents}});
    return queue.wait();
  });
}

Result<BfsBatchResult> DeviceGraph::prepareBfsBatch(uint32_t queries,
                                                    bool withDepths) const {
  return catchOutOfMemory([&]() -> Result<BfsBatchResult> {
    BfsBatchResult result;
    result.nodes = nodes;
    for (Words *each : {&result.sources, &result.reached, &result.maxDepth})
      VYRE_TRY(allocate(primitives, *each, queries));
    VYRE_TRY(allocate(primitives, result.depthSum, queries));

    // A launch indexes its depths with 32 bits. It gets whole groups of 64
    // queries where it can.
    uint32_t fit = UINT32_MAX / (withDepths ? std::max(nodes, 1u) : 1);
    result.queriesPerBlock = fit < 64 ? fit : fit - fit % 64;
    for (uint32_t left = withDepths ? queries : 0; left != 0;) {
      uint32_t rows = std::min(left, result.queriesPerBlock);
      VYRE_TRY(allocate(primitives, result.depthBlocks.emplace_back(),
                        size_t(rows) * nodes));
      left -= rows;
    }
    VYRE_TRY(graphKernels.load(primitives, bfsBatchVariant(forwardRows)));
    return result;
  });
}

Status DeviceGraph::bfsBatch(std::span<const uint32_t> sources,
                             BfsBatchResult &result, const SearchLimits &limits,
                             const BatchOptions &options) const {
  return catchOutOfMemory([&]() -> Status {
    VYRE_TRY(requireSameNodes(result.nodes, nodes));
    if (sources.size() > result.sources.size())
      return fail(invalid, "the result was prepared for ",
                  result.sources.size(), " queries, but there are ",
                  sources.size(), " sources; prepare a larger one");
    VYRE_TRY(checkSources(sources));
    CommandQueue queue(primitives.device());
    queue.upload(result.sources, sources);
    result.queries = 0;
    for (uint32_t first = 0; first < sources.size();) {
      uint32_t block = first / result.queriesPerBlock;
      uint32_t row = first % result.queriesPerBlock;
      uint32_t count = std::min(nextBatch(sources.size() - first, options),
                                result.queriesPerBlock - row);
      Words depths;
      if (!result.depthBlocks.empty())
        depths = part(result.depthBlocks[block], size_t(row) * nodes,
                      size_t(count) * nodes);
      search(queue, bfsBatchVariant(forwardRows), limits,
             {{"sources", part(result.sources, first, count)},
              {"reached", part(result.reached, first, count)},
              {"max_depth", part(result.maxDepth, first, count)},
              {"depth_sum", part(result.depthSum, first, count)},
              {"depths", depths},
              {"strategy", uint32_t(options.strategy)}});
      first += count;
    }
    VYRE_TRY(queue.wait());
    result.queries = sources.size();
    return {};
  });
}

//===----------------------------------------------------------------------===//
// reach
//===----------------------------------------------------------------------===//

Result<ReachResult> DeviceGraph::prepareReach(uint32_t queries) const {
  return catchOutOfMemory([&]() -> Result<ReachResult> {
    uint64_t words = uint64_t(queries) * wordsFor(nodes);
    if (words > UINT32_MAX)
      return fail(invalid, queries, " sets of ", wordsFor(nodes),
                  " words each make ", words,
                  ", more than 32 bits can index; use at most ",
                  UINT32_MAX / wordsFor(nodes), " queries at a time");
    ReachResult result;
    VYRE_TRY(allocate(primitives, result.closedSets, words));
    // A graph without nodes leaves them as they are.
    for (Words *each : {&result.changed, &result.converged, &result.steps})
      VYRE_TRY(assign(*each, primitives.device().zeros<uint32_t>(queries)));
    VYRE_TRY(
        graphKernels.load(primitives, queries == 1 ? "reach" : "reach_batch"));
    return result;
  });
}

static Status requireSets(const Words &sets, const char *name, size_t queries,
                          uint32_t nodes) {
  if (sets.size() == queries * wordsFor(nodes))
    return {};
  return fail(invalid, "expected ", queries * wordsFor(nodes), " words in the ",
              name, ", for ", queries, " of ", nodes, " bits, found ",
              sets.size());
}

Status DeviceGraph::reach(const Words &from, ReachResult &result,
                          const SearchLimits &limits) const {
  return catchOutOfMemory([&]() -> Status {
    if (result.steps.size() != 1)
      return fail(invalid, "the result was prepared for ", result.steps.size(),
                  " queries, but reach has one; use reachBatch");
    VYRE_TRY(requireSets(from, "input sets", 1, nodes));
    VYRE_TRY(requireSets(result.closedSets, "result's sets", 1, nodes));
    CommandQueue queue(primitives.device());
    search(queue, "reach", limits,
           {{"frontier_in", from},
            {"frontier_out", result.closedSets},
            {"changed", result.changed},
            {"converged", result.converged},
            {"steps", result.steps}});
    return queue.wait();
  });
}

Status DeviceGraph::reachBatch(const Words &from, ReachResult &result,
                               const SearchLimits &limits,
                               const BatchOptions &options) const {
  return catchOutOfMemory([&]() -> Status {
    uint32_t queries = result.steps.size();
    VYRE_TRY(requireSets(from, "input sets", queries, nodes));
    VYRE_TRY(requireSets(result.closedSets, "result's sets", queries, nodes));
    size_t words = wordsFor(nodes);
    CommandQueue queue(primitives.device());
    for (uint32_t first = 0; first < queries;) {
      uint32_t count = nextBatch(queries - first, options);
      auto setsIn = [&](const Words &all) {
        return part(all, first * words, count * words);
      };
      search(queue, "reach_batch", limits,
             {{"queries", count},
              {"frontier_in", setsIn(from)},
              {"frontier_out", setsIn(result.closedSets)},
              {"changed", part(result.changed, first, count)},
              {"converged", part(result.converged, first, count)},
              {"steps", part(result.steps, first, count)},
              {"strategy", uint32_t(options.strategy)}});
      first += count;
    }
    return queue.wait();
  });
}

} // namespace vyre::rt
