//===- Scalars.h - Arithmetic on values of any type -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_SCALARS_H
#define VYRE_LIB_TRANSFORMS_UTILS_SCALARS_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// Whether `value` is a size of the launch, or otherwise plainly not zero.
bool isNonZero(mlir::Value value, unsigned depth = 0);

mlir::Value zeroOf(ProgramBuilder &b, mlir::Type type);
Values zerosOf(ProgramBuilder &b, mlir::TypeRange types);
mlir::Value combine(ProgramBuilder &b, Combiner kind, mlir::Value lhs,
                    mlir::Value rhs);
mlir::Value neutralOf(ProgramBuilder &b, Combiner kind, mlir::Type type);
/// Compares bits, so that the two zeros differ and a NaN is itself.
Bool differ(ProgramBuilder &b, mlir::Value lhs, mlir::Value rhs);

/// The bits of a scalar, zero-extended or truncated to the integer `type`.
mlir::Value toBits(ProgramBuilder &b, mlir::Value value, mlir::Type type);
mlir::Value fromBits(ProgramBuilder &b, mlir::Value bits, mlir::Type type);

//===----------------------------------------------------------------------===//

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_SCALARS_H
