//===- RaceFinder.h - Judges the events of a serial kernel ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_DEVICE_RACEFINDER_H
#define VYRE_SIMULATOR_DEVICE_RACEFINDER_H

#include "runtime/core/Binding.h"
#include "simulator/device/ItemOrder.h"

namespace vyre::rt::check {

class RaceFinder {
public:
  /// The buffers are in the host's memory, and do not overlap if written.
  RaceFinder(const Kernel &kernel,
             std::span<const detail::BoundBuffer> buffers);

  /// Takes what `abi::WatchContext::watch` is given. False once there is no
  /// point in going on.
  bool watch(uint32_t event, uint32_t site, uint64_t value);

  /// The first race or wait, or empty.
  std::string finding;

private:
  /// An access, or none if its time is 0.
  struct Record {
    Time time : 40 = 0;
    uint64_t site : 24 = 0;
  };
  /// Accesses that are alike in whom they race with have the same kind.
  enum Kind { Plain = 0, Writes = 1, Atomic = 2, Narrow = 4, Kinds = 6 };
  struct Shadow {
    const detail::BoundBuffer *buffer;
    /// Earlier records are of another buffer in the same memory.
    Time born = 0;
    /// A record for each element, once there has been an access of the kind.
    std::vector<Record> records[Kinds];
  };
  /// What an atomic saw the last time, and how often it has since.
  struct Poll {
    std::tuple<Time, uint64_t, uint64_t> seen;
    uint32_t repeats = 0;
  };

  Shadow *findShadow(uint64_t address);
  bool access(uint32_t event, uint32_t site, uint64_t address);
  bool isWaiting(uint32_t site, uint64_t address, ScalarType type);
  void checkAndRecord(Shadow &shadow, uint64_t element, unsigned kind,
                      uint32_t site);
  std::string describe(unsigned kind, const std::string &part,
                       uint32_t site) const;

  const Kernel &kernel;
  /// In the order of their addresses.
  std::vector<Shadow> shadows;
  std::vector<Poll> polls;
  ItemOrder order;
};

} // namespace vyre::rt::check

#endif // VYRE_SIMULATOR_DEVICE_RACEFINDER_H
