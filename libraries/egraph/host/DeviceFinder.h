//===- DeviceFinder.h - A device finds, the host applies --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_DEVICEFINDER_H
#define VYRE_LIBRARIES_EGRAPH_HOST_DEVICEFINDER_H

#include "libraries/egraph/host/Engine.h"
#include "libraries/egraph/serial/SerialSaturation.h"

namespace vyre::rt::detail {

/// Gets the host's e-graph anew for each iteration.
class DeviceFinder final : public MatchFinder {
public:
  DeviceFinder(const Primitives &primitives,
               std::span<const egraph::Rule> rules)
      : primitives(primitives), rules(rules) {}

  Status load(const egraph::SerialEGraph &graph, const Matcher &matcher,
              std::span<const Query> queries,
              const std::vector<bool> &isFresh) override;
  Result<std::vector<uint64_t>> count(const Duties &duties,
                                      const Scheduler &scheduler) override {
    return engine.count(duties, scheduler);
  }
  Result<std::optional<Lists>> find(const Duties &duties,
                                    const Scheduler &scheduler) override;

private:
  const Primitives &primitives;
  std::span<const egraph::Rule> rules;
  /// Constants are leaves like any other here, so no name is asked for.
  egraph::OpRegistry noNames;
  RowCodec codec{noNames, /*hasConstants=*/false};
  RuleProgram program;
  Engine engine{primitives, program};
  uint32_t classes = 0;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_DEVICEFINDER_H
