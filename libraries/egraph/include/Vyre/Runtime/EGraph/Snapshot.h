//===- Snapshot.h - An e-graph as columns -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_SNAPSHOT_H
#define VYRE_RUNTIME_EGRAPH_SNAPSHOT_H

#include "Vyre/Runtime/Error.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vyre::rt::egraph {

using ClassId = uint32_t;

struct ClassPair {
  ClassId left, right;
  auto operator<=>(const ClassPair &) const = default;
};

/// Stands for no row, and no class.
constexpr uint32_t noId = UINT32_MAX;
/// The most rows, and the most children, that a device takes.
constexpr uint32_t maxRows = 1u << 28;

/// Numbers names in the order of their first use. A literal's value is part of
/// its name.
class OpRegistry {
public:
  uint32_t intern(std::string_view name);
  /// Another op of a name that is known. `find` goes on giving the first.
  uint32_t addNamesake(uint32_t op);
  std::optional<uint32_t> find(std::string_view name) const;
  /// The view lasts until the next `intern`.
  std::optional<std::string_view> nameOf(uint32_t op) const;
  uint32_t size() const { return names.size(); }

private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::vector<std::string> names;
  std::unordered_map<std::string, uint32_t, Hash, std::equal_to<>> ids;
};

struct Counts {
  size_t rows = 0, children = 0, classes = 0;
  bool operator==(const Counts &) const = default;
};

/// The rows of `classes[i]` are those of `rows` from `offsets[i]` up to
/// `offsets[i + 1]`. Classes ascend, and so do the rows of each.
struct ClassGroups {
  std::vector<ClassId> classes;
  std::vector<uint32_t> offsets, rows;
};

/// A row for each node. Class ids may have gaps.
struct Snapshot {
  OpRegistry registry;
  std::vector<ClassId> classes;
  std::vector<uint32_t> ops, childOffsets, childCounts;
  std::vector<ClassId> children;
  /// One for each row, or none if every node costs 1.
  std::vector<double> costs;
  /// One for each row, or none if no node is subsumed.
  std::vector<bool> subsumed;

  /// Gives the new row.
  uint32_t add(ClassId id, std::string_view op,
               std::span<const ClassId> rowChildren = {}, double cost = 1,
               bool isSubsumed = false);

  size_t rowCount() const { return classes.size(); }
  Counts counts() const;
  /// Nothing for a bad row or range.
  std::optional<std::span<const ClassId>> childrenOf(size_t row) const;
  double costOf(size_t row) const { return costs.empty() ? 1 : costs[row]; }
  bool isSubsumed(size_t row) const {
    return !subsumed.empty() && subsumed[row];
  }
  ClassGroups groupByClass() const;

  /// Leaves only `rows`, in that order. For a valid snapshot and its rows.
  void keep(std::span<const uint32_t> rows);
};

/// Refuses columns of different lengths, an unknown op, a range of children
/// that is out of bounds or overlaps another, a child that names no class, and
/// a cost that is NaN or minus infinity.
Status validate(const Snapshot &snapshot);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_SNAPSHOT_H
