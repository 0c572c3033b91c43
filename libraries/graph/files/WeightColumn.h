//===- WeightColumn.h - Where an edge list has its weights ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_WEIGHTCOLUMN_H
#define VYRE_LIBRARIES_GRAPH_FILES_WEIGHTCOLUMN_H

#include "io/Table.h"

namespace vyre::rt::detail {

struct WeightColumn {
  /// Counted from 1; 0 for none.
  unsigned number = 0;
  /// A flag or the header chose it, so it cannot be empty.
  bool isDeclared = false;
  /// It starts NetworkX's attributes, such as "{'weight': 3}".
  bool holdsAttributes = false;
};

/// The column that is `given`, else the one headed "weight", else the third.
/// The places in `taken` hold ids, kinds or directions.
Result<WeightColumn> findWeightColumn(LineReader &lines, const Table &table,
                                      std::vector<size_t> taken,
                                      std::optional<unsigned> given);

/// The weight among the attributes in `row`, or nothing.
std::string_view findWeightAttribute(std::string_view row);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_WEIGHTCOLUMN_H
