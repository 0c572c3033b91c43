//===- Partitioning.cpp - Deals a graph's arcs to their owners ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/PartitionedGraph.h"

#include "io/Dealing.h"
#include "io/IdTable.h"
#include "libraries/graph/host/Kernels.h"

namespace vyre::rt {
using namespace detail;

EdgeShare EdgeShare::of(uint64_t nodeCount,
                        std::span<const std::pair<uint64_t, uint64_t>> edges) {
  EdgeShare share{nodeCount};
  IdTable<uint64_t> table;
  share.edges.resize(edges.size());
  table.insertAll(
      2 * edges.size(),
      [&](size_t i) {
        return i % 2 ? edges[i / 2].second : edges[i / 2].first;
      },
      [&](size_t i, uint32_t place) {
        Edge &edge = share.edges[i / 2];
        (i % 2 ? edge.target : edge.source) = place;
      });
  share.nodes.assign(table.keys().begin(), table.keys().end());
  return share;
}

namespace {

/// Turns the ranks' shares into the rows of their own nodes.
class Partitioner {
public:
  Partitioner(const Ranks &ranks, EdgeShare share)
      : ranks(ranks), share(std::move(share)),
        ways(this->share.undirected ? 1 : 2) {
    partition.rank = ranks.rank();
  }

  Status run();

  Partition partition;
  /// The arcs that leave the own nodes and, unless they are the same, those
  /// that enter them.
  Csr rows[2];

private:
  Status check();
  Status cut();
  Status sizeRows();
  Status fillRows();
  Status numberGhosts();
  tl::unexpected<Error> tooLarge(uint64_t count, const char *what) const {
    return fail(invalid, "rank ", ranks.rank(), " would have ", count, " ",
                what, ", past the limit of ", Csr::maxNodes,
                "; use more ranks");
  }

  const Ranks &ranks;
  EdgeShare share;
  const unsigned ways;
  bool hasKinds = false;
  /// For each of `share.nodes` and each of `rows`, its arcs in `share`.
  std::vector<std::array<uint32_t, 2>> degrees;
  /// Until `numberGhosts`, a ghost's slot is `firstGhost` plus its number here.
  IdTable<uint64_t> ghosts;
  uint32_t firstGhost = 0;
};

} // namespace

Status Partitioner::check() {
  VYRE_LET(notices, ranks.announce({}, {share.nodeCount, share.undirected,
                                        share.kinds.size()}));
  for (const Ranks::Notice &notice : notices) {
    if (notice.tally[0] != share.nodeCount ||
        notice.tally[1] != uint64_t(share.undirected))
      return fail(invalid, "the ranks' shares differ in their number of nodes, "
                           "or in being undirected");
    hasKinds |= notice.tally[2] != 0;
  }
  if (share.nodeCount / ranks.count() > Csr::maxNodes)
    return tooLarge(share.nodeCount / ranks.count(), "nodes");
  if (share.edges.size() > Csr::maxNodes)
    return tooLarge(share.edges.size(), "edges");
  if (hasKinds && share.kinds.size() != share.edges.size())
    return fail(invalid, "expected a kind for each of the ", share.edges.size(),
                " edges of rank ", ranks.rank(), ", found ",
                share.kinds.size());
  for (uint64_t node : share.nodes)
    if (node >= share.nodeCount)
      return fail(invalid, "an edge of rank ", ranks.rank(), " has the node ",
                  node, ", but there are only ", share.nodeCount, " nodes");

  degrees.resize(share.nodes.size());
  for (auto [source, target] : share.edges) {
    if (std::max(source, target) >= degrees.size())
      return fail(invalid, "an edge of rank ", ranks.rank(), " has the place ",
                  std::max(source, target), ", but its share lists only ",
                  degrees.size(), " nodes");
    ++degrees[source][0];
    degrees[target][ways - 1] += ways == 2 || source != target;
  }
  return {};
}

/// Each rank adds up the arcs of an even block of nodes, and cuts that block
/// wherever the sum over all passes another rank's worth.
Status Partitioner::cut() {
  // Ranks must share nodes without arcs too.
  constexpr uint64_t weightOfNode = 2;
  auto fraction = [&](uint64_t whole, unsigned parts) {
    return uint64_t(__uint128_t(whole) * parts / ranks.count());
  };
  Starts blocks;
  for (unsigned rank = 0; rank <= ranks.count(); ++rank)
    blocks.push_back(fraction(share.nodeCount, rank));
  uint64_t first = blocks[ranks.rank()];
  std::vector<uint64_t> weights(blocks[ranks.rank() + 1] - first, weightOfNode);
  struct Weight {
    uint64_t node, arcs;
  };
  VYRE_TRY(scatter<Weight>(
      ranks, degrees.size(),
      [&](size_t i, auto send) {
        send(ownerOf(blocks, share.nodes[i]),
             {share.nodes[i], uint64_t(degrees[i][0]) + degrees[i][1]});
      },
      [&](std::span<const Weight> items) {
        for (auto [node, arcs] : items)
          weights[node - first] += arcs;
      }));

  VYRE_LET(sums, startsOf(ranks, std::reduce(weights.begin(), weights.end())));
  std::vector<uint64_t> cuts;
  uint64_t sum = sums[ranks.rank()];
  unsigned next = 1;
  while (next < ranks.count() && fraction(sums.back(), next) < sum)
    ++next;
  for (size_t i = 0; i < weights.size(); sum += weights[i++])
    for (;
         next < ranks.count() && fraction(sums.back(), next) < sum + weights[i];
         ++next)
      cuts.push_back(first + i +
                     (fraction(sums.back(), next) - sum > weights[i] / 2));
  VYRE_LET(all, join(ranks, std::move(cuts)));
  partition.starts = {0};
  partition.starts.insert(partition.starts.end(), all.begin(), all.end());
  partition.starts.resize(ranks.count() + 1, share.nodeCount);

  uint64_t own = partition.starts[ranks.rank() + 1] - partition.firstNode();
  // A launch then always has a slot.
  uint64_t padded = roundUp(std::max<uint64_t>(own, 1), 32);
  if (padded > Csr::maxNodes)
    return tooLarge(padded, "nodes");
  firstGhost = padded;
  return {};
}

/// Leaves the start of each row where its end belongs, as a cursor.
Status Partitioner::sizeRows() {
  struct Degrees {
    uint32_t slot;
    std::array<uint32_t, 2> arcs;
  };
  uint64_t totals[2] = {};
  for (Csr &each : std::span(rows, ways))
    each.offsets.resize(partition.ownCount() + 1);
  VYRE_TRY(scatter<Degrees>(
      ranks, degrees.size(),
      [&](size_t i, auto send) {
        unsigned owner = partition.ownerOf(share.nodes[i]);
        send(owner,
             {uint32_t(share.nodes[i] - partition.starts[owner]), degrees[i]});
      },
      [&](std::span<const Degrees> items) {
        for (const auto &[slot, arcs] : items)
          for (unsigned way = 0; way < ways; ++way) {
            rows[way].offsets[slot + 1] += arcs[way];
            totals[way] += arcs[way];
          }
      }));
  degrees = decltype(degrees)();
  for (unsigned way = 0; way < ways; ++way) {
    if (totals[way] > Csr::maxNodes)
      return tooLarge(totals[way], "arcs");
    auto ends = std::span(rows[way].offsets).subspan(1);
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    rows[way].targets.resize(totals[way]);
    rows[way].kinds.resize(hasKinds ? totals[way] : 0);
  }
  return {};
}

Status Partitioner::fillRows() {
  struct Arc {
    uint64_t target : 63, way : 1;
    uint32_t row, kinds;
  };
  uint64_t first = partition.firstNode(), own = partition.ownCount();
  auto make = [&](size_t i, auto send) {
    if (size_t coming = i + 16; coming < share.edges.size()) {
      __builtin_prefetch(&share.nodes[share.edges[coming].source]);
      __builtin_prefetch(&share.nodes[share.edges[coming].target]);
    }
    auto add = [&](uint64_t node, uint64_t other, unsigned way) {
      unsigned owner = ownerOf(partition.starts, node);
      send(owner, {other, way, uint32_t(node - partition.starts[owner]),
                   hasKinds ? share.kinds[i] : 0});
    };
    auto [source, target] = share.edges[i];
    add(share.nodes[source], share.nodes[target], 0);
    if (ways == 2 || source != target)
      add(share.nodes[target], share.nodes[source], ways - 1);
  };
  std::vector<uint32_t> remote;
  uint64_t mostSlots = 0;
  auto take = [&](std::span<Arc> arcs) {
    remote.clear();
    for (uint32_t i = 0; i < arcs.size(); ++i)
      if (arcs[i].target - first < own)
        arcs[i].target -= first;
      else
        remote.push_back(i);
    mostSlots =
        std::max(mostSlots, firstGhost + ghosts.keys().size() + remote.size());
    if (mostSlots > Csr::maxNodes)
      return;
    ghosts.insertAll(
        remote.size(),
        [&](size_t i) -> uint64_t { return arcs[remote[i]].target; },
        [&](size_t i, uint32_t number) {
          arcs[remote[i]].target = firstGhost + number;
        });
    // Apart from the stores, so that the cache misses of each loop overlap.
    for (Arc &arc : arcs)
      arc.row = rows[arc.way].offsets[arc.row + 1]++;
    for (const Arc &arc : arcs) {
      rows[arc.way].targets[arc.row] = arc.target;
      if (hasKinds)
        rows[arc.way].kinds[arc.row] = arc.kinds;
    }
  };
  VYRE_TRY(scatter<Arc>(ranks, share.edges.size(), make, take));
  share = {};
  return mostSlots > Csr::maxNodes ? tooLarge(mostSlots, "nodes and ghosts")
                                   : Status();
}

Status Partitioner::numberGhosts() {
  PagedArray<uint64_t> nodes = ghosts.takeKeys();
  uint64_t most = firstGhost + nodes.size() + 32 * uint64_t(ranks.count());
  if (most > Csr::maxNodes)
    return tooLarge(most, "nodes and ghosts");
  std::vector<uint32_t> order(nodes.size()), slots(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return nodes[i]; });

  std::vector<uint32_t> &list = partition.ghosts;
  list.reserve(most - firstGhost);
  auto next = order.begin();
  for (unsigned owner = 0; owner < ranks.count(); ++owner) {
    partition.ghostStarts.push_back(firstGhost + list.size());
    for (; next != order.end() && nodes[*next] < partition.starts[owner + 1];
         ++next) {
      slots[*next] = firstGhost + list.size();
      list.push_back(nodes[*next] - partition.starts[owner]);
    }
    list.resize(roundUp(list.size(), 32), noSlot);
  }
  partition.ghostStarts.push_back(firstGhost + list.size());
  for (Csr &each : std::span(rows, ways))
    for (uint32_t &target : each.targets)
      if (target >= firstGhost)
        target = slots[target - firstGhost];
  return {};
}

Status Partitioner::run() {
  VYRE_TRY(check());
  VYRE_TRY(cut());
  VYRE_TRY(sizeRows());
  VYRE_TRY(fillRows());
  return numberGhosts();
}

/// Gives the ghosts their empty rows, and frees each array once it is copied.
static Status moveRows(const Device &device, Csr &from, uint32_t slots,
                       DeviceCsr &to) {
  from.offsets.resize(size_t(slots) + 1, from.arcCount());
  for (auto [buffer, values] : {std::pair(&to.offsets, &from.offsets),
                                std::pair(&to.targets, &from.targets),
                                std::pair(&to.kinds, &from.kinds)}) {
    VYRE_LET(uploaded, device.upload(std::exchange(*values, {})));
    *buffer = uploaded;
  }
  return {};
}

Result<PartitionedGraph> PartitionedGraph::build(const Primitives &primitives,
                                                 const Ranks &ranks,
                                                 EdgeShare share) {
  return ranks.together([&]() -> Result<PartitionedGraph> {
    bool isSymmetric = share.undirected;
    Partitioner dealt(ranks, std::move(share));
    VYRE_TRY(dealt.run());
    const Device &device = primitives.device();
    uint32_t own = dealt.partition.ownCount();
    DeviceCsr rows[2];
    for (unsigned way = 0; way < (isSymmetric ? 1 : 2); ++way)
      VYRE_TRY(moveRows(device, dealt.rows[way], dealt.partition.slotCount(),
                        rows[way]));

    VYRE_LET(links,
             Exchange::plan(primitives, ranks, std::move(dealt.partition)));
    PartitionedGraph graph(links);
    graph.isSymmetric = isSymmetric;
    graph.forwardRows = rows[0];
    const DeviceCsr &reverse = graph.reverseRows = rows[!isSymmetric];
    VYRE_LET(sums, ranks.sum({rows[0].targets.size()}));
    graph.arcs = sums[0];

    VYRE_LET(entered, device.allocate<uint32_t>(wordsFor(own)));
    graph.entered = entered;
    VYRE_TRY(graphKernels.launch(primitives, "nonempty_rows",
                                 {{"node_count", own},
                                  {"offsets", reverse.offsets},
                                  {"nonempty", entered}}));
    // Short rows lie as close together as their likely parents would.
    size_t choices = size_t(own) * abi::likelyParents;
    if (!reverse.kinds.empty() || reverse.targets.size() <= choices)
      return graph;
    VYRE_LET(likely, device.allocate<uint32_t>(choices));
    graph.likely = likely;
    VYRE_TRY(graphKernels.launch(primitives, "likely_parents",
                                 {{"node_count", own},
                                  {"reverse_offsets", reverse.offsets},
                                  {"reverse_targets", reverse.targets},
                                  {"reverse_likely", likely}}));
    return graph;
  });
}

void PartitionedGraph::endRound(std::string_view name, Traffic &start) const {
  Traffic now = links.ranks().traffic(), before = std::exchange(start, now);
  if (onRound)
    onRound({name,
             {now.bytes - before.bytes, now.messages - before.messages,
              now.notices - before.notices}});
}

void PartitionedGraph::start(CommandQueue &queue, std::string_view variant,
                             std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {{"own_count", partition().ownCount()},
                                     {"node_count", partition().slotCount()},
                                     {"offsets", forwardRows.offsets},
                                     {"targets", forwardRows.targets},
                                     {"reverse_offsets", reverseRows.offsets},
                                     {"reverse_targets", reverseRows.targets}});
  graphKernels.start(queue, links.primitives(), variant, std::move(arguments));
}

} // namespace vyre::rt
