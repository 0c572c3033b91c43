//===- Linked.cpp - The peers that this program links ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "peers/Peers.h"

namespace vyre::bench {

std::vector<std::string> linkedPeers() {
  return {
#ifdef VYRE_HAS_GRAPHBLAS
      "graphblas",
#endif
#ifdef VYRE_HAS_IGRAPH
      "igraph",
#endif
  };
}

rt::Result<Contender> enterLinkedPeer(std::string_view name,
                                      const Workload &workload,
                                      unsigned threads) {
#ifdef VYRE_HAS_GRAPHBLAS
  if (name == "graphblas")
    return enterGraphBlas(workload, threads);
#endif
#ifdef VYRE_HAS_IGRAPH
  if (name == "igraph")
    return enterIgraph(workload);
#endif
  return rt::fail(rt::ErrorKind::Unavailable, "this build lacks ", name);
}

} // namespace vyre::bench
