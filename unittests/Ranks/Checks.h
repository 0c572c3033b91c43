//===- Checks.h - Compares jobs on ranks with the references ----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_RANKS_CHECKS_H
#define VYRE_UNITTESTS_RANKS_CHECKS_H

#include "Libraries/Targets.h"
#include "Ranks/ThreadRanks.h"
#include "Vyre/Runtime/Graph/PartitionedGraph.h"

namespace vyre::test {

using OnPartition = std::function<rt::Status(rt::PartitionedGraph &)>;

/// Deals the edges of `csr` out to `count` ranks, and runs `body` on each.
rt::Status onPartition(const Target &target, const rt::Csr &csr, unsigned count,
                       const OnPartition &body);

rt::Status checkSharedBfs(const rt::Csr &csr, const rt::PartitionedGraph &graph,
                          const Numbers &sources,
                          const rt::SearchLimits &limits = {});
rt::Status checkSharedComponents(const rt::Csr &csr,
                                 const rt::PartitionedGraph &graph);
rt::Status checkSharedPageRank(const rt::Csr &csr,
                               const rt::PartitionedGraph &graph,
                               const rt::PageRankOptions &options);
/// Sends a number along each arc, with each type and each way to combine.
rt::Status checkExchange(const rt::Csr &csr, const rt::PartitionedGraph &graph);

/// Launches each program of the ranks.
void smokeRanks(const Target &target);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RANKS_CHECKS_H
