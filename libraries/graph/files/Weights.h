//===- Weights.h - The weights of a file's edges ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_WEIGHTS_H
#define VYRE_LIBRARIES_GRAPH_FILES_WEIGHTS_H

#include "io/Cells.h"
#include "io/LineReader.h"
#include "libraries/graph/files/Edges.h"

namespace vyre::rt::detail {

/// Gathers a weight for each edge, in the narrowest type that holds them all.
/// Each comes from the current line of `lines`.
class WeightReader {
public:
  /// Unless weights are `required`, all edges may lack one. `column` counts
  /// from 1, and is 0 in a format without columns.
  WeightReader(const LineReader &lines, char separator, unsigned column,
               bool required)
      : column(column), lines(lines), separator(separator), required(required) {
  }

  void add(uint64_t weight);
  /// `text` is empty if the edge has no weight.
  Status read(std::string_view text);
  /// Reads the cell in `column`.
  Status read(std::span<const Cell> cells);

  /// Refuses what only all weights together leave in doubt.
  Result<WeightList> finish();

  const unsigned column;

private:
  /// How the weights so far use a point, or a comma.
  struct MarkUse {
    /// Some weight, such as 0,5, cannot have it between thousands.
    bool isDecimal = false;
    /// The first that can, such as 1,500.
    uint64_t line = 0;
    std::string weight;
  };

  Status readReal(std::string_view text);
  void noteMark(std::string_view digits);
  tl::unexpected<Error> refuse(uint64_t line, std::string_view found) const;

  const LineReader &lines;
  char separator;
  bool required;
  WeightList weights;
  bool anyWeight = false, anyInteger = false;
  uint64_t firstMissing = 0;
  MarkUse point, comma;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_WEIGHTS_H
