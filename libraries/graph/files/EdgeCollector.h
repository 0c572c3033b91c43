//===- EdgeCollector.h - Edges between ids of any kind ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H
#define VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H

#include "io/Numbers.h"
#include "libraries/graph/files/EdgeSink.h"
#include "libraries/graph/files/IdSurvey.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt::detail {

/// Gathers the edges of an edge list. What its ids are is known only at the
/// end, so they are held in the cheapest form that loses nothing so far, and
/// converted when an id needs a wider one.
class EdgeCollector final : public EdgeSink {
public:
  /// Edges come from the current line of `lines`, which takes the warnings.
  /// `hasNames` is `GraphFileOptions::names`.
  EdgeCollector(LineReader &lines, bool hasNames)
      : lines(lines), hasNames(hasNames) {}

  void add(uint64_t source, uint64_t target) override {
    if (form == Form::Small && (source | target) <= UINT32_MAX)
      edges.list.push(
          {static_cast<uint32_t>(source), static_cast<uint32_t>(target)});
    else
      add(Integer{source}, Integer{target});
  }
  void add(std::string_view source, std::string_view target) override;
  void addKinds(uint32_t mask) override { kinds.push(mask); }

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
  IdSurvey survey;
  /// Of the last edge between names.
  uint64_t lastLine = 0;
  Worker worker;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_EDGECOLLECTOR_H
