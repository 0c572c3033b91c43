//===- Access.h - From a warp's addresses to host memory --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_ACCESS_H
#define VYRE_SIMULATOR_ACCESS_H

#include "simulator/Launch.h"

namespace vyre::rt::sim {

/// Where the lanes of one memory instruction point. Its first input is the
/// base of the address. Creating one checks bounds and alignment, counts the
/// access, and tells a spinning loop and the checker about it.
class Targets {
public:
  Targets(Warp &warp, const Instruction &in, Mask lanes);

  std::byte *operator[](unsigned lane) const { return host[lane]; }
  bool isGlobal(unsigned lane) const { return globalLanes >> lane & 1; }

  /// True only if several lanes all point at the same bytes.
  bool isUniform() const { return uniform; }

private:
  void resolve(Warp &warp, const Instruction &in, Mask lanes);
  /// The lanes whose store only repeats a lower lane's, if that is allowed.
  Mask findEqualStores(const Warp &warp, const Instruction &in,
                       Mask lanes) const;
  void watch(Warp &warp, const Instruction &in, Mask lanes) const;

  Row<uint64_t> generic;
  Row<std::byte *> host;
  Mask globalLanes = 0;
  bool uniform = false;
};

/// For a system call: the bytes from a generic address to the end of what holds
/// it. The access is neither counted nor checked for races.
std::span<std::byte> bytesFrom(Warp &warp, const Instruction &in, unsigned lane,
                               uint64_t address);

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_ACCESS_H
