//===- Saturate.h - Equality saturation as a pass ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/reference/saturate-pass.md says what it takes, and what it keeps.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PASSES_SATURATE_H
#define VYRE_PASSES_SATURATE_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace vyre {

/// Its functions may be called from several threads at once.
struct SaturateOptions {
  /// Files of `pdl.pattern`s, or `builtin:arith` and `builtin:matmul`.
  std::vector<std::string> patterns = {};
  /// A JSON file with an object from op name to cost.
  std::string costs = {};
  /// Without that file: a cost from 0 to infinity. The op has the right
  /// types and attributes, but may not stay in the IR.
  std::function<double(mlir::Operation *)> costOf = {};
  /// Registers the patterns' native constraints and rewrites.
  std::function<void(mlir::PDLPatternModule &)> registerNatives = {};
  /// The nodes that the e-graph of a block may gain. 0 picks a number by the
  /// size of the block and of the IR.
  unsigned nodeLimit = 0;
  unsigned iterationLimit = 30;
};

std::unique_ptr<mlir::Pass> createSaturatePass(SaturateOptions options);
/// Makes `--vyre-saturate` known. Its options replace those of `defaults`.
void registerSaturatePass(SaturateOptions defaults = {});

} // namespace vyre

#endif // VYRE_PASSES_SATURATE_H
