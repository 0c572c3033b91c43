//===- SerialSaturation.cpp - Applies matches on the host -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/serial/SerialSaturation.h"

#include "Vyre/Runtime/EGraph/Abi.h"
#include "libraries/egraph/serial/SmallIds.h"

#include <numeric>

namespace vyre::rt {
using namespace abi::saturation;
using namespace detail;
using namespace egraph;

SerialSaturation::SerialSaturation(SerialEGraph &graph,
                                   std::span<const Rule> rules,
                                   const SaturationOptions &options,
                                   MatchFinder *finder)
    : graph(graph), rules(rules), options(options), finder(finder),
      scheduler(rules, options,
                [](const Rule &rule) { return rule.wantsOnlyNewMatches(); }),
      hasConstants(usesConstants(rules)),
      spellings(graph.registry, hasConstants), rightOps(rules.size()),
      conditionOps(rules.size()) {
  report.matches.resize(rules.size());
  // The ops are met in the order of a device, so that ties fall alike.
  queries.reserve(rules.size());
  for (const Rule &rule : rules)
    queries.emplace_back(rule, std::bind_front(&SerialSaturation::opOf, this))
        .order();
  for (size_t i = 0; i < rules.size(); ++i) {
    for (const Rule::Pattern &pattern : rules[i].rights())
      for (const Term::Node &node : pattern.term.nodes())
        rightOps[i].push_back(opOf(node));
    for (const Condition &condition : rules[i].conditions())
      for (size_t at = 0; at < condition.roles.size(); ++at)
        conditionOps[i].push_back(condition.roles[at] <= Condition::Role::Value
                                      ? opOf(condition.term.nodes()[at])
                                      : noId);
  }
  for (const Rule &rule : rules)
    if (rule.fold() != FoldOp::None) {
      uint32_t op = graph.registry.intern(rule.name());
      folds.resize(graph.registry.size());
      folds[op] = rule.fold();
    }
}

uint32_t SerialSaturation::opOf(const Term::Node &node) {
  if (node.isVariable())
    return noId;
  return spellings.canonical(graph.registry.intern(node.name),
                             node.children.size());
}

Result<SaturationReport> SerialSaturation::run() {
  for (ClassPair goal : options.goals)
    if (ClassId id = std::max(goal.left, goal.right); id >= graph.idCount())
      return fail(ErrorKind::InvalidArgument, "a goal has the id ", id,
                  ", which names no class");
  auto isReached = [&](ClassPair goal) {
    return graph.find(goal.left) == graph.find(goal.right);
  };
  VYRE_TRY(close());
  while (scheduler.startIteration(
      report, std::ranges::all_of(options.goals, isReached))) {
    std::pair before(graph.idCount(), graph.classCount());
    Status applied = iterate();
    VYRE_TRY(close());
    VYRE_TRY(applied);
    if (before == std::pair(graph.idCount(), graph.classCount()))
      scheduler.noteIdle(report);
    if (options.progress)
      options.progress(report);
  }
  return report;
}

void SerialSaturation::findFresh() {
  isFresh.assign(graph.idCount(), true);
  if (std::ranges::none_of(rules, &Rule::wantsOnlyNewMatches))
    return;
  lastClasses.resize(graph.idCount(), noId);
  lastChildren.resize(graph.table.firstChildOf(graph.idCount()));
  for (ClassId node = 0; node < graph.idCount(); ++node) {
    ClassId root = graph.find(node);
    bool differs = std::exchange(lastClasses[node], root) != root;
    uint32_t at = graph.table.firstChildOf(node);
    for (ClassId child : graph.childrenOf(node))
      differs |= std::exchange(lastChildren[at++], child) != child;
    isFresh[node] = differs;
  }
}

Result<Duties> SerialSaturation::schedule(Matcher &matcher, bool usesFinder) {
  Duties quotas = scheduler.toCount();
  if (usesFinder && !quotas.empty())
    return finder->count(quotas, scheduler).map([&](const auto &counts) {
      return scheduler.toApply(counts);
    });
  std::vector<uint64_t> counts(quotas.size());
  for (size_t i = 0; i < quotas.size(); ++i)
    if (quotas[i] != SkipRule)
      matcher.search(
          queries[i], nullptr,
          [&](const ClassId *) {
            return counts[i]++ < quotas[i] - CountMatches;
          },
          [&] { return scheduler.isLate(); });
  return scheduler.toApply(counts);
}

Status SerialSaturation::iterate() {
  findFresh();
  Matcher matcher(graph, graph.table);
  if (scheduler.skipsFolded())
    matcher.skipClasses([&](ClassId root) { return constants[root] != noId; });
  joined.clear();
  bool usesFinder = finder && graph.nodeCount() >= options.deviceNodes;
  if (usesFinder)
    VYRE_TRY(finder->load(graph, matcher, queries, isFresh));
  VYRE_LET(duties, schedule(matcher, usesFinder));
  VYRE_LET(lists, usesFinder ? finder->find(duties, scheduler)
                             : std::optional<MatchFinder::Lists>());

  Matcher::Found found = [&](const ClassId *match) {
    return take(matcher, match);
  };
  std::function<bool()> isLate = [&] {
    if (scheduler.isLate())
      report.stop = StopReason::TimeLimit;
    return report.stop == StopReason::TimeLimit;
  };
  for (current = 0; current < rules.size(); ++current) {
    if (duties[current] == SkipRule)
      continue;
    const Rule &rule = rules[current];
    width = rule.variableCount();
    rootVariable = rule.lefts()[0].root;
    if (!lists)
      matcher.search(queries[current],
                     duties[current] == ApplyFresh ? &isFresh : nullptr, found,
                     isLate);
    for (size_t at = 0; lists && at < (*lists)[current].size() &&
                        found(&(*lists)[current][at]);)
      at += rule.boundCount();
    VYRE_TRY(status);
    VYRE_TRY(flush());
    if (report.stop != StopReason::IterationLimit)
      break;
  }
  return {};
}

/// Gives whether to go on.
bool SerialSaturation::take(const Matcher &matcher, const ClassId *match) {
  const Rule &rule = rules[current];
  std::span<const uint32_t> ops = conditionOps[current];
  for (const Condition &condition : rule.conditions()) {
    if (!holds(condition, ops, matcher, match))
      return true;
    ops = ops.subspan(condition.roles.size());
  }
  bindings.insert(bindings.end(), match, match + rule.boundCount());
  bindings.resize(++count * width, noId);
  // A callback is not stopped at the limit, so batches shrink toward it.
  size_t limit = options.limits.nodes;
  size_t room = limit - std::min(limit, graph.nodeCount());
  if (count < std::clamp<size_t>(room / 2, 16, 1024))
    return true;
  status = flush();
  if (scheduler.isLate() && report.stop == StopReason::IterationLimit)
    report.stop = StopReason::TimeLimit;
  return status && report.stop == StopReason::IterationLimit;
}

Status SerialSaturation::flush() {
  const Rule &rule = rules[current];
  for (const Rule::Callback &condition : rule.conditionCallbacks()) {
    isRejected.assign(count, false);
    if (count != 0)
      VYRE_TRY(condition(*this));
    count = 0;
    for (size_t i = 0; i < isRejected.size(); ++i)
      if (!isRejected[i])
        std::ranges::copy((*this)[i], &bindings[count++ * width]);
  }
  for (size_t i = 0; i < count; ++i) {
    VYRE_LET(fits, addRightSides(i));
    if (!fits) {
      report.stop = StopReason::NodeLimit;
      count = i;
    }
  }
  isRejected.resize(count);
  for (const Rule::Callback &right : rule.rightCallbacks())
    if (count != 0) {
      size_t before = graph.nodeCount();
      VYRE_TRY(right(*this));
      if (graph.nodeCount() > std::max(before, options.limits.nodes))
        report.stop = StopReason::NodeLimit;
    }
  report.matches[current] += std::exchange(count, 0);
  bindings.clear();
  return {};
}

/// Gives false where a new node would pass the limit.
Result<bool> SerialSaturation::addRightSides(size_t match) {
  const uint32_t *op = rightOps[current].data();
  ClassId *classes = &bindings[match * width];
  for (const auto &[term, root] : rules[current].rights()) {
    ids.clear();
    for (const Term::Node &node : term.nodes()) {
      SmallIds children(node.children, [&](uint32_t at) { return ids[at]; });
      ClassId id = node.isVariable() ? classes[node.variable]
                                     : graph.table.find(*op, children);
      if (id == noId) {
        if (graph.nodeCount() >= options.limits.nodes)
          return false;
        VYRE_TRY(graph.check(*op, children));
        id = graph.insert(*op, children);
      }
      ids.push_back(graph.find(id));
      ++op;
    }
    if (classes[root] == noId) {
      classes[root] = ids.back();
    } else if (joinLater(classes[root], ids.back()) && graph.proofs) {
      graph.forgetLatestTerms();
      names.assign(width, noId);
      TermId from = nameVariable(match, root);
      connect(from, namePattern(match, term).right);
    }
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Unions, and their reasons
//===----------------------------------------------------------------------===//

/// A variable that names a pattern stands for that, and any other for the
/// smallest term of its class.
SerialSaturation::TermId SerialSaturation::nameVariable(size_t match,
                                                        uint32_t variable) {
  if (names[variable] != noId)
    return names[variable];
  names[variable] = graph.termOf((*this)[match][variable]);
  const Rule &rule = rules[current];
  for (const auto &[term, root] :
       variable < rule.boundCount() ? rule.lefts() : rule.rights())
    if (root == variable)
      return names[variable] = namePattern(match, term).right;
  return names[variable];
}

/// Gives the class of a pattern's instance, and its term.
ClassPair SerialSaturation::namePattern(size_t match, const Term &term) {
  std::vector<ClassPair> known;
  for (const Term::Node &each : term.nodes()) {
    if (each.isVariable()) {
      known.push_back({graph.find((*this)[match][each.variable]),
                       nameVariable(match, each.variable)});
      continue;
    }
    SmallIds classes(each.children,
                     [&](uint32_t at) { return known[at].left; });
    SmallIds terms(each.children, [&](uint32_t at) { return known[at].right; });
    ClassId node = graph.insert(opOf(each), classes);
    known.push_back({graph.find(node), graph.nameNode(node, terms)});
  }
  return known.back();
}

/// Gives whether nothing has joined the two yet.
bool SerialSaturation::joinLater(ClassId from, ClassId to) {
  while (joined.size() < graph.idCount())
    joined.push_back(joined.size());
  auto find = [&](ClassId id) {
    for (id = graph.find(id); joined[id] != id;)
      id = joined[id] = joined[joined[id]];
    return id;
  };
  ClassId one = find(from), other = find(to);
  if (one == other)
    return false;
  joined[std::max(one, other)] = std::min(one, other);
  unions.push_back({from, to, current});
  return true;
}

void SerialSaturation::connect(TermId from, TermId to) {
  if (graph.proofs)
    graph.proofs->connect(from, to,
                          graph.proofs->reasons.intern(rules[current].name()));
}

void SerialSaturation::replace(size_t match, ClassId by) {
  if (joinLater(root(match), by) && graph.proofs) {
    TermId to = graph.termOf(by);
    graph.forgetLatestTerms();
    names.assign(width, noId);
    connect(nameVariable(match, rootVariable), to);
  }
  graph.forgetLatestTerms();
}

void SerialSaturation::unite(ClassId from, ClassId to) {
  if (joinLater(from, to) && graph.proofs)
    connect(graph.termOf(from), graph.termOf(to));
  graph.forgetLatestTerms();
}

//===----------------------------------------------------------------------===//
// The e-graph's own methods
//===----------------------------------------------------------------------===//

Result<SaturationReport> SerialEGraph::saturate(std::span<const Rule> rules,
                                                const Limits &limits) {
  return saturateWith(rules, {limits});
}

Result<SaturationReport>
SerialEGraph::saturateWith(std::span<const Rule> rules,
                           const SaturationOptions &options) {
  return SerialSaturation(*this, rules, options).run();
}

std::vector<std::vector<ClassId>> SerialEGraph::search(const Rule &rule) {
  rebuild();
  Query query(
      rule, [&](const Term::Node &node) { return registry.intern(node.name); });
  query.order();
  std::vector<std::vector<ClassId>> all;
  auto keep = [&](const ClassId *match) {
    all.emplace_back(match, match + rule.boundCount());
    return true;
  };
  if (!query.atoms.empty())
    Matcher(*this, table).search(query, nullptr, keep, [] { return false; });
  return all;
}

} // namespace vyre::rt
