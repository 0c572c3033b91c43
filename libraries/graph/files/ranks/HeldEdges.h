//===- HeldEdges.h - The edges that one rank has been given -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_RANKS_HELDEDGES_H
#define VYRE_LIBRARIES_GRAPH_FILES_RANKS_HELDEDGES_H

#include "libraries/graph/files/EdgeSink.h"
#include "libraries/graph/files/IdSurvey.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt::detail {

/// The input is a list of pieces: files, or ranges of one. A position orders
/// the ends of all edges, and has its piece above this many bits.
constexpr unsigned pieceShift = 42;

/// Edges that follow one another in the input, a source and a target in turn.
struct EdgeBatch {
  /// Of the first source.
  uint64_t position = 0;
  /// Those between plain integers come first.
  std::vector<uint64_t> integers;
  std::vector<std::string> names;
  /// One for each edge between names.
  std::vector<uint64_t> lines;
  std::vector<uint32_t> kinds;

  auto fields() { return std::tie(position, integers, names, lines, kinds); }
  size_t size() const { return (integers.size() + names.size()) / 2; }
};

/// Hands the edges of a piece on in batches. If that fails, the reading ends.
class BatchingSink final : public EdgeSink {
public:
  /// With a `range`, only the rows in it are read.
  BatchingSink(LineReader &lines, uint64_t piece,
               std::optional<ByteRange> range,
               std::function<Status(EdgeBatch &)> deliver)
      : lines(lines), range(range), deliver(std::move(deliver)),
        batch{piece << pieceShift} {}

  Result<bool> startRows(LineReader &) override;
  Status startStream(LineReader &) override;
  void add(uint64_t source, uint64_t target) override;
  void add(std::string_view source, std::string_view target) override;
  void addKinds(uint32_t mask) override { batch.kinds.push_back(mask); }
  /// Hands on the rest.
  Status finish();

  uint64_t edges = 0;
  /// Of the last edge.
  uint64_t lastLine = 0;

private:
  void countEdge();

  LineReader &lines;
  std::optional<ByteRange> range;
  std::function<Status(EdgeBatch &)> deliver;
  EdgeBatch batch;
  /// It grows, so that a small stream is shared too.
  size_t batchSize = 4;
  Status state;
};

/// The ends of `edges` are numbers in `integers`, or else in `names`.
class HeldEdges {
public:
  /// Batches must come in the order of their positions.
  Status take(const EdgeBatch &batch);
  void widenToNames();
  /// Calls `visit(position, number)` for the ends of all edges, in order.
  void forEachEnd(const std::function<void(uint64_t, uint32_t)> &visit) const;

  Edges edges;
  bool hasNames = false;
  IdTable<uint64_t> integers;
  IdTable<std::string_view> names;
  /// For each of `names` that is no plain integer, its first line in its piece.
  PagedArray<uint64_t> firstLines;

private:
  /// The position and the size of each batch.
  std::vector<std::pair<uint64_t, size_t>> batches;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_RANKS_HELDEDGES_H
