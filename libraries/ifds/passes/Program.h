//===- Program.h - An analysis's rules, with their control flow -*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_PROGRAM_H
#define VYRE_LIBRARIES_IFDS_PASSES_PROGRAM_H

#include "Vyre/Passes/Dataflow.h"

namespace vyre::dataflow {

/// The flow functions of a module. A stretch is a row of actions without a
/// branch, which ends at a call, and becomes one block of the IFDS problem. So
/// only facts that outlive a stretch need nodes. Facts have numbers, which
/// differ from one procedure to the next.
class Program {
public:
  static constexpr uint32_t none = ~0u;
  /// Within a procedure.
  static constexpr uint32_t entryBlock = 0, exitBlock = 1;

  struct Range {
    uint32_t begin = 0, end = 0;
  };
  struct Rule {
    /// `none` for a kill.
    uint32_t from, to;
  };
  struct Action {
    mlir::Operation *op;
    Range rules;
  };
  struct Stretch {
    uint32_t proc;
    /// What it is named after.
    mlir::Operation *op;
    Range actions = {}, crossings = {};
    llvm::SmallVector<uint32_t, 2> successors = {};
  };
  /// Before an action of a stretch, or at its end.
  struct Point {
    uint32_t stretch, action;
  };
  /// A call of one callee.
  struct Crossing {
    mlir::Operation *call;
    Point from;
    uint32_t callee, returnSite;
    Range enter, leave;
  };
  struct Procedure {
    /// The first procedure is the module, which calls the entries.
    mlir::Operation *op;
    Range stretches = {};
    uint32_t zero = 0;
    llvm::DenseMap<uint64_t, uint32_t> numbers =
        llvm::DenseMap<uint64_t, uint32_t>();
    /// The facts that have nodes.
    std::vector<uint32_t> columns = {};
  };

  Program(Analysis &analysis, mlir::Operation *module, bool splitsLines);

  /// Fills in the columns.
  rt::Result<rt::ifds::Problem> makeProblem();

  llvm::ArrayRef<Rule> rulesOf(Range range) const {
    return llvm::ArrayRef(rules).slice(range.begin, range.end - range.begin);
  }
  rt::ifds::Node nodeOf(uint32_t stretch, uint32_t fact) const {
    uint32_t proc = stretches[stretch].proc;
    return {proc, stretch - procs[proc].stretches.begin, columnOf[fact]};
  }
  static Fact landing(uint32_t position) { return {position, Fact::Landing}; }
  static bool isLanding(Fact fact) {
    return fact.numberOf(Fact::Landing).has_value();
  }

  std::vector<Procedure> procs;
  std::vector<Stretch> stretches;
  std::vector<Action> actions;
  std::vector<Rule> rules;
  std::vector<Crossing> crossings;
  std::vector<Fact> facts;
  /// Of each fact, or `none`.
  std::vector<uint32_t> columnOf;
  /// A stretch and a fact.
  std::vector<std::pair<uint32_t, uint32_t>> watched;
  /// Before each op, and after it.
  llvm::DenseMap<mlir::Operation *, std::pair<Point, Point>> points;
};

} // namespace vyre::dataflow

#endif // VYRE_LIBRARIES_IFDS_PASSES_PROGRAM_H
