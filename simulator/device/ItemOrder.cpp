//===- ItemOrder.cpp - What happens before what, among items --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/device/ItemOrder.h"

#include <algorithm>

namespace vyre::rt::check {
using namespace abi;

/// A chain of releases would otherwise take quadratic time.
constexpr size_t maxSpans = 64;

void Times::add(Time begin, Time end) {
  spans.emplace_back(begin, end);
  merge();
}

void Times::add(const Times &other) {
  if (other.empty())
    return;
  spans.insert(spans.end(), other.spans.begin(), other.spans.end());
  merge();
}

void Times::merge() {
  std::ranges::sort(spans);
  for (Time gap = 0; gap == 0 || spans.size() > maxSpans; gap = 2 * gap + 1) {
    size_t last = 0;
    for (auto [begin, end] : spans) {
      if (begin <= spans[last].second + gap)
        spans[last].second = std::max(spans[last].second, end);
      else
        spans[++last] = {begin, end};
    }
    spans.resize(last + 1);
  }
}

bool Times::contains(Time time) const {
  return std::ranges::any_of(spans, [&](const auto &span) {
    return span.first <= time && time < span.second;
  });
}

void ItemOrder::open(WatchEvent kind) {
  ops.push_back({kind, ++time, {}, knowledge, knowledge.acquired});
}

void ItemOrder::next(uint32_t number) {
  ParallelOp &op = ops.back();
  op.acquiredByParts.add(knowledge.acquired);
  knowledge = op.atStart;
  op.parts.emplace_back(++time, number);
}

void ItemOrder::close() {
  knowledge.acquired.add(ops.back().acquiredByParts);
  ops.pop_back();
  ++time;
  // All that has happened so far is before all that follows.
  if (ops.empty()) {
    knowledge = {};
    released = decltype(released)();
  }
}

Time ItemOrder::partStart() const { return ops.back().parts.back().first; }

std::optional<size_t> ItemOrder::findUnordered(Time earlier) const {
  for (size_t depth = 0; depth < ops.size() && earlier >= ops[depth].start;
       ++depth)
    if (earlier < ops[depth].parts.back().first)
      return knowledge.acquired.contains(earlier) ? std::nullopt
                                                  : std::optional(depth);
  return std::nullopt;
}

bool ItemOrder::sharesWorkgroup(size_t depth) const {
  return depth > 0 && ops.front().kind == OpenTasks;
}

std::string ItemOrder::describePart(size_t depth, Time when) const {
  // In the order of the events.
  constexpr const char *names[] = {"item ", "task ", "element "};
  const auto &parts = ops[depth].parts;
  auto after = std::ranges::upper_bound(parts, when, {},
                                        &std::pair<Time, uint32_t>::first);
  return names[ops[depth].kind] + std::to_string(std::prev(after)->second) +
         (depth == 0 ? "" : " of " + describePart(depth - 1, when));
}

std::string ItemOrder::describeCurrentPart() const {
  return describePart(ops.size() - 1, time);
}

Times ItemOrder::getPast() const {
  Times past = knowledge.acquired;
  for (size_t depth = 0; depth < ops.size(); ++depth)
    past.add(ops[depth].parts.back().first,
             depth + 1 < ops.size() ? ops[depth + 1].start : time + 1);
  return past;
}

void ItemOrder::acquire(uint32_t event, uint64_t address) {
  uint32_t kind = event & EventKindMask;
  // In another order a blind acquire would follow nobody, so it is only a
  // fence.
  bool isFence = kind == FenceMemory || (event & IsBlind);
  if (isFence && (event & Acquires))
    knowledge.acquired.add(knowledge.observed);
  if (isFence || (kind != ReadElement && !(event & IsUpdate)))
    return;
  if (auto found = released.find(address); found != released.end())
    (event & Acquires ? knowledge.acquired : knowledge.observed)
        .add(found->second);
}

void ItemOrder::release(uint32_t event, uint64_t address) {
  uint32_t kind = event & EventKindMask;
  if (kind == ReadElement)
    return;
  // An update goes on with what the writes before it have released.
  if (kind == WriteElement && !(event & IsUpdate))
    released.erase(address);
  if (event & Releases) {
    (kind == FenceMemory ? knowledge.fenced : released[address]).add(getPast());
    ++time;
  } else if (kind == WriteElement && !knowledge.fenced.empty()) {
    released[address].add(knowledge.fenced);
  }
}

} // namespace vyre::rt::check
