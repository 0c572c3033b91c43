//===- WatchAbi.h - How a serial kernel reports its items -------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A serial kernel is a CPU entry that runs a work-level program as it is
// written, on one thread, and tells the runtime which item touches what.
//
// Stored artifacts depend on everything here.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_WATCHABI_H
#define VYRE_RUNTIME_WATCHABI_H

#include "Vyre/Runtime/Abi.h"

namespace vyre::rt::abi {

/// An event is one of these kinds, and any of the flags.
enum WatchEvent : uint32_t {
  /// Unordered parts follow: items, tasks, or the elements of an item's row.
  OpenItems,
  OpenTasks,
  OpenElements,
  /// The part whose number is the value begins.
  NextPart,
  CloseParts,
  /// For these the value is an address, or 0 if the access was out of bounds.
  ReadElement,
  WriteElement,
  /// The scratch buffer at that address is a new one from here on.
  RenewScratch,
  FenceMemory,
  EventKindMask = 15,

  IsAtomic = 1 << 4,
  /// The scope is the workgroup.
  IsNarrow = 1 << 5,
  /// The write also reads.
  IsUpdate = 1 << 6,
  Acquires = 1 << 7,
  Releases = 1 << 8,
  /// It stands in a loop that has no bound, and so might be a wait.
  MayWait = 1 << 9,
  /// Nothing uses what it reads, so nothing can depend on whom it follows.
  IsBlind = 1 << 10,
};

/// If this word of the status block is not zero, parts run from the last to the
/// first, but for the items of a scan.
constexpr uint32_t backwardWord = 16;

/// What a serial kernel gets in place of a `CpuContext`.
struct WatchContext {
  CpuContext cpu;
  /// `site` is a position in `Kernel::places`.
  void (*watch)(void *state, uint32_t event, uint32_t site, uint64_t value);
  void *state;
};

} // namespace vyre::rt::abi

#endif // VYRE_RUNTIME_WATCHABI_H
