//===- MpiTest.cpp - What only real ranks show ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Testing.h"
#include "Vyre/Runtime/Graph/PartitionedGraph.h"
#include "Vyre/Runtime/MpiRanks.h"

#include <numeric>

using namespace vyre::rt;
using namespace vyre::test;

namespace {

// A small limit takes the path that parts past 2 GiB take.
TEST(Mpi, MovesPartsPastTheLimitOfACount) {
  for (int limit : {1, 7, 100, INT_MAX}) {
    MpiTransport transport(MPI_COMM_WORLD, limit);
    auto message = [](unsigned from, unsigned to) {
      std::string text((from * 3 + to) % 4 * 49, ' ');
      std::iota(text.begin(), text.end(), char(from + to));
      return text;
    };
    std::string out, expected;
    std::vector<Transport::Part> sent, received;
    for (unsigned other = 0; other < transport.count; ++other) {
      sent.push_back({out.size(), message(transport.rank, other).size()});
      out += message(transport.rank, other) + "gap";
      received.push_back(
          {expected.size(), message(other, transport.rank).size()});
      expected += message(other, transport.rank) + '.';
    }
    std::string in(expected.size(), '.');
    transport.swapParts(out.data(), sent, in.data(), received);
    EXPECT_EQ(in, expected);
  }
}

TEST(Mpi, EachCommunicatorHasItsOwnGraph) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  Ranks ranks = ranksOf(half);
  MPI_Comm_free(&half);

  uint64_t nodes = rank % 2 ? 100 : 1000;
  std::vector<std::pair<uint64_t, uint64_t>> ring;
  for (uint64_t node = ranks.rank(); node < nodes; node += ranks.count())
    ring.emplace_back(node, (node + 1) % nodes);
  Primitives primitives(unwrap(Device::open({DeviceKind::Cpu, 1})));
  PartitionedGraph graph = unwrap(
      PartitionedGraph::build(primitives, ranks, EdgeShare::of(nodes, ring)));
  PartitionedBfs result = unwrap(graph.prepareBfs());

  // After an error on one rank, all can go on.
  std::vector<uint64_t> sources = {ranks.rank() + 1 == ranks.count() ? nodes
                                                                     : 0};
  EXPECT_THAT(graph.bfs(sources, result), failsWith(invalid, "as a source"));
  sources = {5};
  unwrap(graph.bfs(sources, result));
  EXPECT_EQ(result.reached, nodes);
  EXPECT_EQ(result.maxDepth, nodes - 1);
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
