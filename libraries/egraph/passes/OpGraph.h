//===- OpGraph.h - An e-graph of pure ops -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A node is an op's name above its operands and its form. So a pattern matches
// by names, and gets the types and attributes as one more variable.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_OPGRAPH_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_OPGRAPH_H

#include "Vyre/Runtime/EGraph/SerialEGraph.h"

#include "mlir/IR/Builders.h"

namespace vyre::detail {
using rt::egraph::ClassId;

/// Whether the op's results depend on its operands and attributes alone.
bool isNodeOp(mlir::Operation *op);
/// Whether an attribute of this name promises something of the operands.
bool isFlag(llvm::StringRef name);
/// Whether the op's class is that of its result. Otherwise each result is a
/// node above it.
inline bool standsForResult(mlir::OperationName name) {
  return name.hasTrait<mlir::OpTrait::OneResult>();
}
inline std::string nameOfResult(size_t number) {
  return "@" + std::to_string(number);
}

class OpGraph : public rt::egraph::SerialEGraph, mlir::OpBuilder::Listener {
public:
  /// All of an op but its operands. Its leaf is a node's last child.
  struct Form {
    mlir::Operation *prototype;
    mlir::DictionaryAttr attributes;
    llvm::ArrayRef<mlir::Type> types;
    uint32_t op;
    ClassId leaf;
    bool hasFlags;
  };
  enum class Kind { Op, Form, Result, Leaf, StandIn };
  struct Node {
    Kind kind;
    /// Of an op's or a leaf's form, or of a result.
    uint32_t number = 0;
    /// The first part of the block in which it exists, or is known to be safe.
    uint32_t part = 0;
    /// A copy of the op, which folders and native code can look at.
    mlir::Operation *op = nullptr;
    mlir::Value leaf = {};
  };

  /// The copies stand at the end of `block` until they are dropped.
  explicit OpGraph(mlir::Block &block);
  OpGraph(const OpGraph &) = delete;
  ~OpGraph() override { dropCopies(); }
  void dropCopies();

  /// Gives a value of the block's own its class.
  std::function<ClassId(mlir::Value)> importValue;
  /// That of the nodes that are added now.
  uint32_t part = 0;

  uint32_t formOf(mlir::Operation *op);
  uint32_t formWithoutFlags(mlir::Operation *op);
  const Form &formAt(uint32_t form) const { return forms[form]; }
  const Node &nodeAt(ClassId node) const { return nodes[node]; }
  void lowerPart(ClassId node, uint32_t to) {
    nodes[node].part = std::min(nodes[node].part, to);
  }

  /// Gives the node, not its class. No pattern or folder sees a hidden one.
  ClassId addOp(uint32_t form, llvm::ArrayRef<ClassId> operands,
                bool isHidden = false);
  ClassId resultOf(ClassId node, unsigned number);
  ClassId addLeaf(mlir::Value value);
  /// Says that `by` can stand in for the class of a hidden op, but not the
  /// reverse.
  void allow(ClassId hidden, ClassId by, llvm::StringRef reason);
  /// For an op above flags, its hidden twin. That gets what the op folds to,
  /// which may be defined where the op is poison.
  llvm::DenseMap<ClassId, ClassId> hiddenTwins;

  /// Some value of the class; a constant if it has one.
  mlir::Value valueOf(ClassId id) const { return facts[find(id)].value; }
  mlir::Attribute constantOf(ClassId id) const {
    return facts[find(id)].constant;
  }

  /// Ops that `builder` makes last until `dropDrafts`. These give the class of
  /// a result of one, or of any other value, and the node of one. They give
  /// `noId` where an op is not pure or not valid.
  ClassId classOf(mlir::Value value);
  ClassId nodeOf(mlir::Operation *op);
  void dropDrafts();
  mlir::OpBuilder builder;

  // For explanations, which must be on.
  using SerialEGraph::nameNode;
  rt::detail::Proofs &getProofs() { return proofs.value(); }
  using SerialEGraph::termOf;

  /// Two nodes of different constants that have become equal.
  std::optional<rt::egraph::ClassPair> conflict;

private:
  struct Fact {
    mlir::Value value;
    mlir::Attribute constant;
    ClassId constantNode;
    /// The value depends on an op with flags.
    bool isFlagged;
  };

  ClassId addAs(Node node, uint32_t op, llvm::ArrayRef<ClassId> children);
  mlir::Operation *makeCopy(ClassId node);
  bool isFlagged(ClassId node) const;
  void fold(ClassId node);

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override;
  bool hasAnalysis() const override { return true; }
  bool makeFact(ClassId node, bool isNew) override;
  bool mergeFacts(ClassId root, ClassId loser) override;
  void modify(ClassId) override;

  std::vector<Form> forms;
  llvm::DenseMap<std::tuple<mlir::OperationName, mlir::Attribute,
                            mlir::Attribute, mlir::Type>,
                 uint32_t>
      formNumbers;
  /// By id. `next` is for the node that is being added.
  std::vector<Node> nodes;
  std::vector<Fact> facts;
  Node next{};
  std::vector<ClassId> unfolded;

  /// The operands of prototypes, by type.
  mlir::Block standInBlock;
  llvm::DenseMap<mlir::Type, mlir::Value> standIns;

  mlir::Block &block;
  mlir::Block::iterator end;
  std::vector<mlir::Operation *> copies, drafts;
  llvm::DenseMap<mlir::Operation *, ClassId> nodesOfOps;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_OPGRAPH_H
