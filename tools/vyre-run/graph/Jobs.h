//===- Jobs.h - What the jobs on graphs share -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_GRAPH_JOBS_H
#define VYRE_TOOLS_RUN_GRAPH_JOBS_H

#include "Files.h"
#include "Reports.h"
#include "Vyre/Runtime/Graph/DeviceGraph.h"

namespace vyre::run {

struct SharedJob;

struct GraphFlags {
  GraphFileFlags file;
  std::vector<std::string> sources;
  std::optional<std::string> sourcesFile, output;
  /// What the job does with `--distributed`, if it takes that flag.
  std::function<rt::Status(SharedJob &)> sharedBody;
  bool wantsTraffic = false;
};

struct BfsFlags : GraphFlags {
  rt::SearchLimits limits() const {
    return {kinds.value_or(UINT32_MAX), maxDepth.value_or(UINT32_MAX)};
  }

  bool joint = false;
  rt::BatchOptions batch;
  std::optional<uint32_t> maxDepth, kinds;
  std::optional<std::string> pathTo;
};

/// A job whose input has been read.
struct GraphJob {
  /// Opens the output, reads the graph and its sources, and reports its size.
  static rt::Result<GraphJob> load(Session &session, const GraphFlags &flags);

  /// The node that `flag` names. Call this before `upload`.
  rt::Result<uint32_t> resolve(std::string_view flag, const std::string &id);
  /// The declared nodes that have no row, all of them isolated.
  uint32_t omittedNodes() const {
    return file.nodeCount() - file.csr.nodeCount();
  }

  /// Moves the arcs to the device.
  rt::Result<rt::DeviceGraph> upload();

  /// Uploads, times `algorithm` on the graph, and gives its last result.
  template <typename Algorithm>
  auto run(Algorithm algorithm)
      -> std::invoke_result_t<Algorithm, const rt::DeviceGraph &> {
    VYRE_LET(graph, upload());
    decltype(algorithm(graph)) result;
    auto step = [&] {
      result = algorithm(graph);
      return result.map([](const auto &) {});
    };
    // Two results need not fit the device at once.
    auto discard = [&] {
      result = {};
      return rt::Status();
    };
    VYRE_TRY(about(session.run(step, discard), path));
    return result;
  }

  /// Writes the output, if one was named.
  rt::Status finish(const NodeValue &valueOf);

  Session &session;
  std::string path;
  rt::GraphFile file;
  std::vector<uint32_t> sources;
  std::optional<rt::OutputFile> output;
};

/// Gives rows to as many omitted nodes as can be among the best scores.
rt::Status addIsolatedRows(auto &job) {
  uint64_t left = std::max<uint64_t>(job.omittedNodes(), topSize) - topSize;
  for (uint64_t id = 1; job.omittedNodes() > left; ++id)
    VYRE_TRY(job.file.resolve(std::to_string(id)));
  return {};
}

/// Adds a job with GRAPH and the flags that say how to read it. `body` is to
/// keep `flags` alive.
CLI::App &addGraphJob(CLI::App &app, const std::string &name,
                      const std::string &description, GraphFlags &flags,
                      std::function<rt::Status(GraphJob &)> body,
                      bool hasWeights = false);
/// `--source` and `--sources`, of which one is required.
void addSourceFlags(CLI::App &job, GraphFlags &flags);
/// `--distributed`, which it returns, and `--traffic`. `body` may refer to
/// `flags`, but must not own them.
CLI::Option *addRankFlags(CLI::App &job, GraphFlags &flags,
                          std::function<rt::Status(SharedJob &)> body);
void addValuesFlag(CLI::App &job, GraphFlags &flags, const std::string &value);

void addBfsJob(CLI::App &app);
void addSsspJob(CLI::App &app);
void addComponentsJob(CLI::App &app);
void addPageRankJob(CLI::App &app);
void addTrianglesJob(CLI::App &app);
void addBetweennessJob(CLI::App &app);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_GRAPH_JOBS_H
