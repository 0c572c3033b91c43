//===- Constants.cpp - Folding and conditions on the host -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Text.h"
#include "libraries/egraph/serial/SerialSaturation.h"
#include "libraries/egraph/serial/SmallIds.h"

namespace vyre::rt::detail {
using namespace egraph;

/// Makes the iteration's unions, and all that follow by congruence and folding.
Status SerialSaturation::close() {
  for (const Union &each : unions)
    graph.unite(each.from, each.to);
  Status folded;
  for (size_t classes = 0, ids = 0;
       classes != graph.classCount() || ids != graph.idCount();) {
    graph.rebuild();
    classes = graph.classCount();
    ids = graph.idCount();
    if (hasConstants && folded)
      folded = collectConstants().and_then([&] { return foldNodes(); });
  }
  unions.clear();
  report.nodes = graph.nodeCount();
  report.classes = graph.classCount();
  return folded;
}

Constant SerialSaturation::constantOf(ClassId root) {
  if (root >= constants.size() || constants[root] == noId)
    return {};
  return spellings.valueOf(graph.opOf(constants[root]));
}

Status SerialSaturation::collectConstants() {
  constants.assign(graph.idCount(), noId);
  hasSymbol.assign(graph.idCount(), false);
  for (ClassId node = 0; node < constants.size(); ++node) {
    if (!graph.isNode(node) || !graph.childrenOf(node).empty())
      continue;
    ClassId root = graph.find(node);
    Constant value = spellings.valueOf(graph.opOf(node));
    if (!value)
      hasSymbol[root] = true;
    else if (constants[root] == noId)
      constants[root] = node;
    else if (value != constantOf(root))
      return conflict(constants[root], node);
  }
  return {};
}

Status SerialSaturation::foldNodes() {
  isFolded.resize(graph.idCount());
  std::vector<ClassId> work;
  for (ClassId node = graph.idCount(); node--;)
    if (graph.isNode(node) && !isFolded[node])
      work.push_back(node);
  // The unions wait, so that `constants` stays one of roots.
  std::vector<ClassPair> found;
  Status accepted;
  while (!work.empty() && accepted) {
    ClassId node = work.back(), root = graph.find(node);
    work.pop_back();
    uint32_t op = graph.opOf(node);
    SerialEGraph::Ids children = graph.childrenOf(node);
    // A leaf folds to the first spelling of its value.
    Constant value = children.empty() ? spellings.valueOf(op) : Constant();
    if (FoldOp how = foldOpFor(op < folds.size() ? folds[op] : FoldOp::None,
                               children.size());
        how != FoldOp::None) {
      Constant left = constantOf(children.front());
      Constant right = constantOf(children.back());
      if (!left || !right || isFolded[node])
        continue;
      value = fold(how, left, right);
    }
    isFolded[node] = true;
    uint32_t spelling = value ? spellings.opOf(value) : op;
    accepted = spelling == op ? Status() : graph.check(spelling, {});
    if (spelling == op || !accepted)
      continue;
    ClassId leaf = graph.insert(spelling, {});
    if (graph.proofs) {
      SmallIds leaves(graph.childrenOf(node), [&](ClassId child) {
        return graph.terms[constants[child]].own;
      });
      graph.proofs->connect(graph.nameNode(node, leaves), graph.terms[leaf].own,
                            graph.proofs->reasons.intern("fold"));
    }
    found.push_back({node, leaf});
    if (constants[root] != noId)
      continue;
    constants[root] = leaf;
    graph.forEachUse(root, [&](ClassId user) { work.push_back(user); });
  }
  for (auto [node, leaf] : found)
    graph.unite(node, leaf);
  return accepted;
}

/// Without proofs, the suspects are the rules that have just united classes.
tl::unexpected<Error> SerialSaturation::conflict(ClassId leaf, ClassId other) {
  std::vector<std::string_view> suspects;
  auto suspect = [&](std::string_view name) {
    if (name != "fold" && name != "input" &&
        std::ranges::find(suspects, name) == suspects.end())
      suspects.push_back(name);
  };
  if (graph.proofs) {
    std::vector<bool> seen;
    for (const Proofs::Edge &edge : graph.proofs->rewritesBetween(
             graph.terms[leaf].own, graph.terms[other].own, seen))
      suspect(*graph.proofs->reasons.nameOf(edge.reason));
  } else {
    for (bool isNear : {true, false})
      if (suspects.empty())
        for (const Union &each : unions)
          if (!isNear || graph.find(each.from) == graph.find(leaf))
            suspect(rules[each.rule].name());
  }
  std::string names;
  for (size_t i = 0; i < suspects.size(); ++i)
    names += (i == 0                     ? ""
              : i + 1 == suspects.size() ? " and "
                                         : ", ") +
             quote(suspects[i]);
  return fail(ErrorKind::BadInput,
              suspects.empty()       ? "the input makes"
              : suspects.size() == 1 ? "the rule " + names + " makes"
                                     : "the rules " + names + " make",
              " the different constants ",
              *graph.registry.nameOf(graph.opOf(leaf)), " and ",
              *graph.registry.nameOf(graph.opOf(other)), " equal");
}

bool SerialSaturation::holds(const Condition &condition,
                             std::span<const uint32_t> ops,
                             const Matcher &matcher, const ClassId *match) {
  using enum Condition::Role;
  std::span<const Term::Node> nodes = condition.term.nodes();
  // A test leaves its truth in place of a class.
  ids.resize(nodes.size());
  values.resize(nodes.size());
  auto isTrue = [&](uint32_t at) { return ids[at] != 0; };
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Term::Node &node = nodes[i];
    uint32_t first = node.children.empty() ? 0 : node.children.front();
    uint32_t last = node.children.empty() ? 0 : node.children.back();
    switch (Condition::Role role = condition.roles[i]) {
    case Class:
    case Value: {
      SmallIds children(node.children, [&](uint32_t at) { return ids[at]; });
      ids[i] = node.isVariable() ? match[node.variable]
                                 : matcher.lookUp(ops[i], children);
      if (role == Class)
        break;
      values[i] = constantOf(ids[i]);
      if (node.isVariable() || values[i])
        break;
      if (node.children.empty())
        values[i] = spellings.valueOf(ops[i]);
      else if (ops[i] < folds.size())
        if (FoldOp how = foldOpFor(folds[ops[i]], node.children.size());
            how != FoldOp::None)
          values[i] = fold(how, values[first], values[last]);
      break;
    }
    case Not:
      ids[i] = !isTrue(first);
      break;
    case And:
      ids[i] = std::ranges::all_of(node.children, isTrue);
      break;
    case Or:
      ids[i] = std::ranges::any_of(node.children, isTrue);
      break;
    case IsConstant:
      ids[i] = static_cast<bool>(constantOf(ids[first]));
      break;
    case IsSymbol:
      ids[i] = ids[first] != noId && hasSymbol[ids[first]];
      break;
    case Same:
    case Different:
      ids[i] =
          (ids[first] != noId && ids[first] == ids[last]) == (role == Same);
      break;
    case Comparison:
      ids[i] = fold(findFoldOp(node.name).value_or(FoldOp::Less), values[first],
                    values[last])
                   .bits;
    }
  }
  return isTrue(nodes.size() - 1);
}

} // namespace vyre::rt::detail
