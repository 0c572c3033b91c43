//===- ScratchMemory.cpp - Memory that lasts for one launch ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Backend.h"
#include "core/Support.h"

#include <utility>

namespace vyre::rt::detail {

/// Pieces share no cache line, on any device.
constexpr size_t pieceAlignment = 256;

void ScratchMemory::removeStandIns() {
  for (uint64_t address : standIns)
    backend.simulator()->removeStandIn(address);
  standIns.clear();
}

void ScratchMemory::release() {
  removeStandIns();
  if (blockSize)
    backend.free(block, std::exchange(blockSize, 0));
}

Status ScratchMemory::reserve(size_t wanted) {
  if (wanted <= blockSize)
    return {};
  // Once it has had to grow, it is likely to grow again.
  size_t size = blockSize ? wanted + wanted / 4 : wanted;
  release();
  Result<uint64_t> roomy = backend.allocate(size);
  bool retries =
      !roomy && size != wanted && roomy.error().kind == ErrorKind::OutOfMemory;
  VYRE_LET(address, retries ? backend.allocate(size = wanted) : roomy);
  block = address;
  blockSize = size;
  return {};
}

/// The simulator knows bounds, and what was never written, by allocation. The
/// block is there all the same, so that it counts what a GPU would allocate.
Status ScratchMemory::provideStandIns(std::span<Piece> pieces) {
  removeStandIns();
  standIns.reserve(pieces.size());
  for (Piece &piece : pieces) {
    piece.address = 0;
    if (piece.size == 0)
      continue;
    piece.address = backend.simulator()->addStandIn(piece.size);
    standIns.push_back(piece.address);
    if (piece.zeroed)
      VYRE_TRY(backend.startZeroing(piece.address, piece.size));
  }
  return {};
}

Status ScratchMemory::provide(std::span<Piece> pieces) {
  size_t size = 0;
  auto place = [&](bool zeroed) {
    for (Piece &piece : pieces)
      if (piece.zeroed == zeroed) {
        piece.address = size;
        size += roundUp(piece.size, pieceAlignment);
      }
    return size;
  };
  size_t zeroedSize = place(true);
  place(false);

  VYRE_TRY(reserve(size));
  if (backend.simulator())
    return provideStandIns(pieces);
  for (Piece &piece : pieces)
    piece.address += block;
  return backend.startZeroing(block, zeroedSize);
}

} // namespace vyre::rt::detail
