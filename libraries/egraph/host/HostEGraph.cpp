//===- HostEGraph.cpp - What the host e-graph keeps out of line -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/HostEGraph.h"

#include <cfloat>

namespace vyre::rt {

double detail::boundCost(double own, std::span<const egraph::ClassId> children,
                         std::span<const double> costs) {
  double bound = own == std::floor(own) ? own : own + std::abs(own) * 0x1p-49;
  for (egraph::ClassId child : children) {
    double sum = bound + costs[child];
    // Of these two differences, one is exact.
    bool fellShort = sum - bound < costs[child] || sum - costs[child] < bound;
    bound = fellShort ? std::nextafter(sum, DBL_MAX) : sum;
  }
  return bound;
}

} // namespace vyre::rt
