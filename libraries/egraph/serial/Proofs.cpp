//===- Proofs.cpp - Why terms are equal -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Proofs.h"

#include <utility>

namespace vyre::rt::detail {
using namespace egraph;

Proofs::TermId Proofs::makeTerm(uint32_t op, NodeTable::Ids children) {
  TermId term = all.add(op, children);
  if (term == vertices.size()) {
    float size = 1;
    for (TermId child : children)
      size += sizeOf(child);
    vertices.push_back({.size = size, .set = term});
  }
  return term;
}

Proofs::TermId Proofs::findSet(TermId term) {
  while (vertices[term].set != term)
    term = vertices[term].set = vertices[vertices[term].set].set;
  return term;
}

void Proofs::connect(TermId from, TermId to, uint32_t reason) {
  TermId smaller = findSet(from), larger = findSet(to);
  if (smaller == larger)
    return;
  bool isBackward = vertices[smaller].members > vertices[larger].members;
  if (isBackward) {
    std::swap(smaller, larger);
    std::swap(from, to);
  }
  vertices[smaller].set = larger;
  vertices[larger].members += vertices[smaller].members;
  // The way from there to the smaller tree's root turns around.
  while (from != noId) {
    Vertex &vertex = vertices[from];
    to = std::exchange(from, std::exchange(vertex.next, to));
    reason = std::exchange(vertex.reason, reason);
    isBackward = !std::exchange(vertex.isBackward, isBackward);
  }
}

/// Climbs from both ends in turn, so that a short path takes little time.
std::vector<Proofs::Edge> Proofs::pathBetween(TermId from, TermId to) const {
  std::vector<TermId> ways[2] = {{from}, {to}};
  std::unordered_map<TermId, size_t> places{{from, 0}, {to, 0}};
  for (size_t side = 0; from != to; side ^= 1) {
    TermId next = vertices[ways[side].back()].next;
    if (next == noId)
      continue;
    auto [place, isNew] = places.emplace(next, ways[side].size());
    ways[side].push_back(next);
    if (!isNew) {
      ways[side ^ 1].resize(place->second + 1);
      break;
    }
  }
  std::vector<Edge> path;
  for (size_t i = 0; i + 1 < ways[0].size(); ++i) {
    const Vertex &vertex = vertices[ways[0][i]];
    path.push_back({ways[0][i], vertex.next, vertex.reason, vertex.isBackward});
  }
  for (size_t i = ways[1].size() - 1; i--;) {
    const Vertex &vertex = vertices[ways[1][i]];
    path.push_back(
        {vertex.next, ways[1][i], vertex.reason, !vertex.isBackward});
  }
  return path;
}

std::vector<Proofs::Edge>
Proofs::rewritesBetween(TermId from, TermId to, std::vector<bool> &seen) const {
  seen.resize(vertices.size());
  std::vector<Edge> rewrites, stack;
  auto push = [&](TermId one, TermId other) {
    std::vector<Edge> path = pathBetween(one, other);
    stack.insert(stack.end(), path.rbegin(), path.rend());
  };
  for (push(from, to); !stack.empty();) {
    Edge edge = stack.back();
    stack.pop_back();
    TermId owner = vertices[edge.from].next == edge.to ? edge.from : edge.to;
    if (seen[owner])
      continue;
    seen[owner] = true;
    if (edge.reason != noId)
      rewrites.push_back(edge);
    else
      for (size_t i = all.childrenOf(edge.from).size(); i--;)
        push(all.childrenOf(edge.from)[i], all.childrenOf(edge.to)[i]);
  }
  return rewrites;
}

Proofs::TermId Proofs::withChild(TermId term, size_t position, TermId child) {
  std::vector children(all.childrenOf(term).begin(),
                       all.childrenOf(term).end());
  children[position] = child;
  return makeTerm(all.opOf(term), children);
}

Term Proofs::toTerm(TermId root, const OpRegistry &ops) const {
  std::vector<TermId> used{root};
  std::unordered_map<TermId, uint32_t> places{{root, 0}};
  for (size_t i = 0; i < used.size(); ++i)
    for (TermId child : all.childrenOf(used[i]))
      if (places.emplace(child, 0).second)
        used.push_back(child);
  // A term is made after its children.
  std::ranges::sort(used);
  std::vector<Term::Node> nodes;
  for (TermId term : used) {
    places[term] = nodes.size();
    nodes.push_back({std::string(*ops.nameOf(all.opOf(term)))});
    for (TermId child : all.childrenOf(term))
      nodes.back().children.push_back(places[child]);
  }
  return Term(std::move(nodes));
}

Result<Explanation> Proofs::explain(TermId from, TermId to,
                                    const OpRegistry &ops) {
  constexpr double maxNodes = 1 << 24;
  /// A subterm on its way along a path. The next frame is one of its children.
  struct Frame {
    TermId term;
    std::vector<Edge> path;
    size_t edge = 0, child = 0;
  };
  std::vector<Frame> stack{{from, pathBetween(from, to)}};
  // The steps go to whole terms. One that returns to a term cuts out the loop.
  std::vector<Edge> steps;
  std::unordered_map<TermId, size_t> stepsUntil{{from, 0}};
  double nodes = 0;
  auto record = [&](Edge edge) {
    for (size_t i = stack.size() - 1; i--;)
      edge.to = withChild(stack[i].term, stack[i].child, edge.to);
    nodes += sizeOf(edge.to);
    auto [place, isNew] = stepsUntil.emplace(edge.to, steps.size() + 1);
    if (isNew)
      steps.push_back(edge);
    for (; steps.size() > place->second; steps.pop_back())
      stepsUntil.erase(steps.back().to);
  };

  while (!stack.empty()) {
    Frame &top = stack.back();
    if (nodes > maxNodes)
      return fail(ErrorKind::InvalidArgument,
                  "the terms of the explanation have over 2^24 nodes");
    if (top.edge == top.path.size()) {
      TermId done = top.term;
      stack.pop_back();
      if (!stack.empty())
        stack.back().term =
            withChild(stack.back().term, stack.back().child++, done);
    } else if (Edge edge = top.path[top.edge]; edge.reason != noId) {
      top.term = edge.to;
      ++top.edge;
      record(edge);
    } else if (top.child == all.childrenOf(edge.to).size()) {
      top.child = 0;
      ++top.edge;
    } else if (TermId now = all.childrenOf(top.term)[top.child],
               wanted = all.childrenOf(edge.to)[top.child];
               now != wanted) {
      stack.push_back({now, pathBetween(now, wanted)});
    } else {
      ++top.child;
    }
  }

  Explanation explanation;
  for (const Edge &step : steps)
    explanation.push_back({std::string(*reasons.nameOf(step.reason)),
                           step.isBackward, toTerm(step.to, ops)});
  return explanation;
}

} // namespace vyre::rt::detail
