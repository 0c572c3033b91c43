//===- BlockGraph.cpp - A block's ops in an e-graph -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/BlockGraph.h"

#include "Vyre/Runtime/EGraph/Extraction.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using rt::egraph::noId;
using Kind = OpGraph::Kind;

/// Patterns see this many ops deep into what other blocks compute.
constexpr unsigned outerDepth = 4;

BlockGraph::BlockGraph(Block &block, bool explains)
    : graph(block), block(block) {
  if (explains)
    graph.enableExplanations();
  graph.importValue = [this](Value value) { return import(value, 0).exact; };
  uint32_t part = 0;
  for (Operation &op : block) {
    // In a graph region, an op may use what comes after it.
    auto isReady = [&](Value operand) {
      Operation *producer = operand.getDefiningOp();
      return !producer || producer->getBlock() != &block ||
             isOriginal.contains(producer) || partsAfter.contains(producer);
    };
    if (isNodeOp(&op) && llvm::all_of(op.getOperands(), isReady)) {
      originals.push_back({&op, noId, part});
      isOriginal.insert(&op);
    } else {
      partsAfter[&op] = ++part;
    }
  }
  for (const Original &each : originals) {
    for (Value result : each.op->getResults())
      if (!llvm::all_of(result.getUsers(), [&](Operation *user) {
            return isOriginal.contains(user);
          }))
        roots.push_back(result);
    for (Value operand : each.op->getOperands())
      if (isExpanded.insert(operand).second && isPrivate(operand))
        privateValues.push_back(operand);
  }
  isExpanded.clear();
  for (Original &each : originals) {
    graph.part = each.part;
    SmallVector<Classes> results;
    each.node = addOp(each.op, outerDepth, results);
    for (auto [result, ids] : llvm::zip(each.op->getResults(), results))
      classes[result] = ids;
  }
}

bool BlockGraph::isPrivate(Value outer) const {
  Operation *op = outer.getDefiningOp();
  // Work must not move from there into a block that may run more often.
  auto branch = dyn_cast<RegionBranchOpInterface>(block.getParentOp());
  bool runsOnce = op && branch && branch->getBlock() == op->getBlock() &&
                  block.isEntryBlock() && !branch.hasLoop() &&
                  !isa<LoopLikeOpInterface>(*branch);
  return op && op->getBlock() != &block &&
         (runsOnce || op->hasTrait<OpTrait::ConstantLike>()) &&
         op->getNumResults() == 1 && isNodeOp(op) &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           return isOriginal.contains(user);
         });
}

/// An op with flags may give poison where the one without does not, so the two
/// are never equal. Gives the node that stands for the op as it is.
ClassId BlockGraph::addOp(Operation *op, unsigned depth,
                          SmallVectorImpl<Classes> &results) {
  SmallVector<ClassId> exact, plain, used;
  for (Value operand : op->getOperands()) {
    Classes ids = import(operand, depth);
    exact.push_back(ids.exact);
    plain.push_back(ids.plain);
    used.push_back(ids.used);
  }
  uint32_t form = graph.formOf(op);
  ClassId node = graph.addOp(form, exact);
  ClassId twin = graph.addOp(
      graph.formAt(form).hasFlags ? graph.formWithoutFlags(op) : form, plain);
  ClassId kept =
      twin == node ? node : graph.addOp(form, used, /*isHidden=*/true);
  if (kept != node)
    graph.hiddenTwins[node] = kept;
  for (unsigned i = 0; i < op->getNumResults(); ++i) {
    Classes ids{graph.resultOf(node, i), graph.resultOf(twin, i),
                graph.resultOf(kept, i)};
    if (kept != node) {
      graph.allow(ids.used, ids.exact, "definition");
      graph.allow(ids.used, ids.plain, "dropping flags");
    }
    results.push_back(ids);
  }
  return kept;
}

BlockGraph::Classes BlockGraph::import(Value value, unsigned depth) {
  Operation *op = value.getDefiningOp();
  llvm::SaveAndRestore part(graph.part, partsAfter.lookup(op));
  if (!classes.contains(value)) {
    ClassId leaf = graph.addLeaf(value);
    classes[value] = {leaf, leaf, leaf};
  }
  // An op without operands may depend on where it stands, as `linalg.index`
  // does.
  if (depth == 0 || !op || op->getBlock() == &block || !isNodeOp(op) ||
      (op->getNumOperands() == 0 && !op->hasTrait<OpTrait::ConstantLike>()) ||
      llvm::any_of(
          op->getOperands(),
          [&](Value operand) { return operand.getParentBlock() == &block; }) ||
      !isExpanded.insert(value).second)
    return classes[value];
  SmallVector<Classes> results;
  addOp(op, depth - 1, results);
  Classes ids = results[cast<OpResult>(value).getResultNumber()];
  if (ids.used == ids.exact)
    graph.merge(classes[value].exact, ids.exact, "definition");
  else
    graph.allow(ids.used, classes[value].exact, "definition");
  return classes[value] = ids;
}

//===----------------------------------------------------------------------===//
// Choosing
//===----------------------------------------------------------------------===//

/// Upstream calls several divisions of integers speculatable, whatever by.
static bool mayTrap(Operation *op) {
  StringRef name = op->getName().stripDialect();
  return !isSpeculatable(op) ||
         (getElementTypeOrSelf(op->getResult(0)).isIntOrIndex() &&
          (name.contains("div") || name.contains("rem") || name == "apply"));
}

uint32_t BlockGraph::earliestPartOf(ClassId id,
                                    std::span<const uint32_t> parts) const {
  const OpGraph::Node &node = graph.nodeAt(id);
  bool isBound = node.kind == Kind::Leaf ||
                 (node.kind == Kind::Op && node.part != 0 && mayTrap(node.op));
  uint32_t part = isBound ? node.part : 0;
  for (ClassId child : graph.childrenOf(id))
    part = std::max(part, parts[child]);
  return part;
}

/// By root: the part in which the class is computed, at the earliest.
std::vector<uint32_t> BlockGraph::findParts() {
  std::vector<uint32_t> parts(graph.idCount(), noId);
  firstOps.assign(graph.idCount(), nullptr);
  auto fix = [&](ClassId id, uint32_t part) {
    if (id = graph.find(id); !graph.constantOf(id))
      parts[id] = std::min(parts[id], part);
  };
  for (Original &each : originals) {
    each.node =
        graph.findNode(graph.opOf(each.node), graph.childrenOf(each.node));
    graph.lowerPart(each.node, each.part);
    if (!firstOps[each.node])
      firstOps[each.node] = each.op;
    for (Value result : each.op->getResults())
      fix(classes[result].used, each.part);
  }
  std::vector<ClassId> work;
  for (ClassId node = graph.idCount(); node--;) {
    if (graph.nodeAt(node).kind == Kind::Leaf)
      fix(node, graph.nodeAt(node).part);
    if (graph.isNode(node))
      work.push_back(node);
  }
  std::vector<uint32_t> fixed = parts;
  while (!work.empty()) {
    ClassId node = work.back(), root = graph.find(node);
    work.pop_back();
    if (uint32_t part =
            fixed[root] == noId ? earliestPartOf(node, parts) : noId;
        part < parts[root]) {
      parts[root] = part;
      graph.forEachUse(root, [&](ClassId user) { work.push_back(user); });
    }
  }
  return parts;
}

FailureOr<bool> BlockGraph::choose(const CostFunction &costOf) {
  std::vector<uint32_t> parts = findParts();
  std::vector<double> costs(graph.idCount()),
      ofConstants(graph.idCount(), INFINITY);
  std::vector<ClassId> nodes;
  double least = 1;
  for (ClassId id = 0; id < graph.idCount(); ++id) {
    const OpGraph::Node &node = graph.nodeAt(id);
    if (!graph.isNode(id))
      continue;
    nodes.push_back(id);
    if (node.kind != Kind::Op)
      continue;
    costs[id] = costOf(node.op);
    if (!(costs[id] >= 0))
      return block.getParentOp()->emitError(
                 "expected a cost of at least 0 for '")
             << node.op->getName() << "', found " << costs[id];
    // The block may have an op that should never be chosen.
    costs[id] = std::min(costs[id], 1e200);
    least = std::min(least, costs[id] > 0 ? costs[id] : least);
    if (node.op->hasTrait<OpTrait::ConstantLike>())
      ofConstants[graph.find(id)] = costs[id];
  }
  DenseSet<Value> isPriced(llvm::from_range, privateValues);
  for (ClassId id : nodes)
    if (Value leaf = graph.nodeAt(id).leaf; leaf && isPriced.contains(leaf))
      costBefore += costs[id] =
          std::clamp(costOf(leaf.getDefiningOp()), 0.0, 1e200);
  for (const Original &each : originals)
    costBefore += costs[each.node];

  // Among equals, what is there already wins.
  rt::egraph::Snapshot snapshot = graph.toSnapshot([&](ClassId id) {
    bool isNew = graph.nodeAt(id).kind == Kind::Op && !firstOps[id];
    return costs[id] + (isNew ? least * 0x1p-20 : 0);
  });
  std::vector<std::vector<uint32_t>> starts(1);
  std::vector<uint32_t> rows(graph.idCount());
  for (auto [row, id] : llvm::enumerate(nodes)) {
    rows[id] = row;
    ClassId root = graph.find(id);
    // An op that folds to a constant may still give poison.
    bool isWorse =
        graph.childrenOf(id).size() > 1 && costs[id] >= ofConstants[root];
    snapshot.subsumed.push_back(isWorse ||
                                earliestPartOf(id, parts) > parts[root]);
  }
  for (const Original &each : llvm::reverse(originals))
    starts[0].push_back(rows[each.node]);
  std::vector<ClassId> wanted;
  wanted.reserve(roots.size());
  for (Value root : roots)
    wanted.push_back(graph.find(classes[root].used));
  rt::Result<rt::egraph::Extraction> best =
      extractDag(snapshot, wanted, starts);
  if (!best)
    return false;

  chosen.assign(graph.idCount(), noId);
  for (uint32_t row : rowsOfTerms(snapshot, *best, wanted)) {
    chosen[snapshot.classes[row]] = nodes[row];
    costAfter += costs[nodes[row]];
  }
  return costAfter < costBefore * (1 - 1e-12);
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

void BlockGraph::walk(ClassId id, std::vector<bool> &done,
                      function_ref<void(ClassId, ClassId)> visit) const {
  for (std::vector<ClassId> stack{graph.find(id)}; !stack.empty();) {
    ClassId root = stack.back();
    size_t size = stack.size();
    for (ClassId child : llvm::reverse(graph.childrenOf(chosen[root])))
      if (!done[child])
        stack.push_back(child);
    if (stack.size() != size)
      continue;
    stack.pop_back();
    if (!done[root])
      visit(root, chosen[root]);
    done[root] = true;
  }
}

void BlockGraph::rewrite() {
  std::vector<bool> done(graph.idCount());
  // By root: a value, or the first result of an op of several.
  std::vector<Value> values(graph.idCount());
  DenseSet<Operation *> isKept;
  Operation *place = nullptr;
  auto emit = [&](ClassId root, ClassId id) {
    const OpGraph::Node &node = graph.nodeAt(id);
    OpGraph::Ids children = graph.childrenOf(id);
    values[root] = children.empty() ? node.leaf : values[children[0]];
    if (node.kind == Kind::Result)
      values[root] = values[root].getDefiningOp()->getResult(node.number);
    if (node.kind != Kind::Op)
      return;
    Operation *op = firstOps[id];
    if (!op) {
      op = OpBuilder(place).clone(*graph.formAt(node.number).prototype);
      op->walk([&](Operation *each) { each->setLoc(place->getLoc()); });
    } else if (op != place) {
      op = OpBuilder(place).clone(*op);
    }
    for (OpOperand &operand : op->getOpOperands())
      operand.set(values[children[operand.getOperandNumber()]]);
    isKept.insert(op);
    values[root] = op->getResult(0);
  };
  for (const Original &each : originals) {
    place = each.op;
    for (Value result : place->getResults())
      if (chosenFor(classes[result].used) != noId)
        walk(classes[result].used, done, emit);
  }
  for (Value root : roots)
    if (Value now = values[graph.find(classes[root].used)]; now != root)
      root.replaceAllUsesWith(now);

  graph.dropCopies();
  for (const Original &each : llvm::reverse(originals))
    if (!isKept.contains(each.op))
      each.op->erase();
  for (Value outer : privateValues)
    if (outer.use_empty())
      outer.getDefiningOp()->erase();
}
