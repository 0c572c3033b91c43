//===- Query.cpp - A left side as a join ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/Query.h"

#include <algorithm>

namespace vyre::rt::detail {
using namespace egraph;

Query::Query(const Rule &rule,
             const std::function<uint32_t(const Term::Node &)> &opOf)
    : variables(rule.variableCount()) {
  std::vector<bool> isUsed(variables);
  for (const auto &[term, root] : rule.lefts()) {
    size_t first = atoms.size();
    std::vector<uint32_t> owners;
    for (const Term::Node &node : term.nodes()) {
      bool isRoot = &node == &term.nodes().back();
      owners.push_back(node.isVariable() ? node.variable
                       : isRoot          ? root
                                         : variables++);
      if (node.isVariable() != isRoot)
        isUsed[owners.back()] = true;
      if (node.isVariable())
        continue;
      atoms.push_back({opOf(node), owners.back()});
      for (uint32_t child : node.children)
        atoms.back().children.push_back(owners[child]);
    }
    std::reverse(atoms.begin() + ptrdiff_t(first), atoms.end());
  }
  for (const Rule::Pattern &pattern : rule.lefts())
    if (!isUsed[pattern.root]) {
      isUsed[pattern.root] = true;
      atoms.push_back({noId, pattern.root});
    }
}

void Query::order() {
  std::vector<bool> isBound(variables);
  auto rank = [&](const Atom &atom) {
    size_t open = std::ranges::count_if(
        atom.children, [&](uint32_t child) { return !isBound[child]; });
    bool hasClass = isBound[atom.owner];
    return std::tuple(atom.op == noId, open != 0,
                      !hasClass && open == atom.children.size(), !hasClass,
                      open);
  };
  for (auto next = atoms.begin(); next != atoms.end(); ++next) {
    if (next != atoms.begin()) {
      auto best = std::ranges::min_element(next, atoms.end(), {}, rank);
      std::rotate(next, best, best + 1);
    }
    isBound[next->owner] = true;
    for (uint32_t child : next->children)
      isBound[child] = true;
  }
}

} // namespace vyre::rt::detail
