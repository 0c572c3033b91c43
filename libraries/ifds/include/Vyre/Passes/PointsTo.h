//===- PointsTo.h - Aliases across a whole module ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   FailureOr<PointsToAnalysis> pointsTo = PointsToAnalysis::run(module);
//   AliasAnalysis aliases(module);
//   aliases.addAnalysisImplementation(std::move(*pointsTo));
//
// docs/reference/pointers.md says what it models.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PASSES_POINTSTO_H
#define VYRE_PASSES_POINTSTO_H

#include "Vyre/Runtime/Ifds/PointsTo.h"

#include "mlir/Analysis/AliasAnalysis.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"

namespace vyre {
namespace detail {
class Memory;
} // namespace detail

struct PointsToOptions {
  /// Files with models of functions, beside those of the C library.
  std::vector<std::string> libraries = {};
  /// Code outside the module names none of its globals, and calls only the
  /// functions that it is given and those that the module does not call.
  bool isWholeProgram = false;
  rt::DeviceOptions device = {};
};

/// Andersen's analysis, with fields. It is a handle, which one thread at a time
/// may use. It knows nothing of values that were made after it ran.
class PointsToAnalysis {
public:
  /// A failure is reported as a diagnostic.
  static mlir::FailureOr<PointsToAnalysis>
  run(mlir::Operation *module, const PointsToOptions &options = {});
  /// What `run` would solve, for another solver.
  static mlir::FailureOr<rt::points_to::Constraints>
  getConstraints(mlir::Operation *module, const PointsToOptions &options = {});

  /// `NoAlias` if the two cannot point to one field, and the ops that load,
  /// store or copy through them cannot overlap.
  mlir::AliasResult alias(mlir::Value lhs, mlir::Value rhs);
  mlir::ModRefResult getModRef(mlir::Operation *op, mlir::Value location);

  /// The functions that a call may go to. Absent if it may also go to one that
  /// came from outside the module.
  std::optional<llvm::SmallVector<mlir::FunctionOpInterface>>
  getCallees(mlir::CallOpInterface call);

private:
  explicit PointsToAnalysis(std::shared_ptr<detail::Memory> memory)
      : memory(std::move(memory)) {}
  std::shared_ptr<detail::Memory> memory;
};

/// Makes `--vyre-print-aliases` known.
void registerPrintAliasesPass();

} // namespace vyre

#endif // VYRE_PASSES_POINTSTO_H
