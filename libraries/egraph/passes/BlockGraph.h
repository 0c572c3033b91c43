//===- BlockGraph.h - A block's ops in an e-graph ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_BLOCKGRAPH_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_BLOCKGRAPH_H

#include "libraries/egraph/passes/OpGraph.h"

namespace vyre::detail {

using CostFunction = std::function<double(mlir::Operation *)>;

/// Ops that are no nodes cut the block into parts. A class is computed in the
/// first part that had it, from nodes that can stand there. So each value
/// dominates its uses, and an op that may trap does not move past a guard.
class BlockGraph {
public:
  BlockGraph(mlir::Block &block, bool explains);

  /// Chooses a node for each class, and gives whether that is cheaper than the
  /// block is now.
  mlir::FailureOr<bool> choose(const CostFunction &costOf);
  /// A remark for each op that changes. Explanations must be on.
  void explainChoices();
  /// Makes the block what was chosen. The e-graph is of no more use then.
  void rewrite();
  /// The rules that make two nodes equal. Explanations must be on.
  std::string blame(rt::egraph::ClassPair nodes);

  OpGraph graph;

private:
  /// A value's class; that of what it would be if no op had flags; and a class
  /// for its uses, which may take either. All are one unless it depends on
  /// flags.
  struct Classes {
    ClassId exact, plain, used;
  };
  struct Original {
    mlir::Operation *op;
    ClassId node;
    uint32_t part;
  };

  // BlockGraph.cpp
  Classes import(mlir::Value value, unsigned depth);
  ClassId addOp(mlir::Operation *op, unsigned depth,
                llvm::SmallVectorImpl<Classes> &results);
  bool isPrivate(mlir::Value outer) const;
  std::vector<uint32_t> findParts();
  uint32_t earliestPartOf(ClassId node, std::span<const uint32_t> parts) const;
  ClassId chosenFor(ClassId id) const { return chosen[graph.find(id)]; }
  /// Calls `visit(root, node)` for the chosen nodes below `id`, children first,
  /// but for the classes that are `done`.
  void walk(ClassId id, std::vector<bool> &done,
            llvm::function_ref<void(ClassId, ClassId)> visit) const;

  // Remarks.cpp
  std::string describe(uint32_t term, unsigned depth);

  mlir::Block &block;
  std::vector<Original> originals;
  llvm::DenseSet<mlir::Operation *> isOriginal;
  /// For an op that is no node, the part after it.
  llvm::DenseMap<mlir::Operation *, uint32_t> partsAfter;
  llvm::DenseMap<mlir::Value, Classes> classes;
  llvm::DenseSet<mlir::Value> isExpanded;
  /// The results of originals that other ops use.
  std::vector<mlir::Value> roots;
  /// Outer values that only originals use, and that may thus go with them.
  std::vector<mlir::Value> privateValues;

  /// By node: its first op in the block, or null. By root: the chosen node.
  std::vector<mlir::Operation *> firstOps;
  std::vector<ClassId> chosen;
  double costBefore = 0, costAfter = 0;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_BLOCKGRAPH_H
