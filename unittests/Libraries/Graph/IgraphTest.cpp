//===- IgraphTest.cpp - The graph suite against igraph --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// It names its devices itself, which keeps it out of the GPU bundle.

#include "Libraries/Graph/Cases.h"
#include "Support/Testing.h"
#include "Vyre/Runtime/Graph/DeviceGraph.h"

#include <igraph.h>
#include <map>

using namespace vyre::rt;
using namespace vyre::test;

namespace {

/// Owns one of igraph's objects. An error of igraph aborts the test.
template <typename T, void (*destroy)(T *)>
struct Owned : T {
  Owned(auto init, auto... arguments) { init(this, arguments...); }
  Owned(const Owned &) = delete;
  ~Owned() { destroy(this); }
};
using IgraphReals = Owned<igraph_vector_t, igraph_vector_destroy>;
using IgraphIntegers = Owned<igraph_vector_int_t, igraph_vector_int_destroy>;

class Igraph : public testing::TestWithParam<DeviceKind> {
protected:
  using Check =
      std::function<void(const GraphCase &, const DeviceGraph &, igraph_t *)>;

  void forEachCase(const Check &check) {
    Primitives primitives(
        unwrap(Device::open({.kind = GetParam(), .sim = {.check = true}})));
    Random random(16);
    size_t turn = 0;
    for (GraphCase &each :
         randomCases(random, GetParam() == DeviceKind::Sim ? 30 : 3000)) {
      SCOPED_TRACE(each.name);
      each.graph = withWeights(
          random, each.graph, allWeightings[turn++ % std::size(allWeightings)]);
      const Csr &csr = each.graph;
      IgraphIntegers ends(igraph_vector_int_init, 0);
      for (uint32_t from = 0; from < csr.nodeCount(); ++from)
        for (uint32_t to : csr.targetsOf(from))
          for (uint32_t end : {from, to})
            igraph_vector_int_push_back(&ends, end);
      Owned<igraph_t, igraph_destroy> peer(igraph_create, &ends,
                                           csr.nodeCount(), true);
      check(each, unwrap(DeviceGraph::upload(primitives, csr)), &peer);
    }
  }

  static Reals copyOf(const igraph_vector_t &values) {
    return {values.stor_begin, values.end};
  }
};

TEST_P(Igraph, FindsTheSameDistances) {
  forEachCase([](const GraphCase &each, const DeviceGraph &graph,
                 igraph_t *peer) {
    IgraphReals weights(igraph_vector_init, 0);
    for (long double weight : weightsOf(each.graph))
      igraph_vector_push_back(&weights, double(weight));
    Owned<igraph_matrix_t, igraph_matrix_destroy> distances(igraph_matrix_init,
                                                            0, 0);
    igraph_distances_bellman_ford(peer, &distances, igraph_vss_1(each.source),
                                  igraph_vss_all(), &weights, IGRAPH_OUT);
    EXPECT_TRUE(near(realsOf(unwrap(graph.shortestPaths(each.source)).values),
                     copyOf(distances.data)));
  });
}

TEST_P(Igraph, FindsTheSameComponents) {
  forEachCase([](const GraphCase &, const DeviceGraph &graph, igraph_t *peer) {
    for (igraph_connectedness_t mode : {IGRAPH_WEAK, IGRAPH_STRONG}) {
      IgraphIntegers labels(igraph_vector_int_init, 0);
      igraph_connected_components(peer, &labels, nullptr, nullptr, mode);
      std::map<igraph_integer_t, uint32_t> leaders;
      Numbers expected(graph.nodeCount());
      for (uint32_t node = 0; node < graph.nodeCount(); ++node)
        expected[node] =
            leaders.emplace(VECTOR(labels)[node], node).first->second;
      Words found = unwrap(mode == IGRAPH_WEAK ? graph.components()
                                               : graph.strongComponents());
      EXPECT_EQ(unwrap(found.download()), expected);
    }
  });
}

TEST_P(Igraph, GivesTheSameRanks) {
  forEachCase([](const GraphCase &, const DeviceGraph &graph, igraph_t *peer) {
    // Less damping needs fewer rounds of the simulator.
    double damping = GetParam() == DeviceKind::Sim ? 0.3 : 0.85;
    IgraphReals scores(igraph_vector_init, 0);
    igraph_pagerank(peer, IGRAPH_PAGERANK_ALGO_PRPACK, &scores, nullptr,
                    igraph_vss_all(), true, damping, nullptr, nullptr);
    PageRanks found = unwrap(graph.pageRank({.damping = damping}));
    EXPECT_TRUE(found.converged);
    EXPECT_TRUE(near(realsOf(found.scores), copyOf(scores), 1e-3));
  });
}

TEST_P(Igraph, CountsTheSameTriangles) {
  forEachCase([](const GraphCase &, const DeviceGraph &graph, igraph_t *peer) {
    igraph_to_undirected(peer, IGRAPH_TO_UNDIRECTED_COLLAPSE, nullptr);
    igraph_simplify(peer, true, true, nullptr);
    IgraphIntegers corners(igraph_vector_int_init, 0);
    igraph_list_triangles(peer, &corners);
    EXPECT_EQ(3 * unwrap(graph.countTriangles()),
              uint64_t(igraph_vector_int_size(&corners)));
  });
}

TEST_P(Igraph, SumsTheSameDependencies) {
  forEachCase(
      [](const GraphCase &each, const DeviceGraph &graph, igraph_t *peer) {
        IgraphReals scores(igraph_vector_init, 0);
        igraph_betweenness_subset(peer, &scores, igraph_vss_all(), true,
                                  igraph_vss_1(each.source), igraph_vss_all(),
                                  nullptr);
        EXPECT_TRUE(near(realsOf(unwrap(graph.betweenness({&each.source, 1}))),
                         copyOf(scores)));
      });
}

INSTANTIATE_TEST_SUITE_P(Devices, Igraph,
                         testing::Values(DeviceKind::Cpu, DeviceKind::Sim),
                         [](const auto &info) {
                           return std::string(nameOf(info.param));
                         });

} // namespace
