//===- Csr.cpp - Checks a graph before it is trusted ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <cmath>

namespace vyre::rt {
using detail::invalid;

static Status validateSizes(const Csr &graph) {
  if (graph.offsets.empty())
    return fail(invalid, "expected one offset more than there are nodes, found "
                         "none; an empty graph has the offset 0");
  if (graph.offsets.size() - 1 > Csr::maxNodes ||
      graph.targets.size() > Csr::maxArcs)
    return fail(invalid, "expected at most ", Csr::maxNodes, " nodes and ",
                Csr::maxArcs, " arcs, found ", graph.offsets.size() - 1,
                " and ", graph.targets.size(), "; split the graph");
  if (!graph.kinds.empty() && graph.kinds.size() != graph.targets.size())
    return fail(invalid, "expected a kind for each of ", graph.targets.size(),
                " arcs, or none, found ", graph.kinds.size());
  size_t weights =
      std::visit([](const auto &all) { return all.size(); }, graph.weights);
  if (weights != 0 && weights != graph.targets.size())
    return fail(invalid, "expected a weight for each of ", graph.targets.size(),
                " arcs, or none, found ", weights);
  return {};
}

static Status validateWeights(const Csr &graph) {
  const auto *weights = std::get_if<std::vector<double>>(&graph.weights);
  for (size_t arc = 0; weights && arc < weights->size(); ++arc)
    if (double weight = (*weights)[arc]; !std::isfinite(weight) || weight < 0)
      return fail(invalid, "expected a finite weight of 0 or more for arc ",
                  arc, ", found ", weight);
  return {};
}

static Status validateOffsets(const Csr &graph) {
  const std::vector<uint32_t> &offsets = graph.offsets;
  if (offsets.front() != 0 || offsets.back() != graph.arcCount())
    return fail(invalid, "expected offsets from 0 to ", graph.arcCount(),
                ", the number of targets, found ", offsets.front(), " to ",
                offsets.back());
  if (auto end = std::ranges::is_sorted_until(offsets); end != offsets.end())
    return fail(invalid, "the row of node ", end - offsets.begin() - 1,
                " ends at ", end[0], ", before its start at ", end[-1]);
  return {};
}

static Status validateTargets(const Csr &graph) {
  uint32_t nodes = graph.nodeCount();
  auto isBad = [nodes](uint32_t target) { return target >= nodes; };
  // Without an early exit, the usual case is vectorised.
  uint32_t bad = 0;
  for (uint32_t target : graph.targets)
    bad |= isBad(target);
  if (!bad)
    return {};
  size_t arc =
      std::ranges::find_if(graph.targets, isBad) - graph.targets.begin();
  auto nextRow = std::ranges::upper_bound(graph.offsets, arc);
  return fail(invalid, "arc ", arc, " of node ",
              nextRow - graph.offsets.begin() - 1, " leads to ",
              graph.targets[arc], ", but there are only ", nodes, " nodes");
}

static uint64_t mixBits(uint64_t bits) {
  __uint128_t product =
      __uint128_t(bits + 0xD6E8FEB86659FD93) * (bits ^ 0x9E3779B97F4A7C15);
  return uint64_t(product) ^ uint64_t(product >> 64);
}

/// Adds up a hash of each arc that leaves `from`, which its reverse cancels.
/// The hash is a product, so that a row takes few steps for each arc.
static uint64_t hashRow(const Csr &graph, uint32_t from, uint32_t &greatest,
                        auto factorOf) {
  uint64_t own = mixBits(from), whole = 0, high = 0;
  for (uint32_t arc = graph.offsets[from], end = graph.offsets[from + 1];
       arc < end; ++arc) {
    uint64_t other = mixBits(graph.targets[arc]), factor = factorOf(arc);
    greatest = std::max(greatest, graph.targets[arc]);
    whole += other * factor;
    high += (other >> 32) * factor;
  }
  return own * high - (own >> 32) * whole;
}

/// A false claim would give wrong depths. Memory is safe even then: the
/// searches need no more of a reverse than that it is a valid graph.
static Status validateSymmetry(const Csr &graph) {
  auto kindOf = [&](uint32_t arc) {
    return graph.kinds.empty() ? 1 : mixBits(graph.kinds[arc]) | 1;
  };
  // Reading the targets takes longer than hashing them, so this does it once.
  uint32_t greatest = 0;
  uint64_t balance = 0;
  for (uint32_t from = 0; from < graph.nodeCount(); ++from)
    balance += graph.kinds.empty()
                   ? hashRow(graph, from, greatest, [](uint32_t) { return 1; })
                   : hashRow(graph, from, greatest, kindOf);
  if (greatest >= graph.nodeCount())
    VYRE_TRY(validateTargets(graph));
  if (balance == 0)
    return {};

  std::vector<uint64_t> balances(graph.nodeCount());
  for (uint32_t from = 0; from < graph.nodeCount(); ++from)
    for (uint32_t arc = graph.offsets[from]; arc < graph.offsets[from + 1];
         ++arc) {
      uint32_t to = graph.targets[arc];
      balances[from] += mixBits(to) * kindOf(arc);
      balances[to] -= mixBits(from) * kindOf(arc);
    }
  auto first = std::ranges::find_if(balances, std::identity());
  return fail(invalid,
              "the graph is marked symmetric, but the arcs that leave "
              "node ",
              first - balances.begin(), " do not mirror those that enter it");
}

Status validate(const Csr &graph) {
  return detail::catchOutOfMemory([&]() -> Status {
    VYRE_TRY(validateSizes(graph));
    VYRE_TRY(validateOffsets(graph));
    VYRE_TRY(validateWeights(graph));
    return graph.symmetric ? validateSymmetry(graph) : validateTargets(graph);
  });
}

} // namespace vyre::rt
