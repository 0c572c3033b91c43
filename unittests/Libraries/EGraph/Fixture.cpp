//===- Fixture.cpp - E-graphs for tests, and the host's answers -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

void vyre::rt::egraph::PrintTo(const ClassPair &pair, std::ostream *stream) {
  *stream << '(' << pair.left << ", " << pair.right << ')';
}

namespace vyre::test {

Snapshot snapshotOf(std::initializer_list<Row> rows) {
  Snapshot snapshot;
  for (const Row &row : rows)
    snapshot.add(row.id, row.op, row.children, row.cost, row.isSubsumed);
  return snapshot;
}

Snapshot randomSnapshot(Random &random, uint32_t classes, uint32_t spacing) {
  Snapshot snapshot;
  uint32_t rows = classes + random.below(classes / 2 + 1);
  for (uint32_t row = 0; row < rows; ++row) {
    ClassId id = row < classes ? row : random.below(classes);
    uint32_t arity = random.among({0, 0, 1, 1, 1, 2, 2, 3});
    Numbers children(random.below(64) ? arity : 40);
    // Mostly a little below, so that terms are deep and often congruent.
    for (ClassId &child : children)
      child =
          spacing * (random.below(16) ? id - random.below(std::min(id, 6u) + 1)
                                      : random.below(classes));
    uint32_t op = random.below(children.empty() ? 2 * classes : 2);
    snapshot.add(id * spacing, std::to_string(op), children, random.below(4),
                 random.below(20) == 0);
  }
  return snapshot;
}

Pairs randomUnions(Random &random, const Snapshot &snapshot, size_t count) {
  Pairs unions(count);
  for (ClassPair &pair : unions) {
    uint32_t row = random.below(snapshot.rowCount());
    pair = {snapshot.classes[row],
            snapshot.classes[(row + random.below(4)) % snapshot.rowCount()]};
  }
  return unions;
}

void addChain(Snapshot &snapshot, ClassId first, uint32_t depth,
              const std::string &foot) {
  snapshot.add(first, foot);
  for (ClassId below = first; below < first + depth; ++below)
    snapshot.add(below + 1, "f", {&below, 1});
}

OnHost::OnHost(const Snapshot &snapshot) {
  for (ClassId id : snapshot.classes)
    ids[id] = graph.add(Symbol{"placeholder " + std::to_string(id)});
  for (size_t row = 0; row < snapshot.rowCount(); ++row) {
    Symbol node{std::string(*snapshot.registry.nameOf(snapshot.ops[row]))};
    std::span<const ClassId> children = *snapshot.childrenOf(row);
    for (ClassId child : children)
      node.operands.push_back(ids[child]);
    graph.merge(graph.add(node), ids[snapshot.classes[row]]);
  }
}

Pairs OnHost::close(const Pairs &unions) {
  for (auto [left, right] : unions)
    graph.merge(ids.at(left), ids.at(right));
  graph.rebuild();
  std::map<ClassId, ClassId> smallest;
  Pairs representatives;
  for (auto [id, _] : ids)
    representatives.push_back(
        {id, smallest.emplace(find(id), id).first->second});
  return representatives;
}

DeviceEGraph upload(const Target &target, const Snapshot &snapshot,
                    uint32_t hashMask) {
  return unwrap(DeviceEGraph::upload(target.primitives, snapshot, hashMask));
}

} // namespace vyre::test
