//===- Options.h - What a simulated device is and has done ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_SIM_OPTIONS_H
#define VYRE_RUNTIME_SIM_OPTIONS_H

#include <cstdint>

namespace vyre::rt::sim {

struct Options {
  /// Decides the order in which warps run; the same seed replays it.
  uint64_t seed = 0;
  /// Look for races and other bugs that hardware shows only rarely.
  bool check = false;
  /// The chip that it claims to be. The newest accepts the PTX of all.
  unsigned chip = 120;
  unsigned multiprocessors = 2;
  unsigned threadsPerMultiprocessor = 1024;
  unsigned blocksPerMultiprocessor = 8;
  uint64_t memoryBytes = uint64_t(4) << 30;
  unsigned sharedBytesPerMultiprocessor = 96 * 1024;
};

/// Totals since the simulator was made. They compare kernels, and are no
/// measure of time.
struct Counters {
  uint64_t launches = 0;
  uint64_t warpInstructions = 0;
  /// Distinct 32-byte sectors of global memory, summed over instructions.
  uint64_t memorySectors = 0;
  /// Distinct global addresses, summed over a warp's atomic instructions.
  uint64_t atomics = 0;
  /// Block barriers completed.
  uint64_t barriers = 0;
  /// The work of loop iterations that changed neither memory nor a register,
  /// which the totals above leave out. It depends on the seed.
  uint64_t spinInstructions = 0;
  uint64_t spinSectors = 0;
  uint64_t spinAtomics = 0;
  /// Crossings of Vyre's grid barrier, and of `grid.sync()`.
  uint64_t gridBarriers = 0;
  /// Of device memory and of pinned host memory.
  uint64_t allocations = 0;
  /// Calls in which a real driver may block until the GPU has done its work:
  /// synchronizing, freeing, and copying from or to memory that is not pinned.
  uint64_t hostWaits = 0;
};

} // namespace vyre::rt::sim

#endif // VYRE_RUNTIME_SIM_OPTIONS_H
