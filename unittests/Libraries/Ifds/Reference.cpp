//===- Reference.cpp - IFDS, straight from its definition -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Reference.h"

#include <nlohmann/json.hpp>
#include <set>

namespace vyre::test {
using namespace rt::ifds;
using enum EdgeKind;
using nlohmann::json;

namespace {

struct Arc {
  uint32_t target;
  EdgeKind kind = Plain;
  uint32_t site = 0;
};

std::vector<Arc> arcsOf(const LabelledGraph &graph, uint32_t node) {
  std::vector<Arc> arcs;
  for (size_t i = graph.csr.offsets[node]; i < graph.csr.offsets[node + 1]; ++i)
    arcs.push_back(graph.kinds.empty() ? Arc{graph.csr.targets[i]}
                                       : Arc{graph.csr.targets[i],
                                             graph.kinds[i], graph.sites[i]});
  return arcs;
}

class Emitter {
public:
  explicit Emitter(const json &problem) : problem(problem) {
    for (int64_t proc = 0; proc < problem["procs"]; ++proc)
      bases.push_back(bases.back() +
                      sizeOf("blocks", proc) * sizeOf("facts", proc));
    rows.resize(bases.back());
  }

  Exploded run() {
    emitIntra();
    emitCrossings("inter", Plain);
    emitCrossings("call", Call);
    emitCrossings("return", Return);
    LabelledGraph graph;
    bool hasLabels = !table("call").empty() || !table("return").empty();
    for (const std::vector<Arc> &row : rows) {
      for (Arc arc : row) {
        graph.csr.targets.push_back(arc.target);
        if (hasLabels) {
          graph.kinds.push_back(arc.kind);
          graph.sites.push_back(arc.site);
        }
      }
      graph.csr.offsets.push_back(graph.csr.targets.size());
    }
    return {graph, skipped};
  }

private:
  json table(const char *key) const {
    return problem.value(key, json::array());
  }
  int64_t sizeOf(const char *key, int64_t proc) const {
    return problem[key].is_array() ? problem[key][proc] : problem[key];
  }
  std::optional<uint32_t> node(int64_t proc, int64_t block,
                               int64_t fact) const {
    if (std::min({proc, block, fact}) < 0 || proc >= problem["procs"] ||
        block >= sizeOf("blocks", proc) || fact >= sizeOf("facts", proc))
      return std::nullopt;
    return bases[proc] + block * sizeOf("facts", proc) + fact;
  }
  bool keeps(bool isValid) {
    skipped += !isValid;
    return isValid;
  }

  void emitIntra() {
    std::set<uint32_t> killed;
    for (const json &rule : table("kill"))
      if (auto at = node(rule[0], rule[1], rule[2]); keeps(at.has_value()))
        killed.insert(*at);
    std::map<uint32_t, std::vector<std::pair<uint32_t, uint32_t>>> rules;
    auto addRule = [&](const json &rule, int64_t from, int64_t to) {
      if (keeps(node(rule[0], rule[1], from) && node(rule[0], rule[1], to)))
        rules[*node(rule[0], rule[1], 0)].emplace_back(from, to);
    };
    for (const json &rule : table("gen"))
      addRule(rule, 0, rule[2]);
    for (const json &rule : table("flow"))
      addRule(rule, rule[2], rule[3]);

    for (const json &edge : table("intra")) {
      auto from = node(edge[0], edge[1], 0), to = node(edge[0], edge[2], 0);
      if (!keeps(from && to))
        continue;
      for (uint32_t fact = 0; fact < sizeOf("facts", edge[0]); ++fact)
        if (!killed.contains(*from + fact))
          rows[*from + fact].push_back({*to + fact});
      for (auto [before, after] : rules[*from])
        rows[*from + before].push_back({*to + after});
    }
  }

  void emitCrossings(const char *key, EdgeKind kind) {
    for (const json &edge : table(key)) {
      auto from = [&](int64_t fact) { return node(edge[0], edge[1], fact); };
      auto to = [&](int64_t fact) { return node(edge[2], edge[3], fact); };
      std::vector<std::array<int64_t, 2>> pairs = {{0, 0}};
      if (edge.size() > 5)
        pairs.insert(pairs.end(), edge[5].begin(), edge[5].end());
      else
        for (int64_t fact = 1; from(fact) && to(fact); ++fact)
          pairs.push_back({fact, fact});
      int64_t site = kind == Plain ? 0 : int64_t(edge[4]);
      auto exists = [&](auto pair) { return from(pair[0]) && to(pair[1]); };
      if (keeps(site >> 31 == 0 && std::ranges::all_of(pairs, exists)))
        for (auto [before, after] : pairs)
          rows[*from(before)].push_back({*to(after), kind, uint32_t(site)});
    }
  }

  const json &problem;
  std::vector<int64_t> bases = {0};
  std::vector<std::vector<Arc>> rows;
  uint32_t skipped = 0;
};

using Summaries = std::map<uint32_t, std::set<uint32_t>>;

/// What summaries, plain edges and edges of the kinds `others` lead to.
std::set<uint32_t> close(const LabelledGraph &graph, const Summaries &summaries,
                         std::set<uint32_t> nodes,
                         std::initializer_list<EdgeKind> others) {
  for (Numbers open(nodes.begin(), nodes.end()); !open.empty();) {
    uint32_t node = open.back();
    open.pop_back();
    auto visit = [&](uint32_t next) {
      if (nodes.insert(next).second)
        open.push_back(next);
    };
    for (Arc arc : arcsOf(graph, node))
      if (arc.kind == Plain || std::ranges::count(others, arc.kind))
        visit(arc.target);
    if (auto found = summaries.find(node); found != summaries.end())
      std::ranges::for_each(found->second, visit);
  }
  return nodes;
}

/// All of them, whatever the seeds, by trying again until none is new.
Summaries summarize(const LabelledGraph &graph) {
  std::map<uint32_t, std::multimap<uint32_t, uint32_t>> callers;
  for (uint32_t node = 0; node < graph.csr.nodeCount(); ++node)
    for (Arc arc : arcsOf(graph, node))
      if (arc.kind == Call)
        callers[arc.target].emplace(arc.site, node);
  Summaries summaries;
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto &[entry, bySite] : callers)
      for (uint32_t exit : close(graph, summaries, {entry}, {}))
        for (Arc arc : arcsOf(graph, exit))
          for (auto [call, end] = bySite.equal_range(arc.site);
               arc.kind == Return && call != end; ++call)
            changed |= summaries[call->second].insert(arc.target).second;
  return summaries;
}

} // namespace

Exploded referenceExplode(const json &problem) {
  return Emitter(problem).run();
}

Numbers referenceSolve(const LabelledGraph &graph, const Numbers &seeds,
                       Paths paths) {
  std::set<uint32_t> nodes(seeds.begin(), seeds.end());
  if (paths == Paths::Any) {
    nodes = close(graph, {}, nodes, {Call, Return});
  } else {
    Summaries summaries = summarize(graph);
    if (paths == Paths::Unbalanced)
      nodes = close(graph, summaries, nodes, {Return});
    nodes = close(graph, summaries, nodes, {Call});
  }
  return {nodes.begin(), nodes.end()};
}

testing::AssertionResult isWitness(const LabelledGraph &graph,
                                   const Numbers &seeds, Paths paths,
                                   uint32_t target, const Numbers &path) {
  if (path.empty() || !std::ranges::count(seeds, path.front()) ||
      path.back() != target)
    return testing::AssertionFailure()
           << "the path to " << target << " has the wrong ends";
  // Stacks are many, so they share their tails: a top is the position of a call
  // with its site, and lies on any of the tops before that position.
  using Top = std::pair<size_t, uint32_t>;
  constexpr Top bottom{0, ~0u};
  std::vector<std::set<Top>> tops = {{bottom}};
  for (size_t i = 0; i + 1 < path.size(); ++i) {
    std::set<Top> next;
    for (Arc arc : arcsOf(graph, path[i])) {
      if (arc.target != path[i + 1])
        continue;
      for (Top top : tops[i])
        if (paths == Paths::Any || arc.kind == Plain ||
            (arc.kind == Return && top == bottom && paths == Paths::Unbalanced))
          next.insert(top);
        else if (arc.kind == Call)
          next.emplace(i, arc.site);
        else if (top.second == arc.site)
          next.insert(tops[top.first].begin(), tops[top.first].end());
    }
    if (next.empty())
      return testing::AssertionFailure()
             << "the path to " << target << " cannot go from " << path[i]
             << " to " << path[i + 1] << " at step " << i;
    tops.push_back(std::move(next));
  }
  return testing::AssertionSuccess();
}

} // namespace vyre::test
