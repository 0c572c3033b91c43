//===- GraphFile.h - Reading graphs from files ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_GRAPHFILE_H
#define VYRE_RUNTIME_GRAPH_GRAPHFILE_H

#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Reading.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace vyre::rt {

namespace detail {
class NodeIds;
} // namespace detail

using GraphFileWarning = FileWarning;

enum class GraphFormat { MatrixMarket, Dimacs, Pace, Metis, EdgeList };

/// "matrix-market", "dimacs", "pace", "metis" or "edge-list".
std::string_view nameOf(GraphFormat format);

/// The format with this name or a usual short one, such as "mtx" or "csv".
Result<GraphFormat> parseGraphFormat(std::string_view name);

/// The separator called "comma", "semicolon", "tab", "space" or "pipe", or
/// given as itself.
Result<char> parseSeparator(std::string_view name);

/// Messages call each option by its flag in `vyre-run`.
struct GraphFileOptions {
  enum class Header { Auto, Yes, No };

  /// `--format`. Unset, the content and the file's name decide, and an edge
  /// list that looks like something else is refused.
  std::optional<GraphFormat> format;
  /// `--undirected`: store both directions of each edge, and a self-loop once.
  /// It changes nothing for a file that is undirected already.
  bool undirected = false;
  /// `--header`, `--no-header`: whether an edge list starts with column names.
  Header header = Header::Auto;
  /// `--separator` of an edge list: ',', ';', '|', '\t', or ' ' for any run of
  /// spaces and tabs. Unset, the first rows decide.
  std::optional<char> separator;
  /// `--kind-column`: the column that holds each edge's kinds, counted from 1.
  std::optional<unsigned> kindColumn;
  /// Called on the reading thread, often, with the bytes read so far and the
  /// file's size, both before decompression. `total` is 0 for a pipe.
  std::function<void(uint64_t done, uint64_t total)> progress;
  /// `--names`: every id of an edge list is a name, though it looks like a
  /// number, a missing value or a slip.
  bool names = false;
  /// Read `Csr::weights`, and refuse one that is no length. Otherwise, as with
  /// `--unweighted`, they are skipped.
  bool weights = false;
  /// `--weight-column`: the column that holds them, counted from 1. It implies
  /// `weights`.
  std::optional<unsigned> weightColumn;
  /// Give each declared node its row, however few of them have edges.
  bool allRows = false;
};

/// A graph, and the ids by which its file calls the nodes. Nodes are numbered
/// in numeric order if all ids are integers, else by first appearance. A row
/// keeps the order of the file, with duplicates and self-loops.
class GraphFile {
public:
  Csr csr;
  GraphFormat format = GraphFormat::EdgeList;
  std::vector<GraphFileWarning> warnings;

  /// Made by `readGraph`.
  GraphFile(Csr csr, std::shared_ptr<const detail::NodeIds> ids,
            uint32_t nodeCount);

  /// The nodes that the file declares, or the distinct ids of an edge list.
  /// `csr` has fewer if a file declares vastly more nodes than its edges touch:
  /// the isolated ones then get a row only when `resolve` is asked for them.
  uint32_t nodeCount() const { return totalNodes; }

  /// The id of a node of `csr`: the file's bytes, which need not be UTF-8.
  std::string idOf(uint32_t node) const;

  /// The node that a user means by `id`, if `csr` has a row for it.
  std::optional<uint32_t> find(std::string_view id) const;

  /// As `find`, but it explains a miss, and appends an empty row to `csr` for a
  /// declared node that has none. So resolve ids before uploading `csr`.
  Result<uint32_t> resolve(std::string_view id);

  /// Calls `visit` with the id of each of the `nodeCount` nodes, in order, and
  /// with its row of `csr` if it has one.
  void forEachNode(
      const std::function<void(const std::string &, std::optional<uint32_t>)>
          &visit) const;

private:
  friend Status readNodes(const std::filesystem::path &path, GraphFile &graph);
  /// How `appendedIds` would spell `id`.
  std::string spell(std::string_view id) const;
  /// Whether the file declares nodes that `ids` lacks.
  bool omitsNodes() const;
  uint32_t append(std::string_view id);

  std::shared_ptr<const detail::NodeIds> ids;
  uint32_t totalNodes;
  /// The isolated nodes that were appended, in both directions.
  std::vector<std::string> appendedIds;
  std::unordered_map<std::string, uint32_t> appendedNodes;
};

/// Reads a graph, plain or compressed with gzip, xz or zstd, in one pass. The
/// path "-" is standard input. docs/reference/graph-files.md has the rules.
Result<GraphFile> readGraph(const std::filesystem::path &path,
                            const GraphFileOptions &options = {});

/// Reads a file of one id a line, and resolves each in `graph`. Order and
/// repeats are kept.
Result<std::vector<uint32_t>> readSources(const std::filesystem::path &path,
                                          GraphFile &graph);

/// Reads a file of one id a line, and appends each that the edge list `graph`
/// lacks as an isolated node.
Status readNodes(const std::filesystem::path &path, GraphFile &graph);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_GRAPHFILE_H
