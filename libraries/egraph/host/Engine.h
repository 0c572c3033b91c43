//===- Engine.h - An e-graph that grows on a device -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_ENGINE_H
#define VYRE_LIBRARIES_EGRAPH_HOST_ENGINE_H

#include "libraries/egraph/host/BinaryForm.h"
#include "libraries/egraph/host/Kernels.h"
#include "libraries/egraph/host/RuleProgram.h"
#include "libraries/egraph/host/Scheduler.h"

namespace vyre::rt::detail {

/// Launches the steps of an iteration: `index`, `apply` and `close`. The host
/// waits for a few counters after the last two, since only it can allocate and
/// tell the time.
class Engine {
public:
  Engine(const Primitives &primitives, const RuleProgram &program)
      : primitives(primitives), device(primitives.device()), program(program) {}

  /// Starts anew from rows that `close` must see next. Their first
  /// `trackedCount` classes are followed.
  Status upload(std::span<const uint32_t> words, uint32_t trackedCount);
  /// The same for rows that are closed, and ready for `index`.
  Status uploadClosed(std::span<const uint32_t> words, uint32_t classes);

  /// Expects up to `room` new nodes.
  Status index(size_t room);
  Result<std::vector<uint64_t>> count(const Duties &duties,
                                      const Scheduler &scheduler);
  /// Gives `IterationLimit` unless it was cut short.
  Result<egraph::StopReason> apply(const Duties &duties, size_t room,
                                   const Scheduler &scheduler);
  /// Gives whether the rows' marks of freshness can be trusted.
  Result<bool> close();

  /// After `apply`.
  Result<std::vector<uint32_t>> downloadNewRows();
  /// After `close`. With `makesRoom`, the device keeps only what it must.
  Result<ClosedRows> download(bool makesRoom);

  /// Whether the last iteration added or united anything.
  bool hasChanged() const {
    return addedNodes() != 0 ||
           closed[abi::saturation::CloseClasses] != ranks.size();
  }

  /// `close` replaces the second of each pair by the number of the class that
  /// is tracked as the first.
  std::vector<egraph::ClassPair> watched;
  /// What `close` reported, and each rule's matches since the upload.
  std::array<uint32_t, abi::saturation::CloseWords> closed{};
  std::vector<uint64_t> matchCounts;

private:
  using Arguments = std::vector<Argument>;

  /// Tuples and holes are no nodes. A look-up whose hash collides leaves a hole
  /// though it finds its node.
  uint32_t addedNodes() const { return rowCount - oldRows - hiddenRows; }
  Status allocate(size_t wanted);
  template <typename T>
  Status resize(Buffer<T> &buffer, size_t size);
  void launch(std::string_view name, Arguments arguments);
  Status grow(size_t room);
  Result<egraph::StopReason> match(const Duties &duties,
                                   const Buffer<uint64_t> &counts, size_t room,
                                   const Scheduler &scheduler);

  const Primitives &primitives;
  const Device &device;
  const RuleProgram &program;

  CommandQueue queue{device};
  Words code, joins, folds, dutyWords, matchStatus, closeStatus;
  Buffer<uint64_t> matches;
  Words tracked, rows, table, parents, ranks;
  /// What describes the index, which `close` lets go.
  Arguments indexArguments;
  size_t capacity = 0;
  uint32_t rowCount = 0, oldRows = 0, hiddenRows = 0;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_ENGINE_H
