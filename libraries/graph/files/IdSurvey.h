//===- IdSurvey.h - Whether ids are numbers, names or slips -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_IDSURVEY_H
#define VYRE_LIBRARIES_GRAPH_FILES_IDSURVEY_H

#include "io/FileMessages.h"

#include <array>
#include <functional>
#include <optional>

namespace vyre::rt::detail {

/// Looks at each distinct id of an edge list, in any order and in any parts.
class IdSurvey {
public:
  /// Where an id first occurs.
  struct Place {
    /// Rises through the input, and is even for a source and odd for a target.
    uint64_t position;
    uint64_t line;
  };

  void classify(std::string_view id, Place first);
  /// In place of `classify`, for the ids of edges between plain integers.
  void noteIntegers(uint64_t distinct) {
    count += distinct;
    anyWithoutPoint = ends[0].hasInteger = ends[1].hasInteger = true;
  }
  /// Notes that some source, for the `end` 0, or some target is an integer.
  void noteInteger(size_t end) { ends[end].hasInteger = true; }
  bool hasInteger(size_t end) const { return ends[end].hasInteger; }
  void merge(const IdSurvey &other);

  /// Whether the ids are names, which they are if the user `hasNames`. Refuses
  /// those that are more likely slips. `last` is the last edge.
  Result<bool>
  decide(bool hasNames, Place last,
         const std::function<const FileMessages &(Place)> &fileOf) const;

  auto fields() { return std::tie(ends, count, anyWithoutPoint, firsts); }

private:
  struct Sighting {
    Place place;
    std::string id;
    auto fields() { return std::tie(place, id); }
  };
  /// A word is an id that is no integer, and counts where it first occurs.
  struct End {
    bool hasInteger = false;
    uint64_t wordCount = 0;
  };
  enum Oddity {
    SourceWord,
    TargetWord,
    Rounded,
    Grouped,
    Binary,
    Total,
    Arrow,
    Oddities
  };

  bool isEarlier(size_t oddity, Place place) const {
    return !firsts[oddity] || place.position < firsts[oddity]->place.position;
  }

  std::array<End, 2> ends;
  uint64_t count = 0;
  bool anyWithoutPoint = false;
  std::array<std::optional<Sighting>, Oddities> firsts;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_IDSURVEY_H
