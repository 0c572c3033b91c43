//===- FilePieces.h - Cuts a text file between lines ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_FILEPIECES_H
#define VYRE_IO_FILEPIECES_H

#include "io/ByteStream.h"

namespace vyre::rt::detail {

/// One of `count` ranges of whole lines that make up the file, of about equal
/// size. None unless it is a regular file that is not compressed.
std::optional<ByteRange> findPiece(const std::filesystem::path &path,
                                   unsigned index, unsigned count);

} // namespace vyre::rt::detail

#endif // VYRE_IO_FILEPIECES_H
