//===- PartitionedSearch.cpp - A search among ranks -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A level is one of three rounds. A small frontier pushes, and sends the ghosts
// that it finds. A larger one marks its targets, and sends a bitset of ghosts.
// For the largest, each rank learns which ghosts are visited, and pulls.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Graph/PartitionedGraph.h"

#include "io/Dealing.h"
#include "libraries/graph/host/Kernels.h"

namespace vyre::rt {
using namespace detail;
using abi::BfsStep;

/// A rank may have arcs, and so kinds, in one direction only.
static std::string_view searchVariant(const DeviceCsr &forward,
                                      const DeviceCsr &reverse) {
  return forward.kinds.empty() && reverse.kinds.empty() ? "partition_bfs"
                                                        : "partition_bfs.kinds";
}

class PartitionedSearch {
public:
  PartitionedSearch(const PartitionedGraph &graph, PartitionedBfs &result,
                    const SearchLimits &limits)
      : graph(graph), links(graph.links), result(result), limits(limits),
        found{result.found, count(FoundLength)}, sent(links.ranks().traffic()) {
  }

  Status run(std::span<const uint64_t> sources);

  /// The words of `PartitionedBfs::counts`.
  enum Count { FrontierLength, Work, FoundLength, Counts };

private:
  /// On all ranks together.
  struct Level {
    uint64_t size = 0, work = 0;
  };

  Words count(Count which) const { return *result.counts.slice(which, 1); }
  Result<Level> launch(uint32_t steps);
  /// Launches, and adds up the counts of all ranks.
  Result<Level> settle(uint32_t steps);
  Result<Level> start(std::span<const uint64_t> sources);
  Result<Level> push(const Level &level);
  /// Pulls for as long as that pays, and gives the last level.
  Result<Level> pull(Level level);
  void record(std::string_view round, const Level &level);
  bool goesOn(const Level &level) const {
    return level.size != 0 && depth < limits.maxSteps;
  }

  const PartitionedGraph &graph;
  const Exchange &links;
  PartitionedBfs &result;
  const SearchLimits &limits;
  DeviceQueue found;
  Traffic sent;
  uint32_t depth = 0;
};

auto PartitionedSearch::launch(uint32_t steps) -> Result<Level> {
  uint32_t counts[Counts];
  CommandQueue queue(links.primitives().device());
  graph.start(queue, searchVariant(graph.forwardRows, graph.reverseRows),
              {{"steps", steps},
               {"depth", depth},
               {"kinds", graph.forwardRows.kinds},
               {"reverse_kinds", graph.reverseRows.kinds},
               {"allow_mask", limits.allowMask},
               {"reverse_nonempty", graph.entered},
               {"reverse_likely", graph.likely},
               {"depths", result.ownDepths},
               {"sent_parents", result.sentParents},
               {"first_node", graph.partition().firstNode()},
               {"parents", result.parents},
               {"visited", result.visited},
               {"fresh", result.fresh},
               {"frontier", result.frontier},
               {"frontier_len", count(FrontierLength)},
               {"found", found.slots},
               {"found_len", found.length},
               {"work", count(Work)}});
  queue.download(result.counts, counts);
  VYRE_TRY(queue.wait());
  return Level{counts[FrontierLength], counts[Work]};
}

auto PartitionedSearch::settle(uint32_t steps) -> Result<Level> {
  VYRE_LET(own, launch(steps));
  VYRE_LET(sums, links.ranks().sum({own.size, own.work}));
  return Level{sums[0], sums[1]};
}

void PartitionedSearch::record(std::string_view round, const Level &level) {
  result.reached += level.size;
  result.depthSum += level.size * depth;
  if (level.size)
    result.maxDepth = depth;
  graph.endRound(round, sent);
}

auto PartitionedSearch::start(std::span<const uint64_t> sources)
    -> Result<Level> {
  std::vector<uint32_t> slots;
  for (uint64_t source : sources) {
    VYRE_TRY(graph.checkNode(source, "a source"));
    if (std::optional<uint32_t> slot = graph.partition().slotOf(source))
      slots.push_back(*slot);
  }
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  VYRE_TRY(found.slots.upload(slots));
  VYRE_TRY(found.length.set(0, slots.size()));
  result.reached = result.maxDepth = result.depthSum = 0;
  VYRE_LET(level, settle(BfsStep::Start | BfsStep::Settle));
  record("start", level);
  return level;
}

auto PartitionedSearch::push(const Level &level) -> Result<Level> {
  // As on one device, a sweep over all nodes must be worth it.
  bool isDense = level.work > std::max<uint64_t>(graph.nodeCount() / 16, 4096);
  ++depth;
  VYRE_TRY(launch(isDense ? BfsStep::Mark : BfsStep::Push));
  VYRE_TRY(isDense ? links.bitsToOwners(result.fresh, result.sentParents)
                   : links.membersToOwners(result.visited, found,
                                           result.sentParents));
  VYRE_LET(next,
           settle(isDense ? BfsStep::Sweep | BfsStep::List : BfsStep::Settle));
  record(isDense ? "sweep" : "push", next);
  return next;
}

auto PartitionedSearch::pull(Level level) -> Result<Level> {
  for (bool isLarge = true; isLarge;) {
    ++depth;
    VYRE_TRY(links.bitsToGhosts(result.visited));
    VYRE_LET(next, settle(BfsStep::Pull));
    uint64_t left = next.work - next.size;
    isLarge =
        goesOn(next) && (next.size > level.size ||
                         next.size > (left + graph.nodeCount() / 32) / 16);
    level = next;
    if (!isLarge && goesOn(next)) {
      VYRE_LET(listed, settle(BfsStep::List));
      level = listed;
    }
    record("pull", level);
  }
  return level;
}

Status PartitionedSearch::run(std::span<const uint64_t> sources) {
  VYRE_LET(level, start(sources));
  for (uint64_t unexplored = graph.arcCount(); goesOn(level);) {
    unexplored -= std::min(unexplored, level.work);
    bool pulls = level.work > std::max(unexplored, graph.nodeCount()) / 16;
    VYRE_LET(next, pulls ? pull(level) : push(level));
    level = next;
  }
  return {};
}

Status PartitionedGraph::checkNode(uint64_t node, std::string_view role) const {
  if (node < nodeCount())
    return {};
  return fail(invalid, "expected a node below ", nodeCount(), " as ", role,
              ", found ", node);
}

Result<PartitionedBfs> PartitionedGraph::prepareBfs(bool withParents) const {
  return links.ranks().together([&]() -> Result<PartitionedBfs> {
    PartitionedBfs result;
    uint32_t own = partition().ownCount(), slots = partition().slotCount();
    VYRE_LET(sent, links.primitives().device().zeros<uint64_t>(
                       withParents ? slots : 0));
    result.sentParents = sent;
    for (auto [buffer, size] :
         {std::pair(&result.ownDepths, own),
          std::pair(&result.parents, withParents ? own : 0),
          std::pair(&result.visited, slots / 32),
          std::pair(&result.fresh, slots / 32),
          std::pair(&result.frontier, std::max(own, 1U)),
          std::pair(&result.found, slots),
          std::pair(&result.counts, uint32_t(PartitionedSearch::Counts))}) {
      VYRE_LET(allocated, links.primitives().device().allocate<uint32_t>(size));
      *buffer = allocated;
    }
    for (std::string_view variant : std::initializer_list<std::string_view>{
             searchVariant(forwardRows, reverseRows), "exchange_pack.members",
             "exchange_merge.members", "exchange_merge.bits",
             "exchange_gather.bits"})
      VYRE_TRY(graphKernels.load(links.primitives(), variant));
    return result;
  });
}

Status PartitionedGraph::checkResult(const PartitionedBfs &result,
                                     bool needsParents) const {
  if (result.ownDepths.size() != partition().ownCount() ||
      result.found.size() != partition().slotCount())
    return fail(invalid, "the result was prepared for another graph; prepare "
                         "one with this graph");
  if (needsParents && result.sentParents.empty())
    return fail(invalid, "the result has no parents; ask prepareBfs for them");
  if (needsParents && !result.isFinished)
    return fail(invalid, "the result holds no finished search");
  return {};
}

Status PartitionedGraph::bfs(std::span<const uint64_t> sources,
                             PartitionedBfs &result,
                             const SearchLimits &limits) const {
  Status status = links.ranks().together([&]() -> Status {
    VYRE_TRY(checkResult(result, /*needsParents=*/false));
    return PartitionedSearch(*this, result, limits).run(sources);
  });
  result.isFinished = status.has_value();
  return status;
}

Result<std::vector<uint64_t>>
PartitionedGraph::parents(const PartitionedBfs &result) const {
  return links.ranks().together([&]() -> Result<std::vector<uint64_t>> {
    VYRE_TRY(checkResult(result, /*needsParents=*/true));
    VYRE_LET(slots, result.parents.download());
    VYRE_LET(depths, result.ownDepths.download());
    std::vector<uint64_t> nodes(slots.size());
    VYRE_TRY(result.sentParents.download(nodes));
    for (size_t i = 0; i < nodes.size(); ++i)
      if (slots[i] != unreached)
        nodes[i] = partition().nodeOf(slots[i]);
      else if (depths[i] == unreached)
        nodes[i] = noNode;
    return nodes;
  });
}

Result<std::vector<uint64_t>>
PartitionedGraph::pathTo(const PartitionedBfs &result, uint64_t node) const {
  using Path = std::vector<uint64_t>;
  return links.ranks().together([&]() -> Result<Path> {
    VYRE_TRY(checkNode(node, "the path's end"));
    VYRE_LET(own, parents(result));
    // The owner of the last node follows the parents as far as it knows them.
    Path path = {node};
    while (path.back() != noNode) {
      Path stretch;
      for (uint64_t at = path.back(); partition().slotOf(at);) {
        uint64_t parent = own[*partition().slotOf(at)];
        stretch.push_back(at = parent == at ? noNode : parent);
      }
      VYRE_LET(more, join(links.ranks(), std::move(stretch)));
      path.insert(path.end(), more.begin(), more.end());
    }
    path.pop_back();
    std::optional<uint32_t> slot = partition().slotOf(node);
    VYRE_LET(missed, links.ranks().sum({slot && own[*slot] == noNode}));
    return missed[0] ? Path() : Path(path.rbegin(), path.rend());
  });
}

} // namespace vyre::rt
