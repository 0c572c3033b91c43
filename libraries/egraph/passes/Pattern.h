//===- Pattern.h - A PDL pattern, for an e-graph ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_PATTERN_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_PATTERN_H

#include "Vyre/Runtime/EGraph/Rules.h"

#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/IR/PatternMatch.h"

#include <set>

namespace vyre::detail {

/// What the IR and the patterns have of each op.
struct Sighting {
  std::set<unsigned> operandCounts, resultCounts;
  bool isEverPure = false, hasEffects = false;
};
using Sightings = llvm::DenseMap<mlir::OperationName, Sighting>;

/// One way to give each range of a `pdl.pattern` a length. Each of its values
/// has a slot.
struct GraphPattern {
  using Slots = llvm::SmallVector<unsigned, 3>;
  static constexpr unsigned noSlot = ~0u;

  /// An op of the pattern or of its rewrite.
  struct Step {
    enum Kind {
      Operand,
      Match,
      Result,
      Constraint,
      Create,
      Range,
      Native,
      Replace
    };

    Kind kind;
    mlir::Operation *source;
    Slots results = {}, operands = {}, attributes = {}, types = {};
    /// The rule's variables: an operand's, or for a match its children's.
    Slots variables = {};
    llvm::SmallVector<mlir::StringAttr, 2> attributeNames = {};
    mlir::OperationName name = source->getName();
    /// Which result, or for a match how many there must be. `noSlot` is all.
    unsigned number = noSlot;
    const mlir::PDLRewriteFunction *native = nullptr;
  };
  /// What is known of a slot before a match.
  struct Slot {
    mlir::PDLValue::Kind kind;
    mlir::Attribute attribute = {};
    std::optional<llvm::SmallVector<mlir::Type, 1>> types = {};
    /// For an attribute, that of its type.
    unsigned typeSlot = noSlot;
  };

  mlir::pdl::PatternOp source;
  std::vector<Slot> slots;
  std::vector<Step> matcher, rewriter;
  /// Once it is compiled, one rule without callbacks.
  std::vector<rt::egraph::Rule> rule;
  /// Native code gets values, and may see more in them later.
  bool inspectsValues = false;
  /// It names a flag or gives native code an op, and so matches ops with flags.
  bool seesFlags = false;
};

/// Adds the ops that a pattern creates.
void noteCreatedOps(mlir::pdl::PatternOp pattern, Sightings &sightings);
/// Appends its variants, or reports why an e-graph cannot take it.
mlir::LogicalResult compilePattern(mlir::pdl::PatternOp pattern,
                                   const Sightings &sightings,
                                   const mlir::PDLPatternModule &natives,
                                   std::vector<GraphPattern> &patterns);
/// Its symbol, or else its place.
std::string nameOf(mlir::pdl::PatternOp pattern);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_PATTERN_H
