//===- Session.cpp - The times and the results of a job -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Session.h"
#include "Terminal.h"

#include <cmath>
#include <iomanip>
#include <iostream>
#include <utility>

namespace vyre::run {
using namespace rt;

Json toJson(double number) {
  if (std::isfinite(number))
    return number;
  return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

Session::Session(Device device, const DeviceOptions &options, unsigned repeats,
                 bool wantsJson)
    : device(std::move(device)), options(options), wantsJson(wantsJson),
      repeats(repeats) {
  if (const std::string &why = this->device.info().whyNoGpu; !why.empty())
    tell("warning: not using a GPU: " + why);
}

Status Session::run(const std::function<Status()> &step,
                    const std::function<Status()> &restore) {
  for (unsigned i = 0; i < repeats; ++i) {
    if (i && restore)
      VYRE_TRY(restore());
    VYRE_TRY(timed(runSeconds.emplace_back(), step));
    runSeconds.back() -= std::exchange(untimedSeconds, 0);
  }
  return {};
}

void Session::print(const std::string &name, const Array &array) {
  if (!wantsJson) {
    summary << name << " =";
    for (size_t i = 0; i < array.size(); ++i)
      summary << (i ? ", " : " ") << formatElement(array, i);
    summary << '\n';
    return;
  }
  Json &list = json["buffers"][name] = Json::array();
  withTypeOf(array, [&]<typename T>(T) {
    for (size_t i = 0; i < array.size(); ++i)
      // Widening directly would print digits that the float does not have.
      if constexpr (std::same_as<T, float> || IsHalf<T>)
        list.push_back(toJson(std::stod(formatElement(array, i))));
      else if constexpr (std::same_as<T, double>)
        list.push_back(toJson(array.at<T>(i)));
      else
        list.push_back(array.at<T>(i));
  });
}

void Session::report() const {
  std::ostream &out = isStdoutTaken ? std::cerr : std::cout;
  std::optional<sim::Counters> counters =
      ownCounters ? ownCounters : device.counters();
  if (wantsJson) {
    Json object = {{"device", nameOf(device.info().kind)},
                   {"seconds",
                    {{"load", loadSeconds},
                     {"prepare", prepareSeconds},
                     {"run", runSeconds}}}};
    if (counters)
      object["counters"] = {{"launches", counters->launches},
                            {"warp_instructions", counters->warpInstructions},
                            {"memory_sectors", counters->memorySectors},
                            {"atomics", counters->atomics},
                            {"barriers", counters->barriers},
                            {"grid_barriers", counters->gridBarriers},
                            {"allocations", counters->allocations},
                            {"host_waits", counters->hostWaits}};
    object.update(json);
    std::string text = object.dump(-1, ' ', /*ensure_ascii=*/true,
                                   Json::error_handler_t::replace);
    text.pop_back();
    out << text;
    for (const auto &[key, digits] : wideIntegers)
      out << ",\"" << key << "\":" << digits;
    out << "}\n";
    return;
  }

  out << printable(summary.view()) << std::flush;
  // Costs go to standard error, so that equal results give equal output.
  std::ostringstream costs;
  costs << std::fixed << std::setprecision(3);
  if (counters) {
    costs << "launches " << counters->launches << ", warp instructions "
          << counters->warpInstructions << ", memory sectors "
          << counters->memorySectors << ", atomics " << counters->atomics
          << ", barriers " << counters->barriers << ", grid barriers "
          << counters->gridBarriers << ", allocations " << counters->allocations
          << ", host waits " << counters->hostWaits;
  } else {
    costs << "load " << 1e3 * loadSeconds << " ms, prepare "
          << 1e3 * prepareSeconds << " ms";
    if (!runSeconds.empty())
      costs << ", run " << 1e3 * std::ranges::min(runSeconds) << " ms";
    if (runSeconds.size() > 1)
      costs << " (best of " << runSeconds.size() << ")";
  }
  tell(costs.view());
}

} // namespace vyre::run
