//===- NodeIds.h - The ids of a graph's nodes -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_NODEIDS_H
#define VYRE_LIBRARIES_GRAPH_FILES_NODEIDS_H

#include "io/IdTable.h"
#include "libraries/graph/files/Edges.h"

#include <memory>
#include <string>

namespace vyre::rt::detail {

/// Maps node numbers to the ids in the file, and back.
class NodeIds {
public:
  virtual ~NodeIds() = default;
  virtual uint32_t size() const = 0;
  virtual std::string idOf(uint32_t node) const = 0;
  virtual std::optional<uint32_t> find(std::string_view id) const = 0;
  /// Whether the ids are integers, in rising order.
  virtual bool areIntegers() const { return true; }
};

using SharedIds = std::shared_ptr<const NodeIds>;

/// `count` integers from `first` on.
SharedIds rangeIds(uint32_t first, uint32_t count);

/// Names, in the table's order.
SharedIds nameIds(IdTable<std::string_view> names);

/// Distinct ids that are in order already. Numerals are `Numeral::text`s.
SharedIds sortedIds(PagedArray<uint64_t> values);
SharedIds sortedIds(StringList numerals);

/// The order of `Numeral::text`s: by value, and then by length.
bool precedesNumeral(std::string_view left, std::string_view right);
/// The warning about the first two integers that differ only in leading zeros.
std::optional<std::string> describeTwins(const NodeIds &ids);

// Each of these numbers the ids that occur in numeric order, and rewrites the
// ends of `edges` to those numbers.

/// The ends of `edges` are the ids themselves.
SharedIds numberSmallIntegers(Edges &edges);

/// The ends of `edges` index `values`, which may repeat.
SharedIds numberIntegers(Edges &edges, PagedArray<uint64_t> values,
                         bool areSigned);

/// The ends of `edges` index `numerals`, each a `Numeral::text`, which may
/// repeat. Ids that differ only in leading zeros end up as neighbours.
SharedIds numberNumerals(Edges &edges, const StringList &numerals);

/// Replaces the ends of `edges`, which are ids, with their numbers in a table.
IdTable<uint64_t> tabulateIntegers(Edges &edges);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_NODEIDS_H
