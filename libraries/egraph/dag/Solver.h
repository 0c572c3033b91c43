//===- Solver.h - Integer programs, solved by CBC ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The solver is a process, since only killing it holds a time limit.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_DAG_SOLVER_H
#define VYRE_LIBRARIES_EGRAPH_DAG_SOLVER_H

#include "Vyre/Runtime/Error.h"

#include <chrono>
#include <optional>
#include <span>
#include <vector>

namespace vyre::rt::detail {

/// Minimises a sum over variables that are 0 or 1.
class BinaryProgram {
public:
  struct Solution {
    /// The variables that are 1.
    std::vector<uint32_t> ones;
    bool isOptimal;
  };
  using Variables = std::span<const uint32_t>;

  void addVariable(uint32_t variable, double cost);
  /// The sum of `added`, less that of `taken`, is at least `bound`.
  void require(Variables added, Variables taken, ptrdiff_t bound);

  /// `start` is a solution. Gives nothing if time was up before another.
  Result<std::optional<Solution>>
  solve(Variables start, std::chrono::steady_clock::time_point deadline) const;

private:
  std::ostringstream objective, constraints, binaries;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_DAG_SOLVER_H
