//===- OpMethods.h - What the generated methods of ops call -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_DIALECT_OPMETHODS_H
#define VYRE_LIB_DIALECT_OPMETHODS_H

#include "Vyre/Dialect/Vyre.h"

namespace vyre::detail {

void giveNames(mlir::ValueRange values, mlir::OpAsmSetValueNameFn setName);
/// Names the values in `region` as the text from `start` to the parser's place
/// does, which has just been parsed.
void keepSourceNames(mlir::OpAsmParser &parser, llvm::SMLoc start,
                     mlir::Region &region);

/// Of the results of `op`, and of the arguments of its regions.
void giveRanges(mlir::Operation *op, mlir::SetIntLatticeFn setRange);

/// Upstream calls a remainder pure whatever its divisor, and would move it to
/// where it runs even without items.
bool mayDivideByZero(mlir::Operation *op);

} // namespace vyre::detail

#endif // VYRE_LIB_DIALECT_OPMETHODS_H
