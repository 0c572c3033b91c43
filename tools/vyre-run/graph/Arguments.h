//===- Arguments.h - A graph as a program's arguments -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_GRAPH_ARGUMENTS_H
#define VYRE_TOOLS_RUN_GRAPH_ARGUMENTS_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Array.h"

namespace vyre::run {

/// Whether `parameter` is a buffer named "offsets", "targets" or "weights".
bool takesGraph(const rt::Parameter &parameter);

/// That array of `file`, unless the parameter's type would change an element.
rt::Result<Array> arrayOf(const rt::GraphFile &file,
                          const rt::Parameter &parameter);

/// `value` with the number in place of "nodes" or "edges", alone or as a
/// length after "zeros:".
std::string withSizesOf(const rt::GraphFile &file, const std::string &value);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_GRAPH_ARGUMENTS_H
