//===- Cells.cpp - Makes cells, and carries them through calls ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function has a cell's fact only if it or its callees use the cell, and only
// from calls that can reach the cell. The solver's time is that of blocks times
// cells squared, so past a budget the cells that most functions carry are
// mixed.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/passes/taint/Cells.h"

#include <numeric>

using namespace mlir;
using namespace vyre::detail;

/// For the sum over all functions of blocks and calls, times cells squared.
constexpr uint64_t cellBudget = 1 << 24;

void Cells::makeCells(function_ref<bool(uint32_t)> canBeTainted) {
  // Each region splits the groups that it cuts.
  std::vector<uint32_t> groups(isMixed.size());
  uint32_t count = 1;
  for (const Region &region : regions) {
    DenseMap<uint32_t, uint32_t> parts;
    for (uint32_t field : region.fields) {
      auto [known, isNew] = parts.try_emplace(groups[field], count);
      count += isNew;
      groups[field] = known->second;
    }
  }
  cells.assign(1, {});
  cellOf.assign(groups.size(), pt::none);
  DenseMap<uint32_t, uint32_t> numbers;
  for (auto [field, group] : llvm::enumerate(groups)) {
    if ((group == 0 && !isMixed[field]) || !canBeTainted(field))
      continue;
    cellOf[field] =
        isMixed[field] ? mixed
                       : numbers.try_emplace(group, cells.size()).first->second;
    cells.resize(numbers.size() + 1);
    cells[cellOf[field]].push_back(field);
  }
  for (Region &region : regions) {
    region.cells.clear();
    if (region.isVague && !cells[mixed].empty())
      region.cells.push_back(mixed);
    for (uint32_t field : region.fields)
      if (cellOf[field] != pt::none)
        region.cells.push_back(cellOf[field]);
    llvm::sort(region.cells);
    region.cells.erase(llvm::unique(region.cells), region.cells.end());
  }
}

void Cells::findVisible() {
  const pt::Constraints &constraints = memory.constraints;
  // Visits what `pending` objects lead to, as far as `isNew` allows.
  auto close = [&](std::vector<uint32_t> pending, auto isNew, auto targetsOf) {
    std::vector<uint32_t> found;
    DenseSet<uint32_t> sets;
    while (!pending.empty()) {
      uint32_t object = pending.back();
      pending.pop_back();
      if (!isNew(object))
        continue;
      const pt::Object &own = constraints.objects[object];
      for (uint32_t field : own.kind == pt::Object::Function
                                ? llvm::seq(0u, 0u)
                                : memory.fieldsOf(own)) {
        if (cellOf[field] != pt::none)
          found.push_back(cellOf[field]);
        if (uint32_t set = memory.solution.setOf(field);
            sets.insert(set).second)
          llvm::append_range(pending, targetsOf(set));
      }
    }
    llvm::sort(found);
    found.erase(llvm::unique(found), found.end());
    return found;
  };

  llvm::BitVector isShared(constraints.objects.size());
  auto unsharedIn = [&](uint32_t set) {
    std::vector<uint32_t> objects;
    for (uint32_t location : memory.locationsOf(set))
      if (uint32_t object = constraints.locations[location].object;
          !isShared[object] && (objects.empty() || objects.back() != object))
        objects.push_back(object);
    return objects;
  };
  std::vector<uint32_t> roots;
  for (auto [object, site] : llvm::enumerate(memory.sites))
    if (!site || memory.hasEscaped[object] ||
        (isa<SymbolOpInterface>(site) &&
         constraints.objects[object].first != memory.varargs.lookup(site)))
      roots.push_back(object);
  for (const auto &named : memory.named)
    llvm::append_range(roots, unsharedIn(memory.setOf(named.second.pointer)));
  shared = llvm::BitVector(cells.size());
  auto share = [&](uint32_t object) {
    bool wasShared = isShared[object];
    isShared.set(object);
    return !wasShared;
  };
  for (uint32_t cell : close(roots, share, unsharedIn))
    shared.set(cell);

  DenseMap<uint32_t, std::vector<uint32_t>> targets, behind;
  auto targetsOf = [&](uint32_t set) -> const std::vector<uint32_t> & {
    auto [known, isNew] = targets.try_emplace(set);
    return isNew ? known->second = unsharedIn(set) : known->second;
  };
  visible.clear();
  for (Operation *call : llvm::make_first_range(calls.sites))
    for (Value value :
         llvm::concat<Value>(SmallVector<Value>(getArguments(call)),
                             SmallVector<Value>(call->getResults()))) {
      uint32_t set = memory.setOf(memory.pointers.lookup(value));
      if (!behind.contains(set)) {
        DenseSet<uint32_t> seen;
        behind[set] = close(
            targetsOf(set),
            [&](uint32_t object) { return seen.insert(object).second; },
            targetsOf);
      }
      llvm::append_range(visible[call], behind[set]);
    }
}

llvm::BitVector Cells::restrict(llvm::BitVector used, Operation *call) const {
  llvm::BitVector mask = shared;
  if (auto found = visible.find(call); found != visible.end())
    for (uint32_t cell : found->second)
      mask.set(cell);
  return used &= mask;
}

void Cells::findCarried() {
  carried.clear();
  for (Operation *function : llvm::make_first_range(calls.functions)) {
    Uses &uses = carried[function];
    uses.fill(llvm::BitVector(cells.size()));
    for (auto [region, kind] : accessed[function])
      for (uint32_t cell : regions[region].cells)
        if (kind != Kill || cell != mixed)
          uses[kind].set(cell);
    // What is killed on some paths passes through on the others.
    uses[Read] |= uses[Kill];
    uses[Write] |= uses[Kill];
  }
  for (bool changes = true; std::exchange(changes, false);)
    for (const Calls::Function *function : calls.bottomUp)
      for (Operation *call : function->calls)
        for (Use kind : {Read, Write, Kill}) {
          llvm::BitVector used;
          for (Operation *callee :
               calls.sites.find(call)->second.callees.functions)
            used |= carried[callee][kind];
          if (used.none())
            continue;
          used = restrict(std::move(used), call);
          changes |= used.test(carried[function->op][kind]);
          carried[function->op][kind] |= used;
        }
}

bool Cells::mixWidest() {
  std::vector<std::vector<uint32_t>> carriers(cells.size());
  std::vector<uint64_t> weights(cells.size()), blocks;
  for (const auto &[op, function] : calls.functions) {
    uint64_t size = function.calls.size() + 2 * function.callees.size();
    op->walk([&](Block *) { ++size; });
    llvm::BitVector used = carried[op][Read];
    for (uint32_t cell : (used |= carried[op][Write]).set_bits()) {
      carriers[cell].push_back(blocks.size());
      weights[cell] += size;
    }
    blocks.push_back(size);
  }
  std::vector<uint32_t> order(cells.size() - 1), counts(blocks.size(), 1);
  std::iota(order.begin(), order.end(), 1);
  llvm::sort(order, [&](uint32_t lhs, uint32_t rhs) {
    return std::pair(weights[lhs], lhs) < std::pair(weights[rhs], rhs);
  });
  uint64_t cost = 0;
  for (uint32_t cell : order) {
    for (uint32_t function : carriers[cell])
      cost += blocks[function] * (2 * counts[function]++ + 1);
    if (cost > cellBudget)
      for (uint32_t field : cells[cell])
        isMixed.set(field);
  }
  return cost > cellBudget;
}

void Cells::settle(function_ref<bool(uint32_t)> canBeTainted) {
  auto make = [&] {
    makeCells(canBeTainted);
    findVisible();
    findCarried();
  };
  make();
  if (mixWidest())
    make();
  isSettled = true;
}

Cells::Facts Cells::getCarried(Operation *call, Operation *callee,
                               Use kind) const {
  Facts facts;
  if (!isSettled)
    return facts;
  llvm::BitVector used = restrict(carried.at(callee)[kind], call);
  for (uint32_t cell : used.set_bits())
    facts.push_back(Fact::numbered(cell));
  return facts;
}
