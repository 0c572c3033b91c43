//===- Checks.h - Compares searches with the references ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_GRAPH_CHECKS_H
#define VYRE_UNITTESTS_LIBRARIES_GRAPH_CHECKS_H

#include "Libraries/Targets.h"

namespace vyre::test {

constexpr rt::BatchStrategy strategies[] = {rt::BatchStrategy::Automatic,
                                            rt::BatchStrategy::Shared,
                                            rt::BatchStrategy::Tasks};

/// Each parent must lie on a shortest path of allowed arcs.
testing::AssertionResult areParents(const rt::Csr &graph, const Numbers &depths,
                                    const Numbers &parents, uint32_t allowMask);

/// Runs a search into `result`, and checks all that it holds.
void checkBfs(const rt::Csr &csr, const rt::DeviceGraph &graph,
              rt::BfsResult &result, const Numbers &sources,
              const rt::SearchLimits &limits = {});

void checkBfsBatch(const rt::Csr &csr, const rt::DeviceGraph &graph,
                   const Numbers &sources, bool withDepths,
                   const rt::SearchLimits &limits = {},
                   const rt::BatchOptions &options = {});

void checkClosure(const rt::ReachResult &result,
                  const reference::Closure &expected);

/// Checks what one step made of `visited` and of an empty queue of dirt.
void checkExpansion(const Numbers &added, const Numbers &visitedBefore,
                    const rt::Words &visited, const rt::DeviceQueue &next);

/// A graph on the device, with each row in the order of `reference::transpose`.
rt::Csr downloadSorted(const rt::DeviceCsr &rows);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_GRAPH_CHECKS_H
