//===- Section.cpp - Times the e-graph primitives -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Process.h"
#include "egraph/Parts.h"

namespace vyre::bench {

rt::Result<rt::Primitives> openPrimitives(const Settings &settings) {
  VYRE_LET(device, rt::Device::open(settings.chosenDevice()));
  return rt::Primitives(device, settings.substitutes);
}

rt::Result<double>
measurePeak(const Settings &settings,
            const std::function<rt::Status(const rt::Primitives &)> &job) {
  VYRE_LET(before, resetPeakMemory());
  VYRE_TRY(openPrimitives(settings).and_then(job));
  VYRE_LET(peak, readPeakMemory());
  return peak - before;
}

rt::Status expectCount(std::string_view what, size_t found, size_t expected) {
  if (found == expected)
    return {};
  return rt::fail(rt::ErrorKind::Check, "expected ", expected, " ", what,
                  ", found ", found);
}

rt::Status runEGraph(const Settings &settings, Report &report) {
  VYRE_LET(primitives, openPrimitives(settings));
  const rt::DeviceInfo &device = primitives.device().info();
  report.facts.emplace_back("egraph device", std::string(nameOf(device.kind)) +
                                                 ", " + device.name);
  if (settings.rules.empty() && settings.wants("rebuild"))
    VYRE_TRY(timeRebuilds(settings, primitives, report));
  if (settings.rules.empty() && settings.wants("terms"))
    VYRE_TRY(timeTerms(settings, primitives, report));
  return settings.wants("saturate")
             ? timeSaturations(settings, primitives, report)
             : rt::Status();
}

} // namespace vyre::bench
