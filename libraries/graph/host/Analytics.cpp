//===- Analytics.cpp - Launches paths, components and ranks ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/DeviceGraph.h"

#include "Vyre/Runtime/Graph/Abi.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/graph/host/Kernels.h"
#include "libraries/graph/host/Ranking.h"

#include <algorithm>
#include <cmath>

namespace vyre::rt {
using namespace detail;

Status DeviceGraph::uploadWeights(CommandQueue &queue, const Csr &graph) {
  constexpr size_t samples = 1024;
  auto upload = [&]<typename T>(const std::vector<T> &weights) -> Status {
    VYRE_LET(buffer, primitives.device().allocate<T>(weights.size()));
    queue.upload(buffer, weights);
    arcWeights = buffer;
    std::vector<T> sample;
    for (size_t i = 0; i < weights.size(); i += weights.size() / samples + 1)
      if (weights[i] != 0)
        sample.push_back(weights[i]);
    std::ranges::sort(sample);
    typicalWeight = sample.empty() ? 1 : double(sample[sample.size() / 2]);
    return {};
  };
  return std::visit(upload, graph.weights);
}

Status DeviceGraph::analyze(std::string_view variant,
                            std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {{"node_count", nodes},
                                     {"offsets", forwardRows.offsets},
                                     {"targets", forwardRows.targets},
                                     {"reverse_offsets", reverseRows.offsets},
                                     {"reverse_targets", reverseRows.targets},
                                     {"reverse_nonempty", entered},
                                     {"symmetric", uint32_t(isSymmetric)}});
  return graphKernels.launch(primitives, variant, std::move(arguments));
}

/// The nearest `T` above 0.
template <typename T>
static T toDelta(double delta) {
  if constexpr (std::is_integral_v<T>)
    return T(
        std::clamp(std::round(delta), 1.0, std::ldexp(1.0, 8 * sizeof(T) - 1)));
  else
    return std::clamp(delta, std::numeric_limits<T>::denorm_min(),
                      std::numeric_limits<T>::max());
}

Result<Distances> DeviceGraph::shortestPaths(uint32_t source,
                                             const PathOptions &options) const {
  return catchOutOfMemory([&]() -> Result<Distances> {
    VYRE_TRY(checkSources({&source, 1}));
    if (options.delta && !(*options.delta > 0 && std::isfinite(*options.delta)))
      return fail(invalid, "expected a finite delta above 0, found ",
                  *options.delta);
    if (std::visit([](const auto &weights) { return weights.empty(); },
                   arcWeights)) {
      VYRE_LET(result, prepareBfs());
      DeviceGraph plain = *this;
      plain.forwardRows.kinds = plain.reverseRows.kinds = {};
      VYRE_TRY(plain.bfs(source, result));
      return Distances{result.depths(), 1};
    }
    // Wider buckets have fewer rounds, and visit more nodes twice. That costs
    // more with more arcs, and happens more often with them too.
    double degree = std::max(1.0, double(forwardRows.targets.size()) / nodes);
    double delta =
        options.delta.value_or(typicalWeight * (80 / std::pow(degree, 2.5)));

    VYRE_LET(overflowed, primitives.device().allocate<uint32_t>(1));
    auto attempt =
        [&]<typename T>(std::string_view variant, AnyBuffer weights,
                        T width) -> Result<std::optional<Distances>> {
      VYRE_LET(distances, primitives.device().allocate<T>(nodes));
      VYRE_TRY(analyze(variant, {{"weights", weights},
                                 {"source", source},
                                 {"delta", width},
                                 {"distances", distances},
                                 {"overflowed", overflowed}}));
      VYRE_LET(isShort, overflowed.get(0));
      return isShort ? std::nullopt
                     : std::optional(Distances{distances, double(width)});
    };
    Result<std::optional<Distances>> found;
    if (const auto *words = std::get_if<Words>(&arcWeights)) {
      found = attempt("sssp.u32", *words, toDelta<uint32_t>(delta));
      if (found && !*found)
        found = attempt("sssp.wide", *words, toDelta<uint64_t>(delta));
    } else if (const auto *longs = std::get_if<Buffer<uint64_t>>(&arcWeights)) {
      found = attempt("sssp.u64", *longs, toDelta<uint64_t>(delta));
    } else {
      found = attempt("sssp.f64", std::get<Buffer<double>>(arcWeights),
                      toDelta<double>(delta));
    }
    VYRE_LET(distances, std::move(found));
    if (!distances)
      return fail(invalid, "a shortest path from this source is too long for "
                           "64 bits; scale the weights down");
    return *distances;
  });
}

Result<Words> DeviceGraph::label(std::string_view variant) const {
  return catchOutOfMemory([&]() -> Result<Words> {
    VYRE_LET(labels, primitives.device().allocate<uint32_t>(nodes));
    VYRE_TRY(analyze(variant, {{"labels", labels}}));
    return labels;
  });
}

Result<Words> DeviceGraph::components() const { return label("components"); }

Result<Words> DeviceGraph::strongComponents() const {
  return label(isSymmetric ? "components" : "strong_components");
}

Result<PageRanks> DeviceGraph::pageRank(const PageRankOptions &options) const {
  return catchOutOfMemory([&]() -> Result<PageRanks> {
    VYRE_TRY(checkRanking(options));
    VYRE_LET(scores, primitives.device().allocate<double>(nodes));
    if (nodes == 0 && options.extraNodes == 0)
      return PageRanks{scores, 0, true};
    VYRE_LET(summary, primitives.device().allocate<double>(3));
    VYRE_TRY(analyze(needsFineShares(options) ? "pagerank.f64" : "pagerank.f32",
                     {{"damping", options.damping},
                      {"max_iterations", options.maxIterations},
                      {"tolerance", options.tolerance},
                      {"extra_nodes", options.extraNodes},
                      {"scores", scores},
                      {"summary", summary}}));
    VYRE_LET(last, summary.download());
    return PageRanks{scores, uint32_t(last[0]), last[1] < options.tolerance,
                     last[2]};
  });
}

Result<uint64_t> DeviceGraph::countTriangles() const {
  return catchOutOfMemory([&]() -> Result<uint64_t> {
    VYRE_LET(count, primitives.device().allocate<uint64_t>(1));
    VYRE_TRY(analyze("triangles", {{"triangles", count}}));
    return count.get(0);
  });
}

Result<Buffer<double>>
DeviceGraph::betweenness(std::span<const uint32_t> sources) const {
  return catchOutOfMemory([&]() -> Result<Buffer<double>> {
    VYRE_TRY(checkSources(sources));
    VYRE_LET(scores, primitives.device().allocate<double>(nodes));
    VYRE_LET(starts, primitives.device().allocate<uint32_t>(sources.size()));
    VYRE_TRY(starts.upload(sources));
    VYRE_TRY(analyze("betweenness", {{"sources", starts}, {"scores", scores}}));
    return scores;
  });
}

} // namespace vyre::rt
