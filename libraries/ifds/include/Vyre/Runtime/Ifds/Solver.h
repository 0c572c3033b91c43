//===- Solver.h - What valid paths reach ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   VYRE_LET(tables, upload(device, problem.tables));
//   VYRE_LET(graph, Supergraph::explode(primitives, problem.layout, tables));
//   VYRE_LET(solver, Solver::prepare(graph));
//   VYRE_TRY(solver.solve(problem.seeds));
//   VYRE_LET(node, problem.layout.numberOf({proc, block, fact}));
//   VYRE_LET(holds, solver.isReached(node));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_IFDS_SOLVER_H
#define VYRE_RUNTIME_IFDS_SOLVER_H

#include "Vyre/Runtime/Ifds/Supergraph.h"

namespace vyre::rt::ifds {

enum class Paths {
  /// Every return closes its own call.
  Matched,
  /// A path may also leave the procedure that it started in.
  Unbalanced,
  /// Labels are ignored.
  Any
};

/// How each node was reached. It is on the host, and outlives its solver.
class Witnesses {
public:
  /// The nodes of a valid path from a seed, or none if `node` was not reached.
  /// Nested calls can make it exponentially long, so one with more than 2^22
  /// nodes, and more than there are path edges, is an error.
  Result<std::vector<uint32_t>> pathTo(uint32_t node) const;

private:
  friend class Solver;
  struct Trace;
  explicit Witnesses(std::shared_ptr<const Trace> trace)
      : trace(std::move(trace)) {}
  std::shared_ptr<const Trace> trace;
};

struct SolverOptions {
  /// How many path edges, summaries and slots of the hash set there is room for
  /// at first; by default, that follows the size of the graph. All three grow.
  std::optional<uint32_t> initialCapacity;
};

struct SolverStatistics {
  /// Both are 0 if the labels did not matter.
  uint32_t pathEdges = 0, summaries = 0;
  /// How often the solve stopped to grow.
  uint32_t growths = 0;
};

/// Answers queries on one graph. Each `solve` replaces the result of the last,
/// and reuses only its memory. Threads may share a graph, but not a solver.
class Solver {
public:
  /// Starts to index the calls. The first solve reports it if that fails.
  static Result<Solver> prepare(Supergraph graph,
                                const SolverOptions &options = {});
  Solver(Solver &&) noexcept;
  Solver &operator=(Solver &&) noexcept;
  ~Solver();

  /// Waits for the device once, and again whenever it must grow. The result
  /// stays there. After an error there is no result.
  Status solve(std::span<const uint32_t> seeds, Paths paths = Paths::Matched);

  /// A bit for each node. The seeds count as reached.
  const Words &reached() const;
  Result<bool> isReached(uint32_t node) const;
  Result<uint32_t> countReached() const;
  /// In ascending order.
  Result<std::vector<uint32_t>> listReached() const;
  Result<Witnesses> witnesses() const;
  const SolverStatistics &statistics() const;

private:
  struct State;
  explicit Solver(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

} // namespace vyre::rt::ifds

#endif // VYRE_RUNTIME_IFDS_SOLVER_H
