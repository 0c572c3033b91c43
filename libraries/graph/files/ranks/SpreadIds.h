//===- SpreadIds.h - The ids of a graph, among ranks ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_RANKS_SPREADIDS_H
#define VYRE_LIBRARIES_GRAPH_FILES_RANKS_SPREADIDS_H

#include "io/Dealing.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt::detail {

/// Maps nodes to ids and back. Functions that can fail are collective.
class SpreadIds {
public:
  /// `own` has the ids of this rank's range of nodes.
  SpreadIds(Ranks ranks, Starts starts, SharedIds own)
      : ranks(std::move(ranks)), starts(std::move(starts)), own(std::move(own)),
        count(this->starts.back()) {}
  /// The ids 1 to `nodes`, which take no memory.
  SpreadIds(Ranks ranks, uint64_t nodes)
      : SpreadIds(std::move(ranks), {0, nodes}, nullptr) {}

  uint64_t size() const { return count; }
  /// Those that were not appended.
  uint64_t listed() const { return starts.back(); }
  bool areIntegers() const { return !own || own->areIntegers(); }

  /// Each rank asks for the nodes that it wants.
  Result<std::vector<std::string>> idsOf(std::span<const uint64_t> nodes) const;

  // For these, all ranks pass the same ids. `spell` gives the form in which an
  // id is appended.
  using Spell = std::function<std::string(std::string_view)>;
  using Found = std::vector<std::optional<uint64_t>>;
  Result<Found> find(std::span<const std::string> ids,
                     const Spell &spell) const;
  /// Makes the next nodes of those that are none yet.
  Status append(std::span<const std::string> ids, const Spell &spell);

private:
  Ranks ranks;
  Starts starts;
  SharedIds own;
  uint64_t count;
  /// The first node of each call of `append`. The ranks keep these in turn.
  Starts runs;
  IdTable<std::string_view> appended;
  std::vector<uint64_t> appendedNodes;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_RANKS_SPREADIDS_H
