//===- DeviceFinder.cpp - A device finds, the host applies ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/DeviceFinder.h"

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;

Status DeviceFinder::load(const SerialEGraph &graph, const Matcher &matcher,
                          std::span<const Query> queries,
                          const std::vector<bool> &isFresh) {
  if (program.rules == 0)
    program = RuleProgram::record(rules, queries, codec);
  std::vector<uint32_t> words;
  words.reserve(graph.nodeCount() * RowWords);
  NodeTable tuples;
  for (ClassId node = 0; node < graph.idCount(); ++node) {
    if (!matcher.isVisible(node))
      continue;
    SerialEGraph::Ids children = graph.childrenOf(node);
    uint32_t right = children.size() > 1 ? children.back() : 0;
    for (size_t i = children.size(); i > 2; --i) {
      uint32_t pair[] = {children[i - 2], right}, known = tuples.size();
      right = graph.idCount() + tuples.add(0, pair);
      if (tuples.size() != known)
        words.insert(words.end(), {tupleOp, pair[0], pair[1], right});
    }
    words.insert(words.end(),
                 {codec.keyOf(graph.opOf(node), children.size()).op,
                  children.empty() ? 0 : children[0], right,
                  graph.find(node) | (isFresh[node] ? freshBit : 0)});
  }
  classes = graph.idCount() + tuples.size();
  if (words.size() / RowWords > maxRows / 2)
    return fail(ErrorKind::InvalidArgument, "expected at most ", maxRows / 2,
                " nodes and children past the second, found ",
                words.size() / RowWords);
  VYRE_TRY(engine.uploadClosed(words, classes));
  return engine.index(maxRows);
}

/// Sorts matches of `width` words each.
static std::vector<ClassId> sorted(const std::vector<ClassId> &list,
                                   size_t width) {
  auto matchAt = [&](uint32_t i) { return std::span(&list[i * width], width); };
  // Two of the words settle most comparisons without a cache miss.
  std::vector<std::pair<uint64_t, uint32_t>> order(list.size() / width);
  for (uint32_t i = 0; i < order.size(); ++i)
    order[i] = {uint64_t{matchAt(i).back()} << 32 | matchAt(i).front(), i};
  std::ranges::sort(order, [&](const auto &one, const auto &other) {
    return one.first != other.first
               ? one.first < other.first
               : std::ranges::lexicographical_compare(matchAt(one.second),
                                                      matchAt(other.second));
  });
  std::vector<ClassId> result;
  result.reserve(list.size());
  for (auto [key, i] : order)
    result.insert(result.end(), matchAt(i).begin(), matchAt(i).end());
  return result;
}

Result<std::optional<MatchFinder::Lists>>
DeviceFinder::find(const Duties &duties, const Scheduler &scheduler) {
  // A match takes at most a row for each variable. How many it does take is a
  // race, so the matches decide whether there were too many.
  constexpr size_t maxWords = size_t{1} << 25;
  VYRE_LET(stop, engine.apply(duties, maxWords + 1, scheduler));
  size_t total = 0;
  for (size_t i = 0; i < rules.size(); ++i)
    total += engine.matchCounts[i] * rules[i].boundCount();
  if (stop != StopReason::IterationLimit || total > maxWords)
    return std::nullopt;

  VYRE_LET(words, engine.downloadNewRows());
  Lists lists(rules.size());
  for (size_t at = 0; at < words.size(); at += RowWords) {
    uint32_t rule = (words[at + RowOp] >> 2) - RuleProgram::linkKind - 1;
    if (rule >= rules.size())
      continue;
    size_t link = at;
    for (uint32_t left = rules[rule].boundCount(); left > 1; --left) {
      lists[rule].push_back(words[link + RowLeft]);
      if (left > 2)
        link = size_t{words[link + RowRight] - classes} * RowWords;
    }
    lists[rule].push_back(words[link + RowRight]);
  }
  for (size_t i = 0; i < rules.size(); ++i)
    if (!lists[i].empty())
      lists[i] = sorted(lists[i], rules[i].boundCount());
  return lists;
}

} // namespace vyre::rt::detail
