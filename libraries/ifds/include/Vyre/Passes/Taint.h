//===- Taint.h - Which sources reach which sinks ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/reference/taint.md says what is followed, and what is not.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PASSES_TAINT_H
#define VYRE_PASSES_TAINT_H

#include "Vyre/Passes/Dataflow.h"

namespace vyre {

struct TaintOptions {
  /// Each is `NAME`, or `NAME:K` for argument K and what it points to.
  std::vector<std::string> sources = {}, sinks = {}, sanitizers = {};
  /// Files with models of functions, beside those of the C library.
  std::vector<std::string> libraries = {};
  /// Some of the names may be absent, though not all sources or all sinks.
  bool allowsMissing = false;
  rt::DeviceOptions device = {};
  /// For errors.
  std::string moduleName = "the module";
};

struct TaintFlow {
  struct Step {
    mlir::Operation *op;
    /// Of what is tainted after it.
    std::string name;
  };
  mlir::Operation *call;
  /// As the options name it.
  std::string sink;
  /// From the source to the call.
  std::vector<Step> path;
};

/// Something in this module that the analysis cannot follow exactly.
struct TaintGap {
  mlir::Operation *op;
  std::string message;
};

/// It refers to the IR, which must not change. Failures are diagnostics.
class TaintAnalysis {
public:
  /// Checks the names, and solves for the pointers.
  static mlir::FailureOr<TaintAnalysis> prepare(mlir::Operation *module,
                                                const TaintOptions &options);

  /// One for each call of a sink that is reached, in the order of the IR.
  mlir::FailureOr<std::vector<TaintFlow>> solve();
  /// It watches each call of a sink.
  mlir::FailureOr<dataflow::Export> exportProblem();

  size_t getSinkCount() const;
  llvm::ArrayRef<TaintGap> getGaps() const;

private:
  struct State;
  explicit TaintAnalysis(std::shared_ptr<State> state)
      : state(std::move(state)) {}
  std::shared_ptr<State> state;
};

/// As its source names the function that `op` is or stands in.
std::string getFunctionName(mlir::Operation *op);

/// Makes `--vyre-taint` known.
void registerTaintPass();

} // namespace vyre

#endif // VYRE_PASSES_TAINT_H
