//===- Edges.cpp - Sorting edges into rows --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/Edges.h"

#include <bit>
#include <numeric>

namespace vyre::rt::detail {
namespace {

/// The arcs that belong in one stretch of `Csr::targets`.
template <typename Weight>
struct Stretch {
  struct Arc {
    uint32_t index;
    uint32_t target;
  };
  PagedArray<Arc> arcs;
  PagedArray<uint32_t> kinds;
  PagedArray<Weight> weights;
};

} // namespace

// Scattering straight into the result would hold all of it beside all edges:
// three times its size. So the edges first drain into stretches, and then the
// result grows by a stretch at a time, each scatter staying within the cache.
template <typename Weight>
static std::optional<Csr> sortIntoRows(Edges &edges,
                                       PagedArray<Weight> &weights,
                                       uint32_t nodes, bool mirror) {
  Csr csr;
  csr.symmetric = mirror;
  csr.offsets.assign(size_t{nodes} + 1, 0);
  // The end of each row: first its length, then a cursor from its start.
  uint32_t *ends = csr.offsets.data() + 1;

  auto prefetchRows = [&](size_t current) {
    if (size_t coming = current + 32; coming < edges.list.size()) {
      __builtin_prefetch(ends + edges.list[coming].source);
      if (mirror)
        __builtin_prefetch(ends + edges.list[coming].target);
    }
  };

  uint64_t arcs = edges.list.size();
  for (const Edge &edge : edges.list) {
    prefetchRows(&edge - edges.list.begin());
    ++ends[edge.source];
    if (mirror && edge.source != edge.target) {
      ++ends[edge.target];
      ++arcs;
    }
  }
  if (arcs > Csr::maxArcs)
    return std::nullopt;
  std::exclusive_scan(ends, ends + nodes, ends, uint32_t{0});

  bool hasKinds = !edges.kinds.empty(), hasWeights = !weights.empty();
  unsigned shift = std::max<unsigned>(16, std::bit_width(arcs / 128));
  std::vector<Stretch<Weight>> stretches((arcs >> shift) + 1);
  for (Stretch<Weight> &stretch : stretches)
    stretch.arcs.reserve(size_t{1} << shift);

  auto place = [&](uint32_t source, uint32_t target, size_t edge) {
    uint32_t index = ends[source]++;
    Stretch<Weight> &stretch = stretches[index >> shift];
    stretch.arcs.push({index, target});
    if (hasKinds)
      stretch.kinds.push(edges.kinds[edge]);
    if (hasWeights)
      stretch.weights.push(weights[edge]);
  };
  edges.list.drain([&](size_t edge) {
    prefetchRows(edge);
    auto [source, target] = edges.list[edge];
    place(source, target, edge);
    if (mirror && source != target)
      place(target, source, edge);
  });
  edges.kinds = {};
  weights = {};

  csr.targets.reserve(arcs);
  csr.kinds.reserve(hasKinds ? arcs : 0);
  auto &arcWeights = csr.weights.emplace<std::vector<Weight>>();
  arcWeights.reserve(hasWeights ? arcs : 0);
  for (Stretch<Weight> &stretch : stretches) {
    auto scatter = [&](const auto &from, auto &to) {
      to.resize(to.size() + from.size());
      for (size_t arc = 0; arc < from.size(); ++arc)
        to[stretch.arcs[arc].index] = from[arc];
    };
    csr.targets.resize(csr.targets.size() + stretch.arcs.size());
    for (auto [index, target] : stretch.arcs)
      csr.targets[index] = target;
    scatter(stretch.kinds, csr.kinds);
    scatter(stretch.weights, arcWeights);
    stretch = {};
  }
  return csr;
}

std::optional<Csr> buildCsr(Edges edges, uint32_t nodes, bool mirror) {
  return std::visit(
      [&](auto &weights) {
        return sortIntoRows(edges, weights, nodes, mirror);
      },
      edges.weights);
}

} // namespace vyre::rt::detail
