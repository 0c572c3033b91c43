//===- ScratchMemory.cpp - Memory that lasts for one launch ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Backend.h"
#include "core/Support.h"

namespace vyre::rt::detail {

/// Pieces share no cache line, on any device.
constexpr size_t pieceAlignment = 256;

bool ScratchMemory::release() {
  for (const Block &block : blocks)
    backend.free(block.address, block.size);
  bool any = !blocks.empty();
  blocks.clear();
  return any;
}

Result<uint64_t> ScratchMemory::addBlock(size_t size) {
  blocks.reserve(blocks.size() + 1);
  VYRE_LET(address, backend.allocate(size));
  blocks.push_back({address, size});
  return address;
}

Status ScratchMemory::provideSeparately(std::span<Piece> pieces) {
  release();
  for (Piece &piece : pieces) {
    if (piece.size == 0)
      continue;
    VYRE_LET(address, addBlock(piece.size));
    piece.address = address;
    if (piece.zeroed)
      VYRE_TRY(backend.startZeroing(address, piece.size));
  }
  return {};
}

Status ScratchMemory::provide(std::span<Piece> pieces) {
  // The simulator knows bounds, and what was never written, by allocation.
  if (backend.info.kind == DeviceKind::Sim)
    return provideSeparately(pieces);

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

  if (blocks.empty() || blocks[0].size < size) {
    // Once it has had to grow, it is likely to grow again.
    size_t slack = release() ? size / 4 : 0;
    Result<uint64_t> block = addBlock(size + slack);
    if (!block && slack && block.error().kind == ErrorKind::OutOfMemory)
      block = addBlock(size);
    VYRE_TRY(std::move(block));
  }
  for (Piece &piece : pieces)
    piece.address += blocks[0].address;
  return backend.startZeroing(blocks[0].address, zeroedSize);
}

} // namespace vyre::rt::detail
