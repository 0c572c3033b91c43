//===- Layout.cpp - An order of code in which lanes reconverge ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Blocks are put in topological order, with each loop contiguous and all its
// back edges led through one instruction at its end. Every other branch then
// goes forward, so lanes that are ahead wait at the first block that the others
// must also pass: the post-dominator at the latest. The order in which the
// compiler happened to print the blocks no longer matters.
//
//===----------------------------------------------------------------------===//

#include "simulator/Warp.h"

#include <algorithm>

namespace vyre::rt::sim {
namespace {

constexpr uint32_t none = UINT32_MAX;
constexpr unsigned maxLoopDepth = 128;

struct BasicBlock {
  uint32_t begin = 0, end = 0;
  std::vector<uint32_t> successors, predecessors;
  /// The loop that it is the header of.
  uint32_t loop = none;
  uint32_t newBegin = 0;
  /// The set of blocks that is being ordered, and Tarjan's numbers within it.
  uint32_t region = 0, number = 0, lowLink = 0;
};

/// A block, or the start or end of the loop that it heads.
struct Step {
  enum Kind { Code, Enter, Back } kind;
  uint32_t block;
};

class Layout {
public:
  explicit Layout(Entry &entry) : entry(entry) {}

  void run() {
    findBlocks();
    order(0, 0);
    emit();
  }

private:
  void findBlocks() {
    uint32_t size = entry.code.size();
    std::vector<bool> starts(size + 1);
    starts[0] = true;
    for (uint32_t pc = 0; pc < size; ++pc) {
      if (entry.code[pc].flow == Flow::Next)
        continue;
      starts[pc + 1] = true;
      forEachSuccessor(entry, pc, [&](uint32_t to) { starts[to] = true; });
    }
    for (uint32_t pc = 0; pc < size; ++pc) {
      if (starts[pc])
        blocks.push_back({pc});
      blocks.back().end = pc + 1;
      blockAt.push_back(blocks.size() - 1);
    }
    for (uint32_t from = 0; from < blocks.size(); ++from)
      forEachSuccessor(entry, blocks[from].end - 1, [&](uint32_t to) {
        blocks[from].successors.push_back(blockAt[to]);
        blocks[blockAt[to]].predecessors.push_back(from);
      });
  }

  /// The strongly connected components of the region of `root`, without edges
  /// to the header of a known loop, last first. Each gets a new region, and
  /// starts with the block through which the search entered it.
  std::vector<std::vector<uint32_t>> findComponents(uint32_t root) {
    std::vector<std::vector<uint32_t>> components;
    std::vector<uint32_t> open;
    std::vector<std::pair<uint32_t, size_t>> path;
    uint32_t region = blocks[root].region, visited = 0;
    auto visit = [&](uint32_t index) {
      blocks[index].number = blocks[index].lowLink = ++visited;
      open.push_back(index);
      path.emplace_back(index, 0);
    };
    visit(root);
    while (!path.empty()) {
      auto [index, edge] = path.back();
      BasicBlock &block = blocks[index];
      if (edge < block.successors.size()) {
        ++path.back().second;
        const BasicBlock &to = blocks[block.successors[edge]];
        if (to.region != region || to.loop != none)
          continue;
        if (to.number)
          block.lowLink = std::min(block.lowLink, to.number);
        else
          visit(block.successors[edge]);
        continue;
      }
      path.pop_back();
      if (block.lowLink != block.number) {
        BasicBlock &parent = blocks[path.back().first];
        parent.lowLink = std::min(parent.lowLink, block.lowLink);
        continue;
      }
      auto first = std::find(open.rbegin(), open.rend(), index).base() - 1;
      components.emplace_back(first, open.end());
      open.erase(first, open.end());
      ++regions;
      for (uint32_t member : components.back()) {
        blocks[member].region = regions;
        blocks[member].number = 0;
      }
    }
    return components;
  }

  bool hasSideEntry(const std::vector<uint32_t> &component) const {
    for (size_t i = 1; i < component.size(); ++i)
      for (uint32_t from : blocks[component[i]].predecessors)
        if (blocks[from].region != blocks[component[0]].region)
          return true;
    return false;
  }

  void order(uint32_t root, unsigned depth) {
    if (depth > maxLoopDepth)
      throw LoadError{entry.code[blocks[root].begin].ptxLine,
                      "loops nest more than 128 deep"};
    std::vector<std::vector<uint32_t>> components = findComponents(root);
    for (; !components.empty(); components.pop_back()) {
      const std::vector<uint32_t> &component = components.back();
      uint32_t first = component[0];
      BasicBlock &header = blocks[first];
      bool isCycle = component.size() > 1 ||
                     std::ranges::count(header.successors, first) != 0;
      if (!isCycle || header.loop != none) {
        steps.push_back({Step::Code, first});
        continue;
      }
      header.loop = entry.loops.size();
      entry.loops.push_back({.hasSideEntry = hasSideEntry(component)});
      steps.push_back({Step::Enter, first});
      order(first, depth + 1);
      steps.push_back({Step::Back, first});
    }
  }

  /// The new destination of a branch at `from` to the old instruction `to`.
  uint32_t redirect(uint32_t from, uint32_t to) const {
    const BasicBlock &block = blocks[blockAt[to]];
    if (block.loop == none)
      return block.newBegin;
    const Loop &loop = entry.loops[block.loop];
    return from < loop.enter ? loop.enter : loop.back;
  }

  void emit() {
    std::vector<Instruction> code;
    for (size_t i = 0; i < steps.size(); ++i) {
      BasicBlock &block = blocks[steps[i].block];
      if (steps[i].kind != Step::Code) {
        bool enters = steps[i].kind == Step::Enter;
        Loop &loop = entry.loops[block.loop];
        (enters ? loop.enter : loop.back) = code.size();
        code.push_back(enters
                           ? inserted(runLoopEnter, Flow::Next, block.loop)
                           : inserted(runLoopBack, Flow::LoopBack, block.loop));
        continue;
      }
      block.newBegin = code.size();
      code.insert(code.end(), entry.code.begin() + block.begin,
                  entry.code.begin() + block.end);
      bool fallsThrough =
          code.back().flow == Flow::Next || code.back().isGuarded();
      // A block that falls through has a successor, so it is not the last step.
      if (fallsThrough && steps[i + 1].block != blockAt[block.end])
        code.push_back(inserted(runBranch, Flow::Branch, block.end));
    }

    // Branches that share a table may see the same loop from different sides.
    std::vector<std::vector<uint32_t>> tables;
    for (uint32_t pc = 0; pc < code.size(); ++pc) {
      Instruction &in = code[pc];
      if (in.flow == Flow::Branch) {
        in.target = redirect(pc, in.target);
      } else if (in.flow == Flow::Table) {
        for (uint32_t &to : tables.emplace_back(entry.branchTables[in.target]))
          to = redirect(pc, to);
        in.target = tables.size() - 1;
      }
    }
    entry.code = std::move(code);
    entry.branchTables = std::move(tables);
  }

  Entry &entry;
  std::vector<BasicBlock> blocks;
  std::vector<uint32_t> blockAt;
  std::vector<Step> steps;
  uint32_t regions = 0;
};

} // namespace

void layOutCode(Entry &entry) { Layout(entry).run(); }

} // namespace vyre::rt::sim
