//===- SerialEGraph.cpp - An e-graph on the host --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/SerialEGraph.h"

#include "libraries/egraph/host/ClassSet.h"
#include "libraries/egraph/serial/SmallIds.h"

#include <utility>

namespace vyre::rt::egraph {
using detail::SmallIds;

ClassId SerialEGraph::insert(uint32_t op, Ids children) {
  ClassId node = table.add(op, children);
  if (node != idCount())
    return node;
  parents.push_back(node);
  isLive.push_back(true);
  uses.emplace_back();
  ++liveNodes;
  ++classes;
  for (ClassId child : children) {
    Uses &list = uses[child];
    (list.count++ ? links[list.last].next : list.first) = links.size();
    list.last = links.size();
    links.push_back({node, noId});
  }
  if (proofs) {
    TermId term = proofs->makeTerm(
        op, SmallIds(children, [&](ClassId id) { return termOf(id); }));
    terms.push_back({term, term});
  }
  if (hasAnalysis()) {
    makeFact(node, /*isNew=*/true);
    unmodified.push_back(node);
  }
  return node;
}

ClassId SerialEGraph::addNode(uint32_t op, Ids children) {
  SmallIds roots(children, [&](ClassId id) { return find(id); });
  ClassId node = insert(op, roots), root = find(node);
  if (proofs) {
    terms[root].latest =
        nameNode(node, SmallIds(roots, [&](ClassId id) { return termOf(id); }));
    named.push_back(root);
  }
  return root;
}

Status SerialEGraph::check(uint32_t op, Ids children) const {
  if (accepts(op, children))
    return {};
  return fail(ErrorKind::InvalidArgument, "the node type has no op '",
              *registry.nameOf(op), "' with ", children.size(), " children");
}

Result<ClassId> SerialEGraph::add(std::string_view name, Ids children) {
  uint32_t op = registry.intern(name);
  return check(op, children).map([&] { return addNode(op, children); });
}

Result<ClassId> SerialEGraph::add(const Term &term, Ids bindings) {
  std::vector<ClassId> ids;
  ids.reserve(term.nodes().size());
  for (const Term::Node &node : term.nodes()) {
    if (node.isVariable() && node.variable >= bindings.size())
      return fail(ErrorKind::InvalidArgument, node.name, " is not bound");
    SmallIds children(node.children, [&](uint32_t at) { return ids[at]; });
    VYRE_LET(id, node.isVariable() ? find(bindings[node.variable])
                                   : add(node.name, children));
    ids.push_back(id);
  }
  return ids.back();
}

Result<std::vector<ClassPair>> SerialEGraph::add(const Snapshot &snapshot) {
  VYRE_LET(set, detail::checkAndCollect(snapshot));
  std::vector<uint32_t> ops;
  for (uint32_t op = 0; op < snapshot.registry.size(); ++op) {
    std::string_view name = *snapshot.registry.nameOf(op);
    uint32_t own = registry.intern(name);
    ops.push_back(
        snapshot.registry.find(name) == op ? own : registry.addNamesake(own));
  }
  std::vector<ClassId> ids(set.bound(), noId);
  auto idOf = [&](ClassId id) -> ClassId & { return ids[set.numberOf(id)]; };
  for (uint32_t row : detail::orderRows(snapshot, set, /*first=*/0)) {
    SmallIds children(*snapshot.childrenOf(row), idOf);
    VYRE_TRY(check(ops[snapshot.ops[row]], children));
    ClassId added = addNode(ops[snapshot.ops[row]], children);
    ClassId &id = idOf(snapshot.classes[row]);
    merge(id = id == noId ? added : id, added, "input");
  }
  rebuild();
  std::vector<ClassPair> pairs;
  for (ClassId id : set.ids()) {
    if (idOf(id) == noId)
      return fail(ErrorKind::InvalidArgument, "the class ", id,
                  " has no finite term");
    pairs.push_back({id, idOf(id)});
  }
  return pairs;
}

ClassId SerialEGraph::findNode(uint32_t op, Ids children) const {
  return table.find(op,
                    SmallIds(children, [&](ClassId id) { return find(id); }));
}

void SerialEGraph::noteChange(ClassId root) {
  forEachUse(root, [&](ClassId user) { pending.push_back(user); });
  unmodified.push_back(root);
}

bool SerialEGraph::unite(ClassId left, ClassId right) {
  ClassId root = find(left), loser = find(right);
  if (root == loser)
    return false;
  if (uses[root].count < uses[loser].count)
    std::swap(root, loser);
  forEachUse(loser, [&](ClassId user) { pending.push_back(user); });
  if (hasAnalysis() && mergeFacts(root, loser))
    noteChange(root);
  else if (hasAnalysis())
    unmodified.push_back(root);
  parents[loser] = root;
  --classes;
  if (Uses &kept = uses[root], moved = uses[loser]; moved.count) {
    links[kept.last].next = moved.first;
    kept = {kept.first, moved.last, kept.count + moved.count};
  }
  if (proofs && proofs->sizeOf(terms[loser].smallest) <
                    proofs->sizeOf(terms[root].smallest))
    terms[root].smallest = terms[loser].smallest;
  return true;
}

bool SerialEGraph::merge(ClassId left, ClassId right, std::string_view reason) {
  if (proofs) {
    proofs->connect(termOf(left), termOf(right),
                    proofs->reasons.intern(reason));
    forgetLatestTerms();
  }
  return unite(left, right);
}

/// Gives whether the node met its equal in another class.
size_t SerialEGraph::repair(ClassId node) {
  if (!isLive[node])
    return 0;
  SmallIds roots(childrenOf(node), [&](ClassId id) { return find(id); });
  ClassId twin = std::ranges::equal(Ids(roots), childrenOf(node))
                     ? node
                     : table.change(node, roots);
  if (twin == node) {
    if (hasAnalysis() && makeFact(node, /*isNew=*/false))
      noteChange(find(node));
    return 0;
  }
  isLive[node] = false;
  --liveNodes;
  if (proofs)
    proofs->connect(terms[node].own, terms[twin].own, noId);
  return unite(twin, node);
}

size_t SerialEGraph::rebuild() {
  size_t unions = 0;
  forgetLatestTerms();
  while (!pending.empty() || !unmodified.empty()) {
    while (!pending.empty())
      for (ClassId node : std::exchange(pending, {}))
        unions += repair(node);
    std::vector<ClassId> roots = std::exchange(unmodified, {});
    for (ClassId &id : roots)
      id = find(id);
    std::ranges::sort(roots);
    roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
    for (ClassId id : roots) {
      modify(find(id));
      forgetLatestTerms();
    }
  }
  return unions;
}

ApplyReport SerialEGraph::applyEquivalences(std::span<const ClassPair> pairs) {
  ApplyReport report{pairs.size()};
  report.merged = egraph::applyEquivalences(pairs, [&](ClassId a, ClassId b) {
    bool isValid = a < idCount() && b < idCount();
    report.valid += isValid;
    return isValid && merge(a, b);
  });
  report.rebuildUnions = rebuild();
  return report;
}

Snapshot
SerialEGraph::toSnapshot(const std::function<double(ClassId)> &costOf) const {
  Snapshot result{registry};
  for (ClassId node = 0; node < idCount(); ++node) {
    if (!isLive[node])
      continue;
    result.classes.push_back(find(node));
    result.ops.push_back(opOf(node));
    result.childOffsets.push_back(result.children.size());
    result.childCounts.push_back(childrenOf(node).size());
    for (ClassId child : childrenOf(node))
      result.children.push_back(find(child));
    if (costOf)
      result.costs.push_back(costOf(node));
  }
  return result;
}

//===----------------------------------------------------------------------===//
// Explanations
//===----------------------------------------------------------------------===//

SerialEGraph::TermId SerialEGraph::termOf(ClassId id) const {
  const Terms &known = terms[find(id)];
  return known.latest != noId ? known.latest : known.smallest;
}

void SerialEGraph::forgetLatestTerms() {
  for (; !named.empty(); named.pop_back())
    terms[named.back()].latest = noId;
}

SerialEGraph::TermId SerialEGraph::nameNode(ClassId node, Ids childTerms) {
  TermId term = proofs->makeTerm(opOf(node), childTerms);
  proofs->connect(term, terms[node].own, noId);
  return term;
}

Result<Explanation> SerialEGraph::explain(const Term &from, const Term &to) {
  if (!proofs)
    return fail(ErrorKind::InvalidArgument,
                "explanations were not enabled for this e-graph");
  rebuild();
  // Gives the term's class, and the term.
  auto name = [&](const Term &term) -> Result<ClassPair> {
    std::vector<ClassPair> known;
    for (const Term::Node &each : term.nodes()) {
      ClassId node = findNode(
          registry.find(each.name).value_or(noId),
          SmallIds(each.children, [&](uint32_t at) { return known[at].left; }));
      if (node == noId)
        return fail(ErrorKind::InvalidArgument, "the e-graph lacks the op '",
                    each.name, "' where a term to explain has it");
      SmallIds below(each.children,
                     [&](uint32_t at) { return known[at].right; });
      known.push_back({find(node), nameNode(node, below)});
    }
    return known.back();
  };
  VYRE_LET(start, name(from));
  VYRE_LET(end, name(to));
  if (start.left != end.left)
    return fail(ErrorKind::InvalidArgument,
                "the terms to explain are in different classes");
  return proofs->explain(start.right, end.right, registry);
}

} // namespace vyre::rt::egraph
