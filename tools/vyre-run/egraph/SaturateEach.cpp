//===- SaturateEach.cpp - An e-graph for each term of a file --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SaturateFlags.h"

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;

/// Cores gain more from a small e-graph each than from sharing one.
static Result<std::vector<Primitives>> openDevices(const Session &session,
                                                   size_t terms) {
  const DeviceInfo &info = session.device.info();
  if (info.kind != DeviceKind::Cpu || terms < 2 || info.processors < 2)
    return std::vector{Primitives(session.device)};
  std::vector<Primitives> devices;
  size_t count = std::min<size_t>(terms, info.processors);
  while (devices.size() < count) {
    VYRE_LET(device, Device::open(
                         {DeviceKind::Cpu, unsigned(info.processors / count)}));
    devices.emplace_back(device);
  }
  return devices;
}

Status saturateEach(Session &session, const SaturateFlags &flags,
                    const Rewriting &rewriting) {
  std::string path = flags.termFile.value_or("");
  VYRE_LET(terms, session.load([&] { return readTerms(path); }));
  if (terms.empty())
    tell("warning: " + path + " holds no terms");
  OpRegistry ops;
  for (const Term &term : terms)
    for (const Term::Node &node : term.nodes())
      if (flags.costs)
        ops.intern(node.name);
  VYRE_TRY(rewriting.checkCosts(flags, std::move(ops)));

  VYRE_LET(devices,
           session.prepare([&] { return openDevices(session, terms.size()); }));
  std::vector<Simplified> results;
  auto run = [&] {
    return simplifyEach(devices, terms, rewriting.rules, rewriting.options)
        .map([&](std::vector<Simplified> all) { results = std::move(all); });
  };
  VYRE_TRY(about(session.run(run), path));

  Json &queries = session.json["queries"] = Json::array();
  for (const auto &[report, cost, term] : results)
    if (session.wantsJson)
      queries.push_back({{"cost", cost},
                         {"term", term},
                         {"stop", nameOf(report.stop)},
                         {"iterations", report.iterations},
                         {"nodes", report.nodes},
                         {"classes", report.classes}});
    else
      session.summary << "stop " << nameOf(report.stop) << ", cost "
                      << formatCost(cost) << ": " << term << '\n';
  return {};
}

} // namespace vyre::run
