//===- PartitionedAnalytics.cpp - Components and PageRank -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/PartitionedGraph.h"

#include "io/Dealing.h"
#include "libraries/graph/host/JoinSets.h"
#include "libraries/graph/host/Kernels.h"
#include "libraries/graph/host/Ranking.h"

#include <bit>

namespace vyre::rt {
using namespace detail;
using abi::ComponentsStep;

/// The pairs of nodes that a launch has united, and that other ranks must hear
/// of. `known` has the `roots` of the launch before, if any, and gets these.
static Result<PagedArray<uint64_t>> findNewPairs(const Exchange &links,
                                                 const Words &roots,
                                                 const SharedSets &sets,
                                                 PagedArray<uint32_t> &known) {
  const Partition &partition = links.partition();
  uint32_t firstGhost = partition.ghostStarts[0];
  PagedArray<uint32_t> here(roots.size()), there(partition.ghosts.size());
  VYRE_TRY(roots.download(here));
  VYRE_TRY(links.toGhosts(roots));
  VYRE_TRY(roots.download(there, firstGhost));

  PagedArray<uint64_t> pairs;
  auto add = [&](uint32_t root, uint64_t node) {
    uint64_t pair[] = {partition.firstNode() + root, node};
    if (pairs.empty() || !std::equal(pair, pair + 2, pairs.end() - 2))
      pairs.append(pair, 2);
  };
  // A set that holds a ghost is one with the set of that node on its owner.
  for (unsigned owner = 0; owner < links.ranks().count(); ++owner)
    for (uint32_t slot = partition.ghostStarts[owner];
         slot < partition.ghostStarts[owner + 1]; ++slot)
      if (here[slot] < firstGhost && (known.empty() || known[slot] == slot))
        add(here[slot], partition.starts[owner] + there[slot - firstGhost]);
  // Other ranks may know a set by a root that it has lost.
  for (uint32_t slot : sets.paired())
    if (here[slot] != slot)
      add(here[slot], partition.firstNode() + slot);
  known = std::move(here);
  return pairs;
}

/// The own slots whose sets have a lower node, and the least of those.
static Result<std::pair<Words, Buffer<uint64_t>>>
uploadJoined(const Device &device, const SharedSets &sets) {
  std::vector<uint64_t> least(sets.joined().size());
  std::ranges::transform(sets.joined(), least.begin(),
                         [&](uint32_t slot) { return sets.parentOf(slot); });
  VYRE_LET(slots, device.upload(sets.joined()));
  VYRE_LET(labels, device.upload(least));
  return std::pair(slots, labels);
}

/// The most frequent label among some nodes of each rank.
static Result<uint64_t> guessLargest(const Exchange &links,
                                     const Buffer<uint64_t> &labels) {
  std::vector<uint64_t> own(std::min<size_t>(labels.size(), 32));
  CommandQueue queue(links.primitives().device());
  for (size_t i = 0; i < own.size(); ++i)
    queue.download(labels, {&own[i], 1}, i * (labels.size() / own.size()));
  VYRE_TRY(queue.wait());
  VYRE_LET(votes, join(links.ranks(), std::move(own)));
  std::map<uint64_t, size_t> counts = {{noNode, 0}};
  for (uint64_t vote : votes)
    ++counts[vote];
  return std::ranges::max_element(counts, {},
                                  [](auto entry) { return entry.second; })
      ->first;
}

// Afforest, as on one device, with the ranks' sets joined after each half.
Result<Buffer<uint64_t>> PartitionedGraph::components() const {
  return links.ranks().together([&]() -> Result<Buffer<uint64_t>> {
    const Device &device = links.primitives().device();
    VYRE_LET(parents, device.allocate<uint32_t>(partition().slotCount()));
    VYRE_LET(roots, device.allocate<uint32_t>(partition().slotCount()));
    VYRE_LET(labels, device.allocate<uint64_t>(partition().ownCount()));
    std::pair<Words, Buffer<uint64_t>> joined;
    auto launch = [&](ComponentsStep step, uint64_t largest = noNode) {
      CommandQueue queue(device);
      start(queue, "partition_components",
            {{"step", uint32_t(step)},
             {"symmetric", uint32_t(isSymmetric)},
             {"first_node", partition().firstNode()},
             {"largest", largest},
             {"parents", parents},
             {"roots", roots},
             {"labels", labels},
             {"joined_roots", joined.first},
             {"joined_labels", joined.second}});
      return queue.wait();
    };
    Traffic sent = links.ranks().traffic();
    SharedSets sets(links.ranks(), partition().starts);
    PagedArray<uint32_t> known;
    auto unite = [&](ComponentsStep step, uint64_t largest) -> Status {
      VYRE_TRY(launch(step, largest));
      VYRE_LET(pairs, findNewPairs(links, roots, sets, known));
      endRound("unite", sent);
      VYRE_TRY(sets.join(std::move(pairs), [&] { endRound("join", sent); }));
      VYRE_LET(found, uploadJoined(device, sets));
      joined = found;
      return launch(ComponentsStep::Label);
    };
    VYRE_TRY(unite(ComponentsStep::UniteFirst, noNode));
    VYRE_LET(largest, guessLargest(links, labels));
    VYRE_TRY(unite(ComponentsStep::UniteOthers, largest));
    return labels;
  });
}

/// Adds in the order of the ranks, so that all get the same bits.
static Status addUp(const Ranks &ranks, std::array<double, 2> &sums) {
  VYRE_LET(notices, ranks.announce({}, {std::bit_cast<uint64_t>(sums[0]),
                                        std::bit_cast<uint64_t>(sums[1])}));
  sums = {};
  for (const Ranks::Notice &notice : notices)
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] += std::bit_cast<double>(notice.tally[i]);
  return {};
}

Result<PageRanks>
PartitionedGraph::pageRank(const PageRankOptions &options) const {
  return links.ranks().together([&]() -> Result<PageRanks> {
    VYRE_TRY(checkRanking(options));
    const Device &device = links.primitives().device();
    VYRE_LET(scores, device.allocate<double>(partition().ownCount()));
    double extra = options.extraNodes, all = nodeCount() + extra;
    if (all == 0)
      return PageRanks{scores, 0, true};
    bool isFine = needsFineShares(options);
    ScalarType type = isFine ? ScalarType::F64 : ScalarType::F32;
    VYRE_LET(shares, device.allocate(type, partition().slotCount()));
    VYRE_LET(next, device.allocate(type, partition().slotCount()));
    VYRE_LET(ownSums, device.allocate<double>(2));

    // The scores of the nodes without arcs, and what the round has changed.
    std::array<double, 2> sums;
    PageRanks ranks{scores, 0, false, 1 / all};
    auto launch = [&](double base) -> Status {
      CommandQueue queue(device);
      start(queue, isFine ? "partition_pagerank.f64" : "partition_pagerank.f32",
            {{"round", ranks.iterations},
             {"base", base},
             {"damping", options.damping},
             {"shares", shares},
             {"next_shares", next},
             {"scores", scores},
             {"sums", ownSums}});
      queue.download(ownSums, sums);
      VYRE_TRY(queue.wait());
      std::swap(shares, next);
      return addUp(links.ranks(), sums);
    };
    VYRE_TRY(launch(ranks.extraScore));
    Traffic sent = links.ranks().traffic();
    while (ranks.iterations < options.maxIterations && !ranks.converged) {
      double base = (1 - options.damping +
                     options.damping * (sums[0] + extra * ranks.extraScore)) /
                    all;
      ++ranks.iterations;
      VYRE_TRY(links.toGhosts(shares));
      VYRE_TRY(launch(base));
      ranks.converged = sums[1] + extra * std::abs(base - ranks.extraScore) <
                        options.tolerance;
      ranks.extraScore = base;
      endRound("rank", sent);
    }
    return ranks;
  });
}

} // namespace vyre::rt
