//===- Witnesses.cpp - Valid paths, from the solver's logs ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "libraries/ifds/host/Trace.h"

#include <algorithm>

namespace vyre::rt::ifds {
using detail::entersBit;
using detail::noStep;

/// Only a path that passes some path edge twice is held to this.
constexpr size_t maxLength = 1 << 22;

static uint32_t nodeOf(uint64_t step) { return (step >> 32) & ~entersBit; }

Witnesses::Trace Witnesses::Trace::ofLogs(uint32_t nodes,
                                          std::vector<uint64_t> steps,
                                          std::span<const uint64_t> summaries,
                                          std::span<const uint64_t> exits) {
  Trace trace{std::vector<uint32_t>(nodes, noStep), std::move(steps)};
  for (uint32_t step = trace.steps.size(); step-- > 0;)
    if (uint32_t node = nodeOf(trace.steps[step]); node < nodes)
      trace.origins[node] = step;
  for (size_t i = 0; i < summaries.size(); ++i)
    trace.exits.emplace_back(summaries[i], uint32_t(exits[i]));
  std::ranges::sort(trace.exits);
  return trace;
}

std::vector<uint32_t> Witnesses::Trace::followParents(uint32_t node) const {
  std::vector<uint32_t> path;
  for (uint32_t next = node; origins[next] != noStep; next = origins[next]) {
    path.push_back(next);
    if (origins[next] == next)
      break;
  }
  return path;
}

Result<std::vector<uint32_t>>
Witnesses::Trace::followSteps(uint32_t target) const {
  auto isLink = [&](uint32_t step) {
    return nodeOf(steps[step]) >= origins.size();
  };
  // A summary is spelled out as the callee's own path, back to its entry. From
  // there the walk goes on at the call that used the summary, whoever entered
  // the callee first.
  std::vector<uint32_t> path, callers;
  for (uint32_t step = origins[target]; step != noStep;) {
    uint32_t node = nodeOf(steps[step]), before = steps[step];
    if (!isLink(step))
      path.push_back(node);
    if (path.size() > std::max(maxLength, steps.size()))
      return fail(ErrorKind::InvalidArgument,
                  "the node is reached, but its witness has more than ",
                  path.size() - 1, " nodes");
    bool enters = (steps[step] >> 32) & entersBit;
    if (enters && !callers.empty()) {
      before = callers.back();
      callers.pop_back();
    } else if (!enters && before != noStep && isLink(before)) {
      callers.push_back(before);
      std::pair summary(uint64_t(nodeOf(steps[before])) << 32 | node, 0u);
      before = std::ranges::lower_bound(exits, summary)->second;
    }
    step = before;
  }
  return path;
}

Result<std::vector<uint32_t>> Witnesses::pathTo(uint32_t node) const {
  if (node >= trace->origins.size())
    return fail(ErrorKind::InvalidArgument, "expected a node below ",
                trace->origins.size(), ", found ", node);
  return rt::detail::catchOutOfMemory([&]() -> Result<std::vector<uint32_t>> {
    VYRE_LET(path, trace->steps.empty() ? trace->followParents(node)
                                        : trace->followSteps(node));
    std::ranges::reverse(path);
    return std::move(path);
  });
}

} // namespace vyre::rt::ifds
