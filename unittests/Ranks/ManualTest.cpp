//===- ManualTest.cpp - The code of the guide to many machines ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Files.h"
#include "Support/Testing.h"
#include "Vyre/Runtime/Graph/PartitionedGraph.h"
#include "Vyre/Runtime/Graph/SharedGraphFile.h"
#include "Vyre/Runtime/MpiRanks.h"

using namespace vyre::rt;

namespace {

Result<uint64_t> countReached(MPI_Comm communicator,
                              const std::filesystem::path &path) {
  Ranks ranks = ranksOf(communicator);
  return ranks.together([&]() -> Result<uint64_t> {
    VYRE_LET(file, SharedGraphFile::read(ranks, path));
    VYRE_LET(source, file.resolve("Ayr"));
    VYRE_LET(device, Device::open({.ordinal = ranks.transport().localRank}));
    VYRE_LET(graph, PartitionedGraph::build(Primitives(device), ranks,
                                            std::move(file.share)));
    VYRE_LET(result, graph.prepareBfs());
    VYRE_TRY(graph.bfs({&source, 1}, result));
    return result.reached;
  });
}

using Manual = vyre::test::InFolder;

TEST_F(Manual, SearchesAFileThatOnlyRankZeroHas) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    write("from,to\nAyr,Bath\nBath,Cork\nCork,Deal\nEly,Fife\n", "roads.csv");
  EXPECT_EQ(
      vyre::test::unwrap(countReached(MPI_COMM_WORLD, folder / "roads.csv")),
      4U);
}

} // namespace
