//===- Vectors.h - The ops of vector, element by element --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_VECTORS_H
#define VYRE_LIB_TRANSFORMS_UTILS_VECTORS_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// The scalars that stand for each vector, with its last axis changing fastest.
class Elements {
public:
  bool knows(mlir::Value vector) const { return known.contains(vector); }
  /// A value that is no vector is its own one element.
  Values of(mlir::ValueRange values) const;
  /// A value that is no vector is the same at each `index`.
  mlir::Value at(mlir::Value value, int64_t index) const;
  /// Shares `scalars` out among `values`, and replaces those that are no
  /// vectors.
  void define(mlir::ValueRange values, mlir::ValueRange scalars);

private:
  llvm::DenseMap<mlir::Value, Values> known;
};

/// 1 unless `type` is a vector.
int64_t countElements(mlir::Type type);

/// Computes the elements of all results of `op`, which is of the `vector`
/// dialect. Reports an op that does more than compute.
mlir::FailureOr<Values> computeElements(mlir::Operation *op,
                                        const Elements &elements);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_VECTORS_H
