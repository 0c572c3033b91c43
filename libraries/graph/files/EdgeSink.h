//===- EdgeSink.h - Reading a graph without keeping it ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_EDGESINK_H
#define VYRE_LIBRARIES_GRAPH_FILES_EDGESINK_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Table.h"

namespace vyre::rt::detail {

/// Takes a file's edges, each from the current line of its reader.
class EdgeSink {
public:
  virtual ~EdgeSink() = default;
  /// Called below the heading of a file that has an edge a row. It may move
  /// `lines` to another part of the file, and then gives true.
  virtual Result<bool> startRows(LineReader &lines) { return false; }
  /// Called instead for a file that can only be read as a whole.
  virtual Status startStream(LineReader &lines) { return {}; }
  /// For two ids that are written as plain digits.
  virtual void add(uint64_t source, uint64_t target) = 0;
  virtual void add(std::string_view source, std::string_view target) = 0;
  /// Of the edge that was added last.
  virtual void addKinds(uint32_t mask) = 0;
};

/// The most nodes or edges that a file may declare to a sink.
constexpr uint64_t maxDeclared = uint64_t{1} << 62;

/// What the first rows of an edge list show, for comparing it with other
/// shards.
struct Top {
  /// A line's number and text.
  using Line = std::pair<uint64_t, std::string>;

  /// The rows that were skipped only since they stand at the top, and the first
  /// that was not.
  std::vector<Line> guessedHeading;
  Line firstRow;
  /// With the names of the two columns of ids.
  std::optional<Table::Doubt> header;
  char separator = ' ';
  /// The first row has fewer cells than the second.
  bool startsShort = false;
  /// A header or two numbers bear the separator out.
  bool isSeparatorSure = false;
  /// Unless a flag has settled the form: whether all rows have two cells, and
  /// the first without a header whose third may be a further neighbour.
  bool holdsPairs = false;
  std::optional<Line> thirdId;
  /// The edges that the first row declares, if it is a line of sizes.
  std::optional<uint64_t> mayDeclare;

  auto fields() {
    return std::tie(guessedHeading, firstRow, header, separator, startsShort,
                    isSeparatorSure, holdsPairs, thirdId, mayDeclare);
  }
};

/// What a reader has found beside the edges, and has left unchecked since that
/// takes all of them.
struct Scan {
  GraphFormat format = GraphFormat::EdgeList;
  bool undirected = false;

  /// Of the formats that declare their sizes.
  uint64_t nodes = 0, entries = 0;
  /// METIS gives each edge at both ends, and this if the two lists differ.
  bool isLopsided = false;

  /// Of an edge list. If it `isBipartite`, the target 7 is the node "right:7".
  bool isBipartite = false, hasHeader = false;
  /// The header has the ids elsewhere than in the first two columns.
  bool movesColumns = false;
  /// What the first row, at `firstLine`, declares if it is a line of sizes.
  std::optional<uint64_t> declaredEdges;
  uint64_t firstLine = 0;
  std::optional<Table::Doubt> comment, repeat;
  Top top;
  /// The last line has no end.
  bool endsInsideLine = false;

  auto fields() {
    return std::tie(format, undirected, nodes, entries, isLopsided, isBipartite,
                    hasHeader, movesColumns, declaredEdges, firstLine, comment,
                    repeat, top, endsInsideLine);
  }
};

/// As `readGraph`, without weights.
Result<Scan> scanGraph(LineReader &lines, const std::filesystem::path &path,
                       const GraphFileOptions &options, EdgeSink &sink);
Status checkOptions(const GraphFileOptions &options);

/// What is known of an edge list once all of it is read.
struct WholeEdgeList {
  uint64_t edges;
  bool idsAreIntegers;
  std::function<bool(const std::string &)> isNode;
};

/// Refuses a file without edges, and a row that may be something else.
Status checkEdgeList(FileMessages &file, const Scan &scan,
                     const WholeEdgeList &whole,
                     const GraphFileOptions &options);

/// The error of a METIS file, for nodes that count from 1.
tl::unexpected<Error> listsMoreOften(const FileMessages &file, uint64_t node,
                                     uint64_t partner);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_EDGESINK_H
