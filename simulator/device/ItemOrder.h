//===- ItemOrder.h - What happens before what, among items ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A serial kernel runs the parts of a parallel op one after another, so the
// parts that are unordered with the current one fill one span of time for each
// enclosing op. Releases and acquires take pieces out of those spans.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_DEVICE_ITEMORDER_H
#define VYRE_SIMULATOR_DEVICE_ITEMORDER_H

#include "Vyre/Runtime/WatchAbi.h"

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace vyre::rt::check {

using Time = uint64_t;

/// Spans of time. Past some number of them the shortest gaps are filled, which
/// may hide a race, but never makes one up.
class Times {
public:
  void add(Time begin, Time end);
  void add(const Times &other);
  bool contains(Time time) const;
  bool empty() const { return spans.empty(); }

private:
  void merge();

  std::vector<std::pair<Time, Time>> spans;
};

class ItemOrder {
public:
  /// `kind` is one of the events that open parts.
  void open(abi::WatchEvent kind);
  void next(uint32_t number);
  void close();

  bool isInPart() const { return !ops.empty(); }
  /// Never 0.
  Time now() const { return time; }
  /// When the current part began.
  Time partStart() const;

  /// The depth of the op in which `earlier` lies in another part than the
  /// current one, unless it happens before all the same.
  std::optional<size_t> findUnordered(Time earlier) const;
  /// Whether the parts of the op at `depth` share a workgroup.
  bool sharesWorkgroup(size_t depth) const;
  /// Such as "item 7 of task 2", for the part at `depth` that ran at `when`.
  std::string describePart(size_t depth, Time when) const;
  std::string describeCurrentPart() const;

  /// The two halves of an atomic access or a fence, around its check.
  void acquire(uint32_t event, uint64_t address);
  void release(uint32_t event, uint64_t address);

private:
  struct Knowledge {
    /// What happens before the current part, by acquires.
    Times acquired;
    /// What a relaxed write releases, and what a fence would acquire.
    Times fenced, observed;
  };
  struct ParallelOp {
    abi::WatchEvent kind;
    Time start;
    /// When each part began, and its number.
    std::vector<std::pair<Time, uint32_t>> parts;
    Knowledge atStart;
    Times acquiredByParts;
  };

  Times getPast() const;

  Time time = 1;
  std::vector<ParallelOp> ops;
  Knowledge knowledge;
  /// What an acquire of each address would learn.
  std::unordered_map<uint64_t, Times> released;
};

} // namespace vyre::rt::check

#endif // VYRE_SIMULATOR_DEVICE_ITEMORDER_H
