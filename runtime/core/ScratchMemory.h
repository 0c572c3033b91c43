//===- ScratchMemory.h - Memory that lasts for one launch -------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_SCRATCHMEMORY_H
#define VYRE_RUNTIME_CORE_SCRATCHMEMORY_H

#include "Vyre/Runtime/Error.h"

#include <cstdint>
#include <span>
#include <vector>

namespace vyre::rt::detail {
class Backend;

/// A scratch buffer or the status block.
struct Piece {
  size_t size;
  bool zeroed;
  uint64_t address = 0;
};

/// Places pieces in one block that is kept between launches, so that a launch
/// normally allocates nothing and zeroes one range.
class ScratchMemory {
public:
  explicit ScratchMemory(Backend &backend) : backend(backend) {}

  /// Sets each piece's address, which is valid until the next call.
  Status provide(std::span<Piece> pieces);
  void release();

private:
  Status reserve(size_t wanted);
  Status provideStandIns(std::span<Piece> pieces);
  void removeStandIns();

  Backend &backend;
  uint64_t block = 0;
  size_t blockSize = 0;
  std::vector<uint64_t> standIns;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_SCRATCHMEMORY_H
