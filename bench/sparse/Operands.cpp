//===- Operands.cpp - A matrix, and the dense operands of a job -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "sparse/Operands.h"
#include "Graphs.h"

#include <algorithm>

namespace vyre::bench {

Operands::Operands(const rt::Csr &pattern, const SparseJob &job, uint64_t seed)
    : pattern(&pattern) {
  size_t rows = pattern.nodeCount(),
         elements = rows * std::max(job.columns, 1u);
  size_t sizes[] = {pattern.targets.size(), elements, elements, rows, rows};
  for (size_t i = 0; i < arrays.size(); ++i) {
    Random random(seed, i);
    arrays[i].resize(sizes[i]);
    std::ranges::generate(arrays[i],
                          [&] { return (random.below(2001) - 1000.0) / 1000; });
  }
}

rt::Csr makeBanded(uint32_t rows) {
  constexpr uint32_t reach = 15;
  rt::Csr band;
  band.offsets = {0};
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = std::max(row, reach) - reach;
         column < std::min(row + reach + 1, rows); ++column)
      band.targets.push_back(column);
    band.offsets.push_back(band.targets.size());
  }
  return band;
}

} // namespace vyre::bench
