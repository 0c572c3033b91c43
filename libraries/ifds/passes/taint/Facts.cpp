//===- Facts.cpp - Which facts there are, and their names -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Queries.h"
#include "libraries/ifds/passes/taint/Flows.h"

using namespace mlir;
using namespace vyre::detail;

TaintFlows::TaintFlows(Memory &memory, const Calls &calls,
                       llvm::StringMap<Roles> roles)
    : roles(std::move(roles)), cells(memory, calls), memory(memory),
      calls(calls) {
  memory.module->walk([&](Block *block) { findLastUses(*block); });
  memory.module->walk([&](Operation *op) {
    auto name = [&](auto debug) {
      if (debug && debug.getVarInfo().getName())
        names.try_emplace(op->getOperand(0), debug.getVarInfo().getName());
    };
    name(dyn_cast<LLVM::DbgDeclareOp>(op));
    name(dyn_cast<LLVM::DbgValueOp>(op));
  });
  findCells();
}

/// A value that stays in its block is killed after its last use, and so mostly
/// needs no node.
void TaintFlows::findLastUses(Block &block) {
  DenseSet<Value> isUsedLater;
  for (Operation &op : llvm::reverse(block)) {
    forEachForwarded(&op, [&](Value from, Value) { isUsedLater.insert(from); });
    bool keepsOperands = op.getNumRegions() != 0 ||
                         (&op == &block.back() && op.getNumSuccessors() == 0);
    for (Value operand : op.getOperands())
      if (operand.getParentBlock() == &block &&
          isUsedLater.insert(operand).second && !keepsOperands &&
          !operand.isUsedOutsideOfBlock(&block))
        lastUses[&op].push_back(operand);
  }
}

/// Runs the flow functions without regard to order, to learn which fields can
/// be tainted at all.
void TaintFlows::findCells() {
  uint32_t fields = memory.constraints.locations.size();
  std::vector<SmallVector<uint32_t, 2>> successors(fields);
  DenseMap<std::pair<uint64_t, Operation *>, uint32_t> nodes;
  auto nodeOf = [&](Fact fact, Operation *owner = nullptr) {
    auto [known, isNew] =
        nodes.try_emplace({fact.getBits(), fact.getResult() ? owner : nullptr},
                          successors.size());
    if (isNew)
      successors.emplace_back();
    return known->second;
  };
  auto link = [&](uint32_t from, uint32_t to) {
    successors[from].push_back(to);
  };
  auto record = [&](const Flow &flow, Operation *owner) {
    for (auto [from, to] : flow.copies) {
      uint32_t source = nodeOf(from, owner);
      link(source, nodeOf(to, owner));
    }
  };
  for (const auto &[owner, each] : calls.functions) {
    Flow flow;
    start(each.op, flow);
    owner->walk([&](Operation *op) {
      if (op->getParentOfType<FunctionOpInterface>() != each.op ||
          isa<FunctionOpInterface>(op))
        return;
      flow.watches.clear();
      transfer(op, flow);
      resume(op, flow);
      forEachForwarded(op,
                       [&](Value from, Value to) { pass(op, from, to, flow); });
      if (isReturn(op))
        for (auto [i, value] : llvm::enumerate(op->getOperands()))
          pass(op, value, Fact::result(i), flow);
    });
    record(flow, owner);
    for (Operation *call : each.calls)
      for (FunctionOpInterface callee :
           calls.sites.find(call)->second.callees.functions) {
        Flow crossing;
        enter(call, callee, crossing);
        leave(call, callee, crossing);
        record(crossing, callee);
      }
  }
  cells.linkRegions([&](Fact fact) { return nodeOf(fact); }, link);

  std::vector<uint32_t> pending{nodeOf(Fact())};
  llvm::BitVector isReached(successors.size());
  while (!pending.empty()) {
    uint32_t node = pending.back();
    pending.pop_back();
    if (!isReached[node])
      llvm::append_range(pending, successors[node]);
    isReached.set(node);
  }
  cells.settle([&](uint32_t field) { return isReached[field]; });
}

std::string TaintFlows::getObjectName(uint32_t object) {
  Operation *site = memory.sites[object];
  if (!site)
    return "memory outside the module";
  if (auto symbol = dyn_cast<SymbolOpInterface>(site))
    return (isa<FunctionOpInterface>(site) ? "arguments of " : "") +
           demangleName(symbol.getName());
  if (site->getNumResults() == 1 && names.contains(site->getResult(0)))
    return names[site->getResult(0)].str();
  FileLineColLoc line = getSourceLine(site->getLoc());
  return (isa<LLVM::AllocaOp>(site) ? "a local" : "memory") +
         (line ? " from " + line.getFilename().str() + ":" +
                     std::to_string(line.getLine())
               : "");
}

std::string TaintFlows::getName(Fact fact) {
  if (auto sink = dyn_cast_if_present<StringAttr>(fact.getAttribute()))
    return "argument of " + sink.str();
  if (std::optional<uint32_t> cell = fact.getNumber()) {
    ArrayRef<uint32_t> fields = cells.fieldsOf(*cell);
    uint32_t object = memory.constraints.locations[fields.front()].object;
    if (*cell == Cells::mixed)
      return "mixed memory";
    bool isOne = memory.constraints.locations[fields.back()].object == object;
    return getObjectName(object) + (isOne ? "" : " or others");
  }
  Value value = fact.getValue();
  if (!value)
    return Analysis::getName(fact);
  if (names.contains(value))
    return names[value].str();
  auto parameter = dyn_cast<BlockArgument>(value);
  if (parameter && parameter.getOwner()->isEntryBlock() &&
      isa<FunctionOpInterface>(parameter.getOwner()->getParentOp()))
    return "parameter " + std::to_string(parameter.getArgNumber() + 1);
  return temporaryName.str();
}
