//===- Session.h - The times and the results of a job -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_SESSION_H
#define VYRE_TOOLS_RUN_SESSION_H

#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Ranks.h"
#include "io/Array.h"

#include <chrono>
#include <functional>
#include <nlohmann/json.hpp>

namespace vyre::run {

using Json = nlohmann::ordered_json;

/// JSON has no number for some floats, which become strings that Python's
/// `float` and JavaScript's `Number` read.
Json toJson(double number);

/// One run of a job. Its results are printed only if the job succeeds.
class Session {
public:
  Session(rt::Device device, const rt::DeviceOptions &options, unsigned repeats,
          bool wantsJson);

  /// These return what `step` does, and add its time to that phase's.
  template <typename Step>
  auto load(Step &&step) {
    return timed(loadSeconds, step);
  }
  template <typename Step>
  auto prepare(Step &&step) {
    return timed(prepareSeconds, step);
  }
  /// Times `step` once for each repeat. `restore` runs in between, untimed.
  rt::Status run(const std::function<rt::Status()> &step,
                 const std::function<rt::Status()> &restore = {});
  /// Inside `run`, does `step` with the clock stopped.
  template <typename Step>
  auto untimed(Step &&step) {
    return timed(untimedSeconds, step);
  }

  /// Adds a buffer to the results.
  void print(const std::string &name, const Array &array);
  /// Prints `json` with the keys that all jobs have, or `summary`.
  void report() const;

  const rt::Device device;
  const rt::DeviceOptions options;
  /// Set by `--distributed`.
  const rt::Ranks *ranks = nullptr;
  /// Of a job that runs a simulator of its own.
  std::optional<rt::sim::Counters> ownCounters;
  const bool wantsJson;
  /// The job's own keys.
  Json json = Json::object();
  /// Further keys, each with the digits of an integer that `Json` cannot hold.
  std::vector<std::pair<std::string, std::string>> wideIntegers;
  /// Whole lines for people.
  std::ostringstream summary;
  /// An output file goes there, so the report goes to standard error.
  bool isStdoutTaken = false;

private:
  template <typename Step>
  static auto timed(double &seconds, Step &step) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point start = Clock::now();
    auto result = step();
    seconds += std::chrono::duration<double>(Clock::now() - start).count();
    return result;
  }

  unsigned repeats;
  double loadSeconds = 0;
  double prepareSeconds = 0;
  double untimedSeconds = 0;
  std::vector<double> runSeconds;
};

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_SESSION_H
