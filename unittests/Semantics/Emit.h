//===- Emit.h - Terms as MLIR -----------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_EMIT_H
#define VYRE_UNITTESTS_SEMANTICS_EMIT_H

#include "Semantics/Term.h"

#include "mlir/IR/Builders.h"

namespace vyre::test {

mlir::Type typeOf(mlir::MLIRContext *context, Sort sort);
Sort sortOf(mlir::Type type);

// None of these folds, so the compiler sees each op as it is written.

mlir::Value emitConstant(mlir::OpBuilder &b, mlir::Location loc, Sort sort,
                         uint64_t bits);
/// Between integers and `index`; it extends with zeros.
mlir::Value emitResize(mlir::OpBuilder &b, mlir::Location loc,
                       mlir::Value value, Sort to);
mlir::Value emit(mlir::OpBuilder &b, mlir::Location loc,
                 const Expression &expression, mlir::ValueRange variables);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_EMIT_H
