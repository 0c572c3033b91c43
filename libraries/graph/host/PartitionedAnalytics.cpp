//===- PartitionedAnalytics.cpp - Components and PageRank -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/PartitionedGraph.h"

#include "io/Dealing.h"
#include "io/IdTable.h"
#include "libraries/graph/host/JoinSets.h"
#include "libraries/graph/host/Kernels.h"
#include "libraries/graph/host/Ranking.h"

#include <bit>

namespace vyre::rt {
using namespace detail;
using abi::ComponentsStep;

/// A set that holds a ghost is one with the set that holds that node on its
/// owner. Gives the distinct pairs of such sets, each by its root's node.
static Result<std::vector<uint64_t>> findTouchingSets(const Exchange &links,
                                                      const Words &roots) {
  const Partition &partition = links.partition();
  uint32_t firstGhost = partition.ghostStarts[0];
  Words ofGhosts = *roots.slice(firstGhost, partition.ghosts.size());
  VYRE_LET(here, ofGhosts.download());
  VYRE_TRY(links.toGhosts(roots));
  VYRE_LET(there, ofGhosts.download());

  std::vector<uint64_t> pairs, both;
  for (unsigned owner = 0; owner < links.ranks().count(); ++owner) {
    both.clear();
    for (uint32_t i = partition.ghostStarts[owner] - firstGhost;
         i < partition.ghostStarts[owner + 1] - firstGhost; ++i)
      if (uint64_t pair = uint64_t(here[i]) << 32 | there[i];
          here[i] < firstGhost && (both.empty() || both.back() != pair))
        both.push_back(pair);
    if (both.empty())
      continue;
    IdTable<uint64_t> distinct;
    distinct.insertAll(
        both.size(), [&](size_t i) { return both[i]; },
        [](size_t, uint32_t) {});
    for (uint64_t pair : distinct.keys())
      pairs.insert(pairs.end(), {partition.firstNode() + (pair >> 32),
                                 partition.starts[owner] + uint32_t(pair)});
  }
  return pairs;
}

/// The own roots whose sets have a lower node on another rank, and those nodes.
static Result<std::pair<Words, Buffer<uint64_t>>>
joinAcrossRanks(const Exchange &links, const Words &roots) {
  const Partition &partition = links.partition();
  VYRE_LET(pairs, findTouchingSets(links, roots));
  VYRE_LET(changes, joinSets(links.ranks(), std::move(pairs)));
  std::vector<uint32_t> slots;
  std::vector<uint64_t> labels;
  VYRE_TRY(scatter<Relabelling>(
      links.ranks(), changes.size(),
      [&](size_t i, auto send) {
        send(partition.ownerOf(changes[i].label), changes[i]);
      },
      [&](std::span<const Relabelling> own) {
        for (auto [root, least] : own) {
          slots.push_back(root - partition.firstNode());
          labels.push_back(least);
        }
      }));
  VYRE_LET(joinedRoots, links.primitives().device().upload(slots));
  VYRE_LET(joinedLabels, links.primitives().device().upload(labels));
  return std::pair(joinedRoots, joinedLabels);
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
    auto unite = [&](ComponentsStep step, uint64_t largest) -> Status {
      VYRE_TRY(launch(step, largest));
      VYRE_LET(found, joinAcrossRanks(links, roots));
      joined = found;
      endRound("unite", sent);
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
