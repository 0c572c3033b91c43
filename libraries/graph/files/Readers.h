//===- Readers.h - The reader of each graph format --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_READERS_H
#define VYRE_LIBRARIES_GRAPH_FILES_READERS_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Cells.h"
#include "io/LineReader.h"
#include "io/Text.h"
#include "libraries/graph/files/EdgeSink.h"
#include "libraries/graph/files/NodeIds.h"

#include <array>
#include <bit>
#include <cstring>

namespace vyre::rt::detail {

/// What a file's header says about the lines below it.
struct Declaration {
  uint64_t nodes = 0;
  uint64_t entries = 0;
  bool undirected = false;
  char separator = ' ';
  /// The letter that starts each entry, if any.
  char tag = 0;
  /// Whether lines that start with 'c' are comments.
  bool letterComments = false;
  /// Whether each entry has a value, or none has. Unset, the entries decide.
  std::optional<bool> hasValues;
};

/// The most that a file may declare.
struct SizeLimits {
  uint64_t nodes = Csr::maxNodes, arcs = Csr::maxArcs;
};

/// Reads the header of Matrix Market, DIMACS or PACE.
Result<Declaration> readDeclaration(LineReader &lines, GraphFormat format,
                                    const GraphFileOptions &options,
                                    SizeLimits limits);

// Each format has a function that makes a graph, and one that feeds a sink.

Result<GraphFile> readDeclared(LineReader &lines, const Declaration &declared,
                               const GraphFileOptions &options);
Result<Scan> scanDeclared(LineReader &lines, const Declaration &declared,
                          const GraphFileOptions &options, EdgeSink &sink);

Result<GraphFile> readMetis(LineReader &lines, const GraphFileOptions &options);
Result<Scan> scanMetis(LineReader &lines, const GraphFileOptions &options,
                       EdgeSink &sink);

/// If it `isBipartite`, the target 7 is the node "right:7".
Result<GraphFile> readEdgeList(LineReader &lines,
                               const GraphFileOptions &options,
                               bool isBipartite);
Result<Scan> scanEdgeList(LineReader &lines, const GraphFileOptions &options,
                          bool isBipartite, EdgeSink &sink);

/// The format that a file's content shows, if any. Leaves `lines` at the
/// banner, the problem line or the first line that may be data.
Result<std::optional<GraphFormat>> recognizeFormat(LineReader &lines);

//===----------------------------------------------------------------------===//
// What the readers share
//===----------------------------------------------------------------------===//

/// Reads up to 19 digits at `text` and moves past them; false if there are
/// none, or more. Eight bytes after the digits must be readable.
inline bool scanDigits(const char *&text, uint64_t &value) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr uint32_t powersOfTen[] = {
      1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  // Eight digits at a time, since a branch on each would often be mispredicted.
  const char *first = text;
  value = 0;
  for (unsigned count = 8; count == 8; text += count) {
    uint64_t word = 0;
    std::memcpy(&word, text, 8);
    word ^= 0x3030303030303030;
    uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    count = std::countr_zero(others) / 8;
    if (count == 0)
      break;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    word = (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
    value = value * powersOfTen[count] + word;
  }
  return text != first && text - first <= 19;
}

/// Reads the digits and points at `text`, if any, and moves past them.
inline std::string_view scanWeight(const char *&text) {
  const char *first = text;
  while (isDigit(*text) || *text == '.')
    ++text;
  return {first, text};
}

/// The flags that name a column, each with its value.
inline auto columnFlagsOf(const GraphFileOptions &options) {
  return std::array{std::pair("--kind-column", options.kindColumn),
                    std::pair("--weight-column", options.weightColumn)};
}

/// The separator of a file that declares its sizes, by the line that does.
char separatorOfSizes(std::string_view line);

/// The cells of a line of sizes, up to a comment.
std::vector<Cell> splitSizes(std::string_view line, char separator);

/// A declared count of `what`, which must not be past `limit`.
Result<uint64_t> parseSize(const LineReader &lines, std::string_view text,
                           std::string_view what, uint64_t limit);

/// An id from 1 to `count`.
Result<uint64_t> parseDeclaredId(const LineReader &lines, std::string_view text,
                                 uint64_t count);

/// Whether rows for all declared nodes would dwarf what the file holds.
inline bool dwarfsEntries(uint64_t nodes, uint64_t entries) {
  return nodes > (1 << 20) + 8 * entries;
}

/// The mask in `column` of a row, counted from 1.
Result<uint32_t> parseKinds(const LineReader &lines,
                            const std::vector<Cell> &cells, unsigned column);

/// The graph of `edges`, whose ends are the nodes of `ids`.
Result<GraphFile> assemble(const LineReader &lines, Edges edges, SharedIds ids,
                           uint32_t nodeCount, bool mirror);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_READERS_H
