//===- Snapshot.cpp - An e-graph as columns -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "libraries/egraph/host/ClassSet.h"

#include <cmath>
#include <numeric>

namespace vyre::rt {
using namespace detail;
using namespace egraph;

uint32_t OpRegistry::intern(std::string_view name) {
  if (std::optional<uint32_t> known = find(name))
    return *known;
  ids.emplace(name, names.size());
  names.emplace_back(name);
  return names.size() - 1;
}

uint32_t OpRegistry::addNamesake(uint32_t op) {
  names.push_back(std::string(names[op]));
  return names.size() - 1;
}

std::optional<uint32_t> OpRegistry::find(std::string_view name) const {
  auto found = ids.find(name);
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string_view> OpRegistry::nameOf(uint32_t op) const {
  if (op >= names.size())
    return std::nullopt;
  return names[op];
}

/// Adds to a column that is empty while all its rows have the value `usual`.
template <typename T>
static void addOptional(std::vector<T> &column, size_t row, T value, T usual) {
  if (column.empty() && value == usual)
    return;
  column.resize(row, usual);
  column.push_back(value);
}

uint32_t Snapshot::add(ClassId id, std::string_view op,
                       std::span<const ClassId> rowChildren, double cost,
                       bool isSubsumed) {
  uint32_t row = rowCount();
  classes.push_back(id);
  ops.push_back(registry.intern(op));
  childOffsets.push_back(children.size());
  childCounts.push_back(rowChildren.size());
  children.insert(children.end(), rowChildren.begin(), rowChildren.end());
  addOptional(costs, row, cost, 1.0);
  addOptional(subsumed, row, isSubsumed, false);
  return row;
}

Counts Snapshot::counts() const {
  return {rowCount(), children.size(), ClassSet(classes).size()};
}

std::optional<std::span<const ClassId>> Snapshot::childrenOf(size_t row) const {
  if (row >= childOffsets.size() || row >= childCounts.size() ||
      size_t{childOffsets[row]} + childCounts[row] > children.size())
    return std::nullopt;
  return std::span(children).subspan(childOffsets[row], childCounts[row]);
}

ClassGroups Snapshot::groupByClass() const {
  ClassSet set(classes);
  std::vector<uint32_t> ends(size_t{set.bound()} + 1);
  for (ClassId id : classes)
    ++ends[set.numberOf(id) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  ClassGroups groups{set.ids(), {0}, std::vector<uint32_t>(rowCount())};
  for (uint32_t row = 0; row < rowCount(); ++row)
    groups.rows[ends[set.numberOf(classes[row])]++] = row;
  for (ClassId id : groups.classes)
    groups.offsets.push_back(ends[set.numberOf(id)]);
  return groups;
}

void Snapshot::keep(std::span<const uint32_t> rows) {
  std::vector<ClassId> keptChildren;
  std::vector<uint32_t> keptOffsets;
  keptOffsets.reserve(rows.size());
  for (uint32_t row : rows) {
    keptOffsets.push_back(keptChildren.size());
    std::span<const ClassId> own = *childrenOf(row);
    keptChildren.insert(keptChildren.end(), own.begin(), own.end());
  }
  children = std::move(keptChildren);
  childOffsets = std::move(keptOffsets);
  auto gather = [&]<typename T>(std::vector<T> &column) {
    std::vector<T> kept(column.empty() ? 0 : rows.size());
    for (size_t i = 0; i < kept.size(); ++i)
      kept[i] = column[rows[i]];
    column = std::move(kept);
  };
  gather(classes);
  gather(ops);
  gather(childCounts);
  gather(costs);
  gather(subsumed);
}

template <typename... Parts>
static tl::unexpected<Error> refuse(const Parts &...parts) {
  return fail(ErrorKind::InvalidArgument, "invalid snapshot: ", parts...);
}

static Status checkLengths(const Snapshot &snapshot) {
  size_t rows = snapshot.rowCount();
  if (rows > maxRows || snapshot.children.size() > maxRows)
    return refuse("expected at most ", maxRows, " rows and children, found ",
                  rows, " and ", snapshot.children.size());
  auto orAll = [&](size_t size) { return size ? size : rows; };
  for (auto [name, size] :
       {std::pair("ops", snapshot.ops.size()),
        {"child offsets", snapshot.childOffsets.size()},
        {"child counts", snapshot.childCounts.size()},
        {"costs", orAll(snapshot.costs.size())},
        {"subsumed flags", orAll(snapshot.subsumed.size())}})
    if (size != rows)
      return refuse("expected ", rows, " ", name, ", one for each row, found ",
                    size);
  return {};
}

Result<ClassSet> detail::checkAndCollect(const Snapshot &snapshot) {
  VYRE_TRY(checkLengths(snapshot));
  ClassSet set(snapshot.classes);
  std::vector<bool> isTaken(snapshot.children.size());
  for (size_t row = 0; row < snapshot.rowCount(); ++row) {
    if (snapshot.ops[row] >= snapshot.registry.size())
      return refuse("row ", row, " has the unknown op ", snapshot.ops[row]);
    if (!(snapshot.costOf(row) > -INFINITY))
      return refuse("row ", row, " has the cost ", snapshot.costOf(row));
    size_t first = snapshot.childOffsets[row];
    size_t end = first + snapshot.childCounts[row];
    if (end > isTaken.size())
      return refuse("row ", row, " has the child range ", first, " to ", end,
                    ", but there are ", isTaken.size(), " children");
    for (size_t i = first; i < end; ++i) {
      if (isTaken[i])
        return refuse("the child range of row ", row, " overlaps another at ",
                      i);
      isTaken[i] = true;
    }
  }
  for (size_t i = 0; i < snapshot.children.size(); ++i)
    if (set.numberOf(snapshot.children[i]) == noId)
      return refuse("child ", i, " is ", snapshot.children[i],
                    ", which names no class");
  return set;
}

Status egraph::validate(const Snapshot &snapshot) {
  return catchOutOfMemory([&]() -> Status {
    VYRE_TRY(checkAndCollect(snapshot));
    return {};
  });
}

} // namespace vyre::rt
