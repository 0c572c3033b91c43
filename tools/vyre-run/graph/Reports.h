//===- Reports.h - What jobs on graphs print --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One process and many ranks print the same.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_RUN_GRAPH_REPORTS_H
#define VYRE_TOOLS_RUN_GRAPH_REPORTS_H

#include "../Session.h"
#include "Vyre/Runtime/Graph/Analytics.h"

namespace vyre::run {

void reportSize(Session &session, uint64_t nodes, uint64_t arcs);

struct SearchAnswer {
  std::string source;
  uint64_t reached, maxDepth, depthSum;
  /// Empty if there is none.
  std::vector<std::string> path;
};
/// `target` is the id that the paths lead to, if they were asked for.
void reportSearches(Session &session, const std::vector<SearchAnswer> &answers,
                    const std::optional<std::string> &target);

inline constexpr std::string_view searchHeader =
    "source\tnode\tdepth\tparent\n";
std::string searchRow(const std::string &source, const std::string &node,
                      uint32_t depth, const std::string &parent);

void reportComponents(Session &session, uint64_t count, uint64_t largest);

void reportIterations(Session &session, const rt::PageRankOptions &options,
                      const rt::PageRanks &ranks);

constexpr uint32_t topSize = 10;
struct Scored {
  uint64_t node;
  double score;
};
/// Leaves the best, in order. For equal scores, those are the first nodes.
void keepTop(std::vector<Scored> &nodes);
/// The best of the nodes from `first` on, which have these `scores`.
std::vector<Scored> findTop(std::span<const double> scores, uint64_t first);
void reportTop(Session &session, std::span<const Scored> top,
               std::span<const std::string> ids);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_GRAPH_REPORTS_H
