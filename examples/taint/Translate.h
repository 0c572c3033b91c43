//===- Translate.h - From the LLVM dialect to a taint problem ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_EXAMPLES_TAINT_TRANSLATE_H
#define VYRE_EXAMPLES_TAINT_TRANSLATE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

#include <array>
#include <vector>

namespace vyre::taint {

/// The tables of docs/reference/ifds.md.
struct Problem {
  using Triple = std::array<unsigned, 3>;
  struct Crossing {
    /// The two procedures and blocks, and the site.
    std::array<unsigned, 5> fields;
    std::vector<std::array<unsigned, 2>> pairs;
  };
  /// Names, which also give the sizes.
  struct Procedure {
    std::string name;
    std::vector<std::string> blocks, facts;
  };

  std::vector<Procedure> procs;
  std::vector<Triple> intra, kill;
  std::vector<std::array<unsigned, 4>> flow;
  std::vector<Crossing> calls, returns;
  /// For each call of a sink, the node that says that an argument is tainted.
  std::vector<Triple> targets;
};

/// `sources` and `sinks` name functions. docs/guides/taint.md says what is
/// modelled.
Problem translate(mlir::ModuleOp module, const llvm::StringSet<> &sources,
                  const llvm::StringSet<> &sinks);

} // namespace vyre::taint

#endif // VYRE_EXAMPLES_TAINT_TRANSLATE_H
