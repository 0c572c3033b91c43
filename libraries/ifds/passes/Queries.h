//===- Queries.h - What the analyses ask of any op --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_QUERIES_H
#define VYRE_LIBRARIES_IFDS_PASSES_QUERIES_H

#include "Vyre/Passes/Dataflow.h"
#include "Vyre/Runtime/Error.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace vyre::detail {

/// In the order of the IR, with those that have no body.
llvm::SmallVector<mlir::FunctionOpInterface>
getFunctions(mlir::Operation *module);

/// Whether `op` returns its operands from a function.
bool isReturn(mlir::Operation *op);

/// Calls `visit(from, to)` for each value that a branch, or any edge of an op
/// with regions, passes on.
void forEachForwarded(mlir::Operation *op,
                      llvm::function_ref<void(mlir::Value, mlir::Value)> visit);

/// The results of `op`, and the arguments of its regions and successors, that
/// get their values in a way that no interface describes.
llvm::SmallVector<mlir::Value> getUnforwarded(mlir::Operation *op);
/// The operands of the terminators that leave the regions of `op`, and of
/// the ops within those.
llvm::SmallVector<mlir::Value> getYielded(mlir::Operation *op);

/// The symbols that the attributes of `op` name, but for a callee.
llvm::SmallVector<mlir::SymbolRefAttr> getNamedSymbols(mlir::Operation *op);

/// Reports an error of the runtime at `op`.
template <typename T>
mlir::FailureOr<T> reportAt(mlir::Operation *op, rt::Result<T> result) {
  if (!result)
    return mlir::emitError(op->getLoc()) << result.error().message;
  return std::move(*result);
}

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_QUERIES_H
