//===- Peers.h - Other searches on the CPU ----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In round `i`, each searches from source `i` of the workload.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_PEERS_PEERS_H
#define VYRE_BENCH_PEERS_PEERS_H

#include "Timing.h"
#include "Workload.h"

namespace vyre::bench {

/// Computes parents, on one thread. Defined if `VYRE_HAS_IGRAPH` is.
rt::Result<Contender> enterIgraph(const Workload &workload);
/// Computes depths. Defined if `VYRE_HAS_GRAPHBLAS` is.
rt::Result<Contender> enterGraphBlas(const Workload &workload,
                                     unsigned threads);

/// The libraries among these that this program links, by name.
std::vector<std::string> linkedPeers();
rt::Result<Contender> enterLinkedPeer(std::string_view name,
                                      const Workload &workload,
                                      unsigned threads);

} // namespace vyre::bench

#endif // VYRE_BENCH_PEERS_PEERS_H
