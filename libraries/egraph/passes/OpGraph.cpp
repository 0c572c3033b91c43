//===- OpGraph.cpp - An e-graph of pure ops -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/OpGraph.h"

#include "libraries/egraph/passes/Linalg.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace vyre::detail;
using vyre::rt::egraph::noId;

/// Such a value may stand for any other, which would make all of them equal.
static bool isUndefined(Operation *op) {
  StringRef name = op ? op->getName().getStringRef() : "";
  return name.ends_with(".poison") || name.ends_with(".undef");
}

bool vyre::detail::isNodeOp(Operation *op) {
  return op->getNumResults() != 0 &&
         !op->mightHaveTrait<OpTrait::IsTerminator>() &&
         (op->getNumRegions() == 0 || hasImpliedBody(op->getName())) &&
         isMemoryEffectFree(op) && !isUndefined(op);
}

bool vyre::detail::isFlag(StringRef name) {
  return llvm::is_contained<StringRef>({"overflowFlags", "fastmath",
                                        "fastmathFlags", "isExact", "nonNeg",
                                        "isDisjoint", "noWrapFlags"},
                                       name);
}

OpGraph::OpGraph(Block &block)
    : builder(block.getParent()->getContext(), this), block(block),
      end(block.mightHaveTerminator() ? std::prev(block.end()) : block.end()) {
  builder.setInsertionPoint(&block, end);
}

void OpGraph::dropCopies() {
  dropDrafts();
  for (Operation *op : copies)
    op->dropAllReferences();
  for (Operation *op : std::exchange(copies, {}))
    op->erase();
}

/// Gives null if the op has no flags that are set.
static Operation *cloneWithoutFlags(Operation *op) {
  auto properties =
      dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
  NamedAttrList kept;
  for (NamedAttribute each :
       properties ? properties.getValue() : ArrayRef<NamedAttribute>())
    if (!isFlag(each.getName()))
      kept.push_back(each);
  if (!properties || kept.getAttrs().size() == properties.size())
    return nullptr;
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(),
                       op->getRawDictionaryAttrs().getValue());
  state.propertiesAttr = kept.getDictionary(op->getContext());
  Operation *plain = Operation::create(state);
  if (plain->getPropertiesAsAttribute() != properties)
    return plain;
  plain->destroy();
  return nullptr;
}

uint32_t OpGraph::formOf(Operation *op) {
  MLIRContext *context = op->getContext();
  // Linalg keeps a cache among the attributes.
  NamedAttrList others(op->getRawDictionaryAttrs());
  others.erase("linalg.memoized_indexing_maps");
  auto type =
      FunctionType::get(context, op->getOperandTypes(), op->getResultTypes());
  auto [place, isNew] =
      formNumbers.try_emplace({op->getName(), op->getPropertiesAsAttribute(),
                               others.getDictionary(context), type},
                              forms.size());
  uint32_t number = place->second;
  if (!isNew)
    return number;
  Operation *prototype = copies.emplace_back(op->clone());
  Operation *plain = cloneWithoutFlags(op);
  if (plain)
    plain->destroy();
  // It outlives the operands of a draft.
  for (OpOperand &operand : prototype->getOpOperands()) {
    Value &standIn = standIns[operand.get().getType()];
    standIn = standIn ? standIn
                      : standInBlock.addArgument(operand.get().getType(),
                                                 op->getLoc());
    operand.set(standIn);
  }
  ClassId leaf = addAs({Kind::Form, number},
                       registry.intern("@form" + std::to_string(number)), {});
  forms.push_back({prototype, op->getAttrDictionary(), type.getResults(),
                   registry.intern(op->getName().getStringRef()), leaf,
                   plain != nullptr});
  return number;
}

uint32_t OpGraph::formWithoutFlags(Operation *op) {
  Operation *plain = cloneWithoutFlags(op);
  uint32_t form = formOf(plain ? plain : op);
  if (plain)
    plain->destroy();
  return form;
}

ClassId OpGraph::addAs(Node node, uint32_t op, ArrayRef<ClassId> children) {
  next = node;
  next.part = node.kind == Kind::Form ? 0 : part;
  Ids ids(children.data(), children.size());
  addNode(op, ids);
  return findNode(op, ids);
}

ClassId OpGraph::addOp(uint32_t form, ArrayRef<ClassId> operands,
                       bool isHidden) {
  SmallVector<ClassId> children(operands);
  children.push_back(forms[form].leaf);
  ClassId before = idCount();
  ClassId node =
      addAs({Kind::Op, form},
            isHidden ? registry.intern("@hidden") : forms[form].op, children);
  if (Operation *op = nodes[node].op;
      node == before && !standsForResult(op->getName()))
    for (unsigned i = 0; i < op->getNumResults(); ++i)
      resultOf(node, i);
  return node;
}

ClassId OpGraph::resultOf(ClassId node, unsigned number) {
  Operation *op = nodes[node].op;
  if (standsForResult(op->getName()))
    return find(node);
  return find(addAs({Kind::Result, number, 0, op},
                    registry.intern(nameOfResult(number)), node));
}

ClassId OpGraph::addLeaf(Value value) {
  return addAs({.kind = Kind::Leaf, .leaf = value},
               registry.intern("@value" + std::to_string(idCount())), {});
}

void OpGraph::allow(ClassId hidden, ClassId by, StringRef reason) {
  // An op of its own keeps two classes with one stand-in apart.
  uint32_t op = registry.intern("@for" + std::to_string(hidden));
  merge(hidden, addAs({Kind::StandIn}, op, by), reason);
}

//===----------------------------------------------------------------------===//
// Drafts
//===----------------------------------------------------------------------===//

void OpGraph::notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) {
  if (op->getBlock() == &block)
    drafts.push_back(op);
}

void OpGraph::dropDrafts() {
  for (; !drafts.empty(); drafts.pop_back()) {
    nodesOfOps.erase(drafts.back());
    drafts.back()->dropAllUses();
    drafts.back()->erase();
  }
}

ClassId OpGraph::nodeOf(Operation *op) {
  if (auto found = nodesOfOps.find(op); found != nodesOfOps.end())
    return found->second;
  if (!llvm::is_contained(drafts, op) || failed(verify(op)) || !isNodeOp(op))
    return noId;
  SmallVector<ClassId> operands;
  for (Value operand : op->getOperands())
    if (operands.emplace_back(classOf(operand)) == noId)
      return noId;
  ClassId node = addOp(formOf(op), operands);
  return nodesOfOps[op] = node;
}

ClassId OpGraph::classOf(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !(nodesOfOps.contains(op) || llvm::is_contained(drafts, op)))
    return importValue(value);
  ClassId node = nodeOf(op);
  return node == noId ? noId
                      : resultOf(node, cast<OpResult>(value).getResultNumber());
}

//===----------------------------------------------------------------------===//
// Constants, and each op's own folder
//===----------------------------------------------------------------------===//

Operation *OpGraph::makeCopy(ClassId node) {
  Operation *op =
      copies.emplace_back(forms[nodes[node].number].prototype->clone());
  block.getOperations().insert(end, op);
  for (OpOperand &operand : op->getOpOperands())
    operand.set(valueOf(childrenOf(node)[operand.getOperandNumber()]));
  nodesOfOps[op] = node;
  return op;
}

bool OpGraph::isFlagged(ClassId node) const {
  return (nodes[node].kind == Kind::Op && forms[nodes[node].number].hasFlags) ||
         llvm::any_of(childrenOf(node), [&](ClassId child) {
           return facts[find(child)].isFlagged;
         });
}

bool OpGraph::makeFact(ClassId node, bool isNew) {
  if (isNew) {
    Node &made = nodes.emplace_back(next);
    if (made.kind == Kind::Op)
      made.op = makeCopy(node);
    Value value = made.leaf;
    if (made.kind == Kind::Result)
      value = made.op->getResult(made.number);
    else if (made.op && standsForResult(made.op->getName()))
      value = made.op->getResult(0);
    facts.push_back({value, {}, node, isFlagged(node)});
    if (value && !isUndefined(value.getDefiningOp()))
      matchPattern(value, m_Constant(&facts.back().constant));
  }
  if (nodes[node].kind == Kind::Op && !facts[node].constant &&
      opOf(node) == forms[nodes[node].number].op)
    unfolded.push_back(node);
  return false;
}

bool OpGraph::mergeFacts(ClassId root, ClassId loser) {
  Fact &kept = facts[root], &other = facts[loser];
  auto isNumber = [](Attribute constant) {
    return isa_and_present<IntegerAttr, FloatAttr, DenseElementsAttr>(constant);
  };
  if (isNumber(kept.constant) && isNumber(other.constant) &&
      kept.constant != other.constant && !conflict)
    conflict = {kept.constantNode, other.constantNode};
  auto rank = [](const Fact &fact) {
    return std::tuple(bool(fact.value), bool(fact.constant), !fact.isFlagged);
  };
  if (rank(other) <= rank(kept))
    return false;
  kept = other;
  return true;
}

void OpGraph::modify(ClassId) {
  while (!unfolded.empty())
    for (ClassId node : std::exchange(unfolded, {}))
      if (isNode(node) && !conflict)
        fold(node);
}

void OpGraph::fold(ClassId node) {
  Operation *op = nodes[node].op;
  SmallVector<ClassId> operands(childrenOf(node).begin(),
                                childrenOf(node).end() - 1);
  SmallVector<Attribute> constants;
  for (auto [operand, id] : llvm::zip(op->getOpOperands(), operands)) {
    if (isUndefined(valueOf(id).getDefiningOp()))
      return;
    operand.set(valueOf(id));
    constants.push_back(constantOf(id));
  }
  bool isOneWay = isFlagged(node) && llvm::is_contained(constants, Attribute());
  if (isOneWay && !hiddenTwins.contains(node))
    return;
  SmallVector<OpFoldResult> folded;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      failed(op->fold(constants, folded)))
    return;

  part = nodes[node].part;
  if (folded.empty()) {
    // The op has changed in place, and others may use its results.
    llvm::append_range(folded, builder.clone(*op)->getResults());
    nodes[node].op = makeCopy(node);
  }
  for (auto [number, result] : llvm::enumerate(folded)) {
    auto value = dyn_cast_if_present<Value>(result);
    Type type = op->getResult(number).getType();
    if (auto constant = dyn_cast_if_present<Attribute>(result))
      if (Operation *made = op->getDialect()->materializeConstant(
              builder, constant, type, op->getLoc()))
        value = made->getResult(0);
    if (!value || value.getType() != type || isUndefined(value.getDefiningOp()))
      continue;
    ClassId from =
        resultOf(proofs ? addOp(nodes[node].number, operands) : node, number);
    ClassId to = classOf(value);
    if (to != noId && isOneWay)
      allow(resultOf(hiddenTwins[node], number), to, "fold");
    else if (to != noId)
      merge(from, to, "fold");
  }
  dropDrafts();
}
