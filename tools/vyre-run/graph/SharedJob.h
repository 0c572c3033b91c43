//===- SharedJob.h - Jobs on a graph that ranks share -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All ranks run a job, and every function here is collective. Only rank 0 has
// the output, and only its report is printed.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_RUN_GRAPH_SHAREDJOB_H
#define VYRE_TOOLS_RUN_GRAPH_SHAREDJOB_H

#include "Jobs.h"
#include "Vyre/Runtime/Graph/PartitionedGraph.h"
#include "Vyre/Runtime/Graph/SharedGraphFile.h"

namespace vyre::run {

struct SharedJob {
  /// Opens the output, and reads the graph and its sources.
  static rt::Result<SharedJob> load(Session &session, const GraphFlags &flags);

  /// The node that `flag` names. Call this before `partition`.
  rt::Result<uint64_t> resolve(std::string_view flag, const std::string &id);
  /// The declared nodes that have no row, all of them isolated.
  uint64_t omittedNodes() const {
    return file.nodeCount() - file.share.nodeCount;
  }

  /// Moves the arcs to their owners' devices, and reports the graph's size.
  rt::Result<rt::PartitionedGraph> partition();
  /// Times `step` for each repeat, and keeps the rounds of the last.
  rt::Status run(
      const std::function<rt::Status()> &step,
      const std::function<void()> &discard = [] {});

  /// The ids of `nodes`, on rank 0 alone.
  rt::Result<std::vector<std::string>> idsOf(std::span<const uint64_t> nodes);
  /// Calls `visit` with a few nodes at a time on rank 0, and with none on the
  /// others, until it has had all below `end`.
  rt::Status forEachWindow(
      uint64_t end,
      const std::function<rt::Status(std::span<const uint64_t>)> &visit);

  using Texts = rt::Result<std::vector<std::string>>;
  /// Writes each node with its value, if an output was named. One that has no
  /// arcs may get `isolated(id)` instead.
  rt::Status
  writeValues(const std::function<Texts(std::span<const uint64_t>)> &valuesOf,
              const std::function<std::string(const std::string &)> &isolated);
  /// Reports the traffic if that is wanted, and commits the output.
  rt::Status finish(const rt::PartitionedGraph &graph);

  Session &session;
  const rt::Ranks &ranks;
  const GraphFlags &flags;
  std::string path;
  rt::SharedGraphFile file;
  std::optional<rt::OutputFile> output;
  std::vector<uint64_t> sources;
  std::vector<rt::Round> rounds;
};

rt::Status runSharedBfs(SharedJob &job, const BfsFlags &flags);
rt::Status runSharedComponents(SharedJob &job);
rt::Status runSharedPageRank(SharedJob &job, rt::PageRankOptions options);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_GRAPH_SHAREDJOB_H
