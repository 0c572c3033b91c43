//===- Ours.cpp - Vyre's searches, through the typed host API -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ours.h"

namespace vyre::bench {

rt::Result<Ours> Ours::upload(const rt::Primitives &primitives,
                              const Workload &workload) {
  Stopwatch watch;
  VYRE_LET(graph, rt::DeviceGraph::upload(primitives, workload.graph));
  return Ours(workload, std::move(graph), watch.seconds());
}

Ours Ours::with(const rt::Primitives &others) const {
  return {*workload, graph.with(others), uploadSeconds};
}

rt::Result<Contender> Ours::enterSingle(std::string name, bool withParents,
                                        unsigned runs) const {
  Stopwatch watch;
  VYRE_LET(result, graph.prepareBfs(withParents));
  auto run = [=, *this](size_t search) mutable -> rt::Result<double> {
    uint32_t source = workload->answers[search].source;
    VYRE_LET(seconds,
             timeLast(runs, [&] { return graph.bfs(source, result); }));
    VYRE_LET(depths, result.depths().download());
    VYRE_TRY(workload->checkDepths(search, depths));
    if (withParents) {
      VYRE_LET(parents, result.parents().download());
      VYRE_TRY(workload->checkParents(search, parents));
    }
    return seconds;
  };
  return Contender{std::move(name), run, uploadSeconds + watch.seconds()};
}

rt::Result<Contender> Ours::enterBatch(std::string name) const {
  std::vector<uint32_t> sources = workload->batchSources();
  Stopwatch watch;
  VYRE_LET(result, graph.prepareBfsBatch(batchSize));
  auto run = [=, *this](size_t round) mutable -> rt::Result<double> {
    // Only the first run maps scratch memory, and a batch outlasts any cache.
    VYRE_LET(seconds, timeLast(round == 0 ? 2 : 1, [&] {
               return graph.bfsBatch(sources, result);
             }));
    VYRE_LET(summaries, result.summarize());
    VYRE_TRY(workload->checkBatch(summaries));
    return seconds;
  };
  return Contender{std::move(name), run, uploadSeconds + watch.seconds()};
}

rt::Result<rt::sim::Counters> countOurs(const rt::Primitives &primitives,
                                        const Workload &workload) {
  VYRE_LET(ours, Ours::upload(primitives, workload));
  VYRE_LET(single, ours.enterSingle("Vyre", /*withParents=*/true, /*runs=*/1));
  rt::sim::Counters before = *primitives.device().counters();
  for (size_t search = 0; search < workload.answers.size(); ++search)
    VYRE_TRY(single.run(search));
  return *primitives.device().counters() - before;
}

} // namespace vyre::bench
