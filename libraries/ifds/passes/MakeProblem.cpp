//===- MakeProblem.cpp - Turns recorded rules into IFDS tables ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Exploding costs blocks times facts. So a procedure gets only the facts that
// some chain of rules can bring to it, and of those only the ones that hold at
// the start of a stretch.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/passes/Program.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace vyre;
using namespace vyre::dataflow;

/// The facts that can hold anywhere, if the order of the rules is ignored.
static llvm::BitVector findPossible(const Program &program) {
  // The rules from each fact, as linked lists.
  std::vector<uint32_t> first(program.facts.size(), Program::none), next;
  next.reserve(program.rules.size());
  for (auto [i, rule] : llvm::enumerate(program.rules))
    next.push_back(rule.from == Program::none
                       ? Program::none
                       : std::exchange(first[rule.from], i));
  llvm::BitVector possible(program.facts.size());
  std::vector<uint32_t> pending;
  pending.reserve(program.procs.size());
  for (const Program::Procedure &proc : program.procs)
    pending.push_back(proc.zero);
  while (!pending.empty()) {
    uint32_t fact = pending.back();
    pending.pop_back();
    if (possible[fact])
      continue;
    possible.set(fact);
    for (uint32_t i = first[fact]; i != Program::none; i = next[i])
      pending.push_back(program.rules[i].to);
  }
  return possible;
}

namespace {

/// The effect of several actions in a row.
class Composition {
public:
  using Sources = llvm::SmallVector<uint32_t, 2>;

  explicit Composition(const llvm::BitVector &possible) : possible(possible) {}

  /// The facts at the start that lead to `fact`.
  Sources sourcesOf(uint32_t fact) const {
    if (!possible[fact])
      return {};
    const auto *found = assigned.find(fact);
    return found == assigned.end() ? Sources{fact} : found->second;
  }

  void append(llvm::ArrayRef<Program::Rule> rules) {
    llvm::SmallVector<std::pair<uint32_t, uint32_t>> added;
    for (auto [from, to] : rules)
      if (from != Program::none)
        for (uint32_t source : sourcesOf(from))
          added.emplace_back(to, source);
    for (auto [from, to] : rules)
      if (from == Program::none && possible[to])
        assigned[to].clear();
    for (auto [to, source] : added) {
      Sources &sources = assigned.try_emplace(to, Sources{to}).first->second;
      if (auto *place = llvm::lower_bound(sources, source);
          place == sources.end() || *place != source)
        sources.insert(place, source);
    }
  }

  llvm::MapVector<uint32_t, Sources> assigned;

private:
  const llvm::BitVector &possible;
};

} // namespace

static void addRow(std::initializer_list<std::vector<uint32_t> *> columns,
                   std::initializer_list<uint32_t> fields) {
  for (auto [column, field] : llvm::zip_equal(columns, fields))
    column->push_back(field);
}

rt::Result<rt::ifds::Problem> Program::makeProblem() {
  llvm::BitVector possible = findPossible(*this);
  columnOf.assign(facts.size(), none);
  auto addColumn = [&](uint32_t proc, uint32_t fact) {
    if (columnOf[fact] != none)
      return;
    columnOf[fact] = procs[proc].columns.size();
    procs[proc].columns.push_back(fact);
  };
  for (auto [number, proc] : llvm::enumerate(procs))
    addColumn(number, proc.zero);
  for (auto [stretch, fact] : watched)
    addColumn(stretches[stretch].proc, fact);

  // These have the facts' numbers, until all columns are known.
  std::vector<std::pair<size_t, Rule>> effects;
  std::vector<llvm::SmallVector<Rule, 0>> entering(crossings.size());
  for (auto [number, stretch] : llvm::enumerate(stretches)) {
    Composition all(possible);
    uint32_t action = stretch.actions.begin;
    auto composeUpTo = [&](uint32_t end) {
      for (; action < end; ++action)
        all.append(rulesOf(actions[action].rules));
    };
    for (uint32_t i = stretch.crossings.begin; i < stretch.crossings.end; ++i) {
      composeUpTo(crossings[i].from.action);
      for (auto [from, to] : rulesOf(crossings[i].enter))
        for (uint32_t source : all.sourcesOf(from)) {
          entering[i].push_back({source, to});
          addColumn(crossings[i].callee, to);
        }
      for (auto [from, to] : rulesOf(crossings[i].leave))
        if (possible[from])
          addColumn(stretch.proc, to);
    }
    composeUpTo(stretch.actions.end);
    for (const auto &[fact, sources] : all.assigned) {
      if (!llvm::binary_search(sources, fact))
        effects.push_back({number, {none, fact}});
      for (uint32_t source : sources)
        if (source != fact) {
          effects.push_back({number, {source, fact}});
          addColumn(stretch.proc, fact);
        }
    }
  }

  std::vector<uint32_t> blockCounts, factCounts;
  for (const Procedure &proc : procs) {
    blockCounts.push_back(proc.stretches.end - proc.stretches.begin);
    factCounts.push_back(proc.columns.size());
  }
  VYRE_LET(layout,
           rt::ifds::Layout::make(procs.size(), blockCounts, factCounts));
  rt::ifds::Problem problem{layout};
  auto &[intra, kill, gen, flow, inter, call, ret, pair] = problem.tables;
  auto blockOf = [&](uint32_t stretch) { return nodeOf(stretch, 0).block; };
  for (auto [number, stretch] : llvm::enumerate(stretches))
    for (uint32_t successor : stretch.successors)
      addRow({&intra.proc, &intra.src, &intra.dst},
             {stretch.proc, blockOf(number), blockOf(successor)});
  for (auto [stretch, rule] : effects) {
    auto [proc, block, to] = nodeOf(stretch, rule.to);
    if (rule.from == none && to != none)
      addRow({&kill.proc, &kill.block, &kill.fact}, {proc, block, to});
    if (rule.from != none && columnOf[rule.from] != none)
      addRow({&flow.proc, &flow.block, &flow.from, &flow.to},
             {proc, block, columnOf[rule.from], to});
  }
  auto addCrossing = [&](auto &table, uint32_t site, uint32_t from, uint32_t to,
                         llvm::ArrayRef<Rule> list) {
    uint32_t before = pair.from.size();
    for (auto [source, target] : list)
      if (possible[source] && columnOf[source] != none)
        addRow({&pair.from, &pair.to}, {columnOf[source], columnOf[target]});
    addRow({&table.srcProc, &table.srcBlock, &table.dstProc, &table.dstBlock,
            &table.site, &table.pairs},
           {stretches[from].proc, blockOf(from), stretches[to].proc,
            blockOf(to), site, uint32_t(pair.from.size()) - before});
  };
  for (auto [site, crossing] : llvm::enumerate(crossings))
    addCrossing(call, site, crossing.from.stretch,
                procs[crossing.callee].stretches.begin + entryBlock,
                entering[site]);
  for (auto [site, crossing] : llvm::enumerate(crossings))
    addCrossing(ret, site, procs[crossing.callee].stretches.begin + exitBlock,
                crossing.returnSite, rulesOf(crossing.leave));
  return problem;
}
