//===- Operands.h - A matrix, and the dense operands of a job ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_SPARSE_OPERANDS_H
#define VYRE_BENCH_SPARSE_OPERANDS_H

#include "Vyre/Runtime/Csr.h"

#include <array>

namespace vyre::bench {

/// A function of Kernels.mlir.
struct SparseJob {
  const char *name, *function;
  /// Of the first two dense operands; 0 makes them vectors.
  uint32_t columns = 0;
  bool isWide = false, usesMatrix = true;
};

struct Operands {
  Operands(const rt::Csr &pattern, const SparseJob &job, uint64_t seed);

  const rt::Csr *pattern;
  /// The matrix's values, and the four dense operands.
  std::array<std::vector<double>, 5> arrays;
};

/// The 31 diagonals in the middle.
rt::Csr makeBanded(uint32_t rows);

} // namespace vyre::bench

#endif // VYRE_BENCH_SPARSE_OPERANDS_H
