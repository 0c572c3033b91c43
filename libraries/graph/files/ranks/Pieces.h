//===- Pieces.h - Who reads which part of the input -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_RANKS_PIECES_H
#define VYRE_LIBRARIES_GRAPH_FILES_RANKS_PIECES_H

#include "io/Dealing.h"
#include "libraries/graph/files/ranks/HeldEdges.h"

namespace vyre::rt::detail {

/// What all ranks know of the input, and this rank's edges.
struct SharedInput {
  struct File {
    FileMessages messages;
    Scan scan;
    uint64_t edges = 0;
  };

  size_t pieceOf(uint64_t position) const {
    return std::min<size_t>(position >> pieceShift, linesBefore.size() - 1);
  }
  File &fileOf(uint64_t position) {
    return files[std::min(pieceOf(position), files.size() - 1)];
  }

  /// One, or one for each piece.
  std::vector<File> files;
  /// For each piece, the lines of its file above it.
  std::vector<uint64_t> linesBefore;
  IdSurvey::Place lastEdge = {};
  std::unique_ptr<HeldEdges> held;
};

/// Collective. Reads a folder a file to a rank, and a plain file of rows a
/// range to a rank. Rank 0 reads anything else, and deals its edges out.
Result<SharedInput> readPieces(const Ranks &ranks,
                               const std::filesystem::path &path,
                               const GraphFileOptions &options);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_RANKS_PIECES_H
