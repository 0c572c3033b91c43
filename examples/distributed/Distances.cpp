//===- Distances.cpp - A program of one's own, among ranks ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   mpirun -n 4 distances GRAPH SOURCE
//
// Each row of GRAPH has two ids and a length.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Graph/PartitionedGraph.h"
#include "Vyre/Runtime/Graph/SharedGraphFile.h"
#include "Vyre/Runtime/MpiRanks.h"

#include <iostream>

using namespace vyre::rt;

constexpr uint64_t infinity = UINT64_MAX;

static Result<DeviceQueue> makeQueue(const Device &device, size_t capacity) {
  VYRE_LET(slots, device.allocate<uint32_t>(capacity));
  VYRE_LET(length, device.zeros<uint32_t>(1));
  return DeviceQueue{slots, length};
}

static Status printDistances(const Ranks &ranks, const char *path,
                             const char *from) {
  // An arc's kinds are any 32 bits, which here are its length.
  VYRE_LET(file, SharedGraphFile::read(ranks, path, {.kindColumn = 3}));
  VYRE_LET(source, file.resolve(from));
  VYRE_LET(device, Device::open({.ordinal = ranks.transport().localRank}));
  VYRE_LET(graph, PartitionedGraph::build(Primitives(device), ranks,
                                          std::move(file.share)));
  VYRE_LET(artifact, Artifact::read(RELAX));
  VYRE_LET(module, device.load(artifact));

  const Partition &partition = graph.partition();
  const DeviceCsr &rows = graph.forward();
  VYRE_LET(distances,
           device.upload(std::vector(partition.slotCount(), infinity)));
  VYRE_LET(changed, makeQueue(device, partition.ownCount()));
  VYRE_LET(slots, makeQueue(device, rows.targets.size()));
  VYRE_LET(offers, device.allocate<uint64_t>(rows.targets.size()));
  if (std::optional<uint32_t> slot = partition.slotOf(source)) {
    VYRE_TRY(distances.set(*slot, 0));
    VYRE_TRY(changed.slots.set(0, *slot));
    VYRE_TRY(changed.length.set(0, 1));
  }

  for (uint64_t active = 1; active != 0;) {
    VYRE_TRY(module.launch("relax", {{"offsets", rows.offsets},
                                     {"targets", rows.targets},
                                     {"lengths", rows.kinds},
                                     {"distances", distances},
                                     {"changed", changed.slots},
                                     {"changed_len", changed.length},
                                     {"slots", slots.slots},
                                     {"slots_len", slots.length},
                                     {"offers", offers}}));
    VYRE_LET(count, graph.exchange().toOwners<uint64_t>(
                        Combine::Min, {slots, offers}, distances, changed));
    active = count;
  }

  VYRE_LET(found, distances.download());
  Ranks::Tally own = {};
  for (uint64_t distance : std::span(found).first(partition.ownCount()))
    if (distance != infinity)
      own = {own[0] + 1, own[1] + distance};
  VYRE_LET(all, ranks.sum(own));
  if (ranks.rank() == 0)
    std::cout << "reached " << all[0] << ", distance sum " << all[1] << '\n';
  return {};
}

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  Ranks ranks = ranksOf(MPI_COMM_WORLD);
  // An error on any rank comes out of this on all of them.
  Status status = ranks.together([&]() -> Status {
    if (argc != 3)
      return fail(ErrorKind::InvalidArgument, "usage: distances GRAPH SOURCE");
    return printDistances(ranks, argv[1], argv[2]);
  });
  if (!status && ranks.rank() == 0)
    std::cerr << "distances: " << status.error().message << '\n';
  MPI_Finalize();
  return status ? 0 : 1;
}
