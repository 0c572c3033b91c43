//===- Interpreter.h - Runs PDL patterns on an e-graph ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_INTERPRETER_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_INTERPRETER_H

#include "libraries/egraph/passes/OpGraph.h"
#include "libraries/egraph/passes/Pattern.h"

namespace vyre::detail {

/// The e-graph finds where a pattern's ops fit by name. This checks the rest,
/// and adds what the rewrite makes. One thread at a time may use it.
class Interpreter {
public:
  explicit Interpreter(llvm::ArrayRef<GraphPattern> patterns);
  Interpreter(const Interpreter &) = delete;

  /// Gives the rules that work on `graph` from now on. Where one fails, it has
  /// reported why, unless the e-graph has a conflict.
  std::span<const rt::egraph::Rule> rulesFor(OpGraph &graph);

private:
  using Step = GraphPattern::Step;
  class NativeRewriter;

  /// What a slot holds. A single type or value is a list of one.
  struct Item {
    bool isSet;
    mlir::Attribute attribute;
    llvm::SmallVector<mlir::Type, 2> types;
    /// Classes, or an op's node.
    llvm::SmallVector<ClassId, 3> ids;
  };

  mlir::LogicalResult apply(std::span<const ClassId> match);
  bool matchesForm(const Step &step, std::span<const ClassId> match);
  bool passes(const Step &step, std::span<const ClassId> match);
  bool unify(unsigned slot, mlir::Attribute attribute);
  bool unify(llvm::ArrayRef<unsigned> slots, mlir::TypeRange types);
  bool takeResults(const Step &step);

  mlir::LogicalResult run(const Step &step);
  mlir::LogicalResult create(const Step &step);
  llvm::SmallVector<mlir::Type> typesFor(const Step &step,
                                         mlir::OperationState &state);
  mlir::LogicalResult replace(ClassId node, llvm::ArrayRef<ClassId> by);
  mlir::LogicalResult unite(ClassId from, ClassId to);
  mlir::LogicalResult callNative(const Step &step);
  llvm::SmallVector<ClassId> idsOf(llvm::ArrayRef<unsigned> slots) const;
  llvm::SmallVector<ClassId> resultsOf(ClassId node);
  mlir::LogicalResult refuse(const llvm::Twine &cause);

  std::vector<rt::egraph::Rule> rules;
  OpGraph *graph = nullptr;
  /// The form that a step makes, by the step and all that it was given.
  llvm::DenseMap<llvm::SmallVector<const void *, 8>, uint32_t> forms;
  /// Hashes of the matches that were applied, if native code saw their values.
  llvm::DenseSet<size_t> applied;

  const GraphPattern *pattern = nullptr;
  rt::egraph::Matches *matches = nullptr;
  std::vector<Item> items;
  bool hasFailed = false;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_INTERPRETER_H
