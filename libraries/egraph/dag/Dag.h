//===- Dag.h - Choices that count a shared node once ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_DAG_DAG_H
#define VYRE_LIBRARIES_EGRAPH_DAG_DAG_H

#include "Vyre/Runtime/EGraph/Extraction.h"
#include "libraries/egraph/host/ClassSet.h"

namespace vyre::rt::detail {

/// A snapshot's rows that may be chosen, with classes by their numbers.
class Dag {
public:
  using Ids = std::span<const uint32_t>;

  /// A row for each class, or `noId`, without a cycle.
  struct Choices {
    std::vector<uint32_t> rows;
    /// Above those of its children.
    std::vector<double> ranks;
  };

  /// Each root names a class.
  Dag(const egraph::Snapshot &snapshot, const ClassSet &ids, Ids rootIds);

  uint32_t classCount() const { return ids.bound(); }
  uint32_t classOf(uint32_t row) const {
    return ids.numberOf(snapshot.classes[row]);
  }
  double costOf(uint32_t row) const { return snapshot.costOf(row); }
  Ids rowsOf(uint32_t id) const { return members.of(id); }
  /// Distinct, and ascending.
  Ids childrenOf(uint32_t row) const { return children.of(row); }

  /// Gives each class the row that is cheapest if a child costs its own price
  /// times its `shares`. A class of one of `wishes` takes that row unless they
  /// form a cycle.
  Choices chooseByPrice(std::span<const double> shares, Ids wishes = {}) const;
  /// The rows that the roots need.
  std::vector<uint32_t> usedRows(const Choices &choices) const;
  double totalOf(const Choices &choices) const;
  /// Changes one choice at a time while that gains.
  Choices improve(Choices choices) const;
  /// For a class, one over the number of classes that may use it.
  std::vector<double> fairShares() const;
  egraph::Extraction toExtraction(const Choices &choices) const;

  std::vector<uint32_t> roots;

private:
  class Search;

  /// Lists, end to end.
  struct Lists {
    Ids of(uint32_t i) const {
      return {items.data() + offsets[i], offsets[i + 1] - offsets[i]};
    }
    /// For each item below `bound`, the lists that have it.
    Lists transposed(uint32_t bound) const;

    std::vector<uint32_t> offsets{0}, items;
  };

  const egraph::Snapshot &snapshot;
  const ClassSet &ids;
  /// By row, and by class.
  Lists children, members, users;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_DAG_DAG_H
