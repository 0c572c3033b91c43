//===- Streams.h - The order of launches and copies -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_STREAMS_H
#define VYRE_SIMULATOR_STREAMS_H

#include "simulator/check/Checker.h"

#include <functional>
#include <list>

namespace vyre::rt::sim {

/// For each stream, the number of its last operation that comes before.
using Position = std::map<cuda::Stream, uint64_t>;

struct Operation {
  /// One of these is set until the operation is done.
  std::unique_ptr<Launch> launch;
  std::function<void()> action;
  /// For one that is no launch, such as "copy".
  const char *name = nullptr;
  /// Only these are checked against other streams.
  std::vector<Touch> touches;

  // `Streams` sets the rest.
  const Entry *entry = nullptr;
  LaunchShape shape;
  cuda::Stream stream = nullptr;
  uint64_t number = 0;
  Position after;
  bool hasWaited = false;

  bool isBefore(const Position &position) const {
    auto last = position.find(stream);
    return last != position.end() && last->second >= number;
  }
};

/// An operation runs as soon as it can. Only a launch that waits for memory to
/// change stays behind, with whatever must follow it. All that can fail throws
/// a `Finding`, after which the caller must `clear`.
class Streams {
public:
  explicit Streams(Memory &memory) : memory(memory) {}

  /// With `checks`, it is compared with the operations that it may overlap.
  void submit(cuda::Stream stream, Operation operation, bool checks);
  /// Where the stream has got to, as an event records it.
  Position positionOf(cuda::Stream stream);
  /// Puts all later work of `stream` after `position`.
  void orderAfter(cuda::Stream stream, const Position &position);
  void forget(cuda::Stream stream) { positions.erase(stream); }

  /// The host waits for what comes before `position`, or without one for all.
  void wait(std::optional<Position> position = std::nullopt);
  void clear();

private:
  void advance();
  void finish(Operation &operation);
  /// Throws a race between the two, unless they share an atomic, which may have
  /// ordered them. Returns whether they do.
  bool compare(const Operation &earlier, const Operation &later) const;

  Memory &memory;
  bool isChecking = false;
  uint64_t submitted = 0;
  std::map<cuda::Stream, Position> positions;
  std::list<Operation> waiting;
  /// Done, but the host has not waited for them, so later ones may race.
  std::list<Operation> recent;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_STREAMS_H
