//===- Extent.h - The memory that a memref covers ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_HOSTTOLLVM_EXTENT_H
#define VYRE_LIB_CONVERSION_HOSTTOLLVM_EXTENT_H

#include "mlir/IR/Builders.h"

namespace vyre::detail {

/// All are of type `index`, and count elements from the base.
struct Extent {
  /// Builds the ops that compute these of a strided `array`.
  Extent(mlir::ImplicitLocOpBuilder &b, mlir::Value array);

  mlir::Value base, offset, low, length;
  llvm::SmallVector<mlir::Value> sizes, strides;
};

/// The memref that `array` is a view of, with the same base and elements, or
/// null. Unless it `mayReach` further, the view lies inside it.
mlir::Value getViewed(mlir::Value array, bool mayReach);
/// The end of the chain of those.
mlir::Value getWhole(mlir::Value array);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_HOSTTOLLVM_EXTENT_H
