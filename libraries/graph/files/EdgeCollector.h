//===- EdgeCollector.h - Edges between ids of any kind ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H
#define VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/LineReader.h"
#include "io/Numbers.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt::detail {

/// Gathers the edges of an edge list. What its ids are is known only at the
/// end, so they are held in the cheapest form that loses nothing so far, and
/// converted when an id needs a wider one.
class EdgeCollector {
public:
  /// Edges come from the current line of `lines`, which takes the warnings.
  /// `hasNames` is `GraphFileOptions::names`.
  EdgeCollector(LineReader &lines, bool hasNames)
      : lines(lines), hasNames(hasNames) {}

  /// Adds an edge between two ids that are written as plain digits.
  void add(uint64_t source, uint64_t target) {
    if (form == Form::Small && (source | target) <= UINT32_MAX)
      edges.list.push(
          {static_cast<uint32_t>(source), static_cast<uint32_t>(target)});
    else
      add(Integer{source}, Integer{target});
  }
  void add(std::string_view source, std::string_view target);
  void addKinds(uint32_t mask) { kinds.push(mask); }

  struct Numbered {
    Edges edges;
    SharedIds ids;
  };
  /// Numbers the nodes, and ends the collector's life.
  Result<Numbered> finish();

private:
  /// The ends of the edges are the ids, or numbers in `integers` or `names`.
  enum class Form { Small, Integers, Text };

  /// Ids that wait for a table, a source and a target in turn.
  struct Batch {
    std::vector<uint64_t> integers;
    StringList names;
    /// One per edge between names.
    std::vector<uint64_t> lines;
  };

  /// An id, and where it first occurs.
  struct Sighting {
    uint64_t line;
    std::string id;
  };

  void add(Integer source, Integer target);
  void addText(std::string_view source, std::string_view target);
  void widenToText();
  /// Hands `filling` to the worker.
  void submit();
  /// Returns once every edge so far is in `edges`.
  void flush();
  void tabulate(Batch &batch);
  template <typename Key>
  void appendEdges(IdTable<Key> &table, std::span<const Key> ids);
  void classifyName(std::string_view id, uint64_t line, size_t end);
  Status checkIds() const;
  Result<SharedIds> numberText();

  LineReader &lines;
  bool hasNames;
  Form form = Form::Small;
  /// 64 bits tell ids apart only while one of these is false.
  bool anyNegative = false;
  bool anyPastSigned = false;
  PagedArray<uint32_t> kinds;
  Batch filling;

  // Looking ids up takes as long as parsing them, so a worker does it. While
  // that runs it owns the members below, on cache lines of their own.
  alignas(128) Batch working;
  Edges edges;
  IdTable<uint64_t> integers;
  IdTable<std::string_view> names;
  bool tooManyNodes = false;
  /// What the sources hold, and the targets. A word is an id that is no
  /// integer, and counts where it first occurs.
  struct {
    bool hasInteger = false;
    size_t wordCount = 0;
    std::optional<Sighting> firstWord;
  } ends[2];
  bool anyWithoutPoint = false;
  std::optional<Sighting> firstRounded;
  std::optional<Sighting> firstGrouped;
  std::optional<Sighting> firstBinary;
  std::optional<Sighting> firstTotal;
  std::optional<Sighting> firstArrow;
  /// Of the last edge between names.
  uint64_t lastLine = 0;
  Worker worker;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H
