//===- SsspJob.cpp - Shortest paths from one node -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

#include <limits>

namespace vyre::run {
using namespace rt;
namespace {

struct SsspFlags : GraphFlags {
  PathOptions paths;
};

std::string digitsOf(__uint128_t number) {
  char last = static_cast<char>('0' + number % 10);
  return (number < 10 ? "" : digitsOf(number / 10)) + last;
}

template <typename T>
Status reportDistances(GraphJob &job, const Buffer<T> &buffer) {
  constexpr bool isReal = std::floating_point<T>;
  using Limits = std::numeric_limits<T>;
  constexpr T unreachable = isReal ? Limits::infinity() : Limits::max();
  VYRE_LET(distances, buffer.download());
  uint32_t reached = 0;
  T farthest = 0;
  std::conditional_t<isReal, long double, __uint128_t> sum = 0;
  for (T distance : distances)
    if (distance != unreachable) {
      ++reached;
      farthest = std::max(farthest, distance);
      sum += distance;
    }

  auto format = [](T distance) {
    return isReal ? formatReal(double(distance)) : std::to_string(distance);
  };
  Session &session = job.session;
  std::string source = job.file.idOf(job.sources[0]), total;
  session.json.update(
      {{"source", source}, {"reached", reached}, {"max_distance", farthest}});
  if constexpr (isReal) {
    total = formatReal(double(sum));
    session.json["distance_sum"] = toJson(double(sum));
  } else {
    total = digitsOf(sum);
    session.wideIntegers.emplace_back("distance_sum", total);
  }
  session.summary << "source " << oneLine(source) << ": reached " << reached
                  << ", max distance " << format(farthest) << ", distance sum "
                  << total << '\n';
  return job.finish([&](const std::string &, std::optional<uint32_t> row) {
    return row && distances[*row] != unreachable ? format(distances[*row])
                                                 : "Infinity";
  });
}

Status runSssp(GraphJob &job, const PathOptions &options) {
  VYRE_LET(distances, job.run([&](const DeviceGraph &graph) {
    return graph.shortestPaths(job.sources[0], options);
  }));
  job.session.json["delta"] = toJson(distances.delta);
  return std::visit(
      [&](const auto &values) { return reportDistances(job, values); },
      distances.values);
}

} // namespace

void addSsspJob(CLI::App &app) {
  using Limits = std::numeric_limits<double>;
  auto flags = std::make_shared<SsspFlags>();
  CLI::App &job = addGraphJob(
      app, "sssp", "Find the weighted distances from a node", *flags,
      [flags](GraphJob &job) { return runSssp(job, flags->paths); },
      /*hasWeights=*/true);
  job.add_option_function<std::string>(
         "--source", [flags](const std::string &id) { flags->sources = {id}; },
         "The node to start from")
      ->type_name("ID")
      ->required();
  addReal(job, "--delta", flags->paths.delta, Limits::denorm_min(),
          Limits::max(), "a number above 0",
          "The width of a bucket of distances, which changes only the speed");
  addValuesFlag(job, *flags, "its distance");
}

} // namespace vyre::run
