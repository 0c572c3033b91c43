//===- Passes.cpp - What each optimisation is worth -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ours.h"
#include "Parallel.h"
#include "Process.h"
#include "Sections.h"

namespace vyre::bench {
namespace {

/// The search, compiled without one optimisation.
struct Variant {
  std::string disabled;
  rt::Artifact artifact;

  rt::Primitives on(const rt::Device &device) const {
    return rt::Primitives(device, {{"bfs", artifact}});
  }
};

/// The choices of `--disable`, as the compiler's help lists them.
rt::Result<std::vector<std::string>>
listOptimizations(const std::filesystem::path &compiler) {
  VYRE_LET(help, capture({compiler, "--help"}));
  size_t open = help.find('{', help.find("--disable"));
  if (open == help.npos)
    return rt::fail(rt::ErrorKind::BadInput, "'", compiler.string(),
                    "' lists no choices for --disable; is it vyre-compile?");
  std::istringstream list(
      help.substr(open + 1, help.find('}', open) - open - 1));
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');)
    names.push_back(name);
  return names;
}

/// The first has all optimisations.
rt::Result<std::vector<Variant>> compileVariants(const Settings &settings) {
  VYRE_LET(names, settings.optimizations.empty()
                      ? listOptimizations(settings.compiler)
                      : settings.optimizations);
  names.insert(names.begin(), "nothing");
  tell("compiling " + std::to_string(names.size()) + " variants of the search");
  VYRE_LET(folder, makeTemporaryFolder());
  std::vector<rt::Result<rt::Artifact>> artifacts(names.size());
  auto compile = [&](size_t i) -> rt::Result<rt::Artifact> {
    std::string path = *folder / std::to_string(i);
    std::vector<std::string> command{settings.compiler,
                                     "--primitive=bfs",
                                     "--set=validated=1",
                                     "--set=kinds=0",
                                     "--set=likely=1",
                                     "--output",
                                     path};
    if (i != 0)
      command.push_back("--disable=" + names[i]);
    VYRE_TRY(capture(command));
    return rt::Artifact::read(path);
  };
  parallelFor(names.size(), [&](size_t i) { artifacts[i] = compile(i); });

  std::vector<Variant> variants;
  for (size_t i = 0; i < names.size(); ++i) {
    VYRE_LET(artifact, std::move(artifacts[i]));
    variants.push_back({names[i], std::move(artifact)});
  }
  return variants;
}

Table &addTable(Report &report, const std::vector<Variant> &variants,
                std::string title, std::string note) {
  Table &table =
      report.add({"passes", std::move(title), std::move(note), {"disabled"}});
  for (const Variant &variant : variants)
    table.rows.push_back({variant.disabled});
  return table;
}

rt::Status timeOnCpu(const Settings &settings,
                     const std::vector<Variant> &variants, Report &report) {
  Table &table = addTable(
      report, variants, "time on the CPU",
      "One source, with parents. The first row is the median in ms, and the "
      "others are multiples of it. A dash means that the code is the same.");
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  auto differs = [&](const Variant &variant) {
    return variant.artifact.cpuImage != variants[0].artifact.cpuImage;
  };
  auto run = [&](const Workload &workload) -> rt::Status {
    VYRE_LET(ours, Ours::upload(rt::Primitives(device), workload));
    std::vector<Contender> contenders;
    for (const Variant &variant : variants)
      if (contenders.empty() || differs(variant)) {
        VYRE_LET(contender,
                 ours.with(variant.on(device))
                     .enterSingle("without " + variant.disabled, true));
        contenders.push_back(contender);
      }
    VYRE_TRY(interleave(contenders, settings.rounds));
    table.columns.push_back(workload.name);
    table.rows[0].push_back(medianOf(contenders[0]));
    for (size_t i = 1, next = 1; i < variants.size(); ++i)
      table.rows[i].push_back(
          differs(variants[i])
              ? ratio(speedup(contenders[0], contenders[next++]))
              : "-");
    return {};
  };
  return settings.forEachWorkload(settings.scale, 0, run);
}

rt::Status countOnSim(const Settings &settings,
                      const std::vector<Variant> &variants,
                      const Workload &workload, Report &report) {
  tell("simulating " + workload.name);
  Table &table = addTable(
      report, variants, "counts on the simulator, " + workload.name,
      "The first row has the counts, and the others multiples of them. Counts "
      "are no measure of time: they miss latency and idle warps.");
  table.columns.insert(
      table.columns.end(),
      {"warp instructions", "memory sectors", "atomics", "block barriers"});
  std::vector<rt::Result<rt::sim::Counters>> results(variants.size());
  parallelFor(variants.size(), [&](size_t i) {
    results[i] = rt::Device::open(settings.simDevice())
                     .and_then([&](const rt::Device &device) {
                       return countOurs(variants[i].on(device), workload);
                     });
  });
  for (size_t i = 0; i < variants.size(); ++i) {
    VYRE_TRY(
        about(results[i], workload.name, ": without ", variants[i].disabled));
    using Counters = rt::sim::Counters;
    for (auto counter : {&Counters::warpInstructions, &Counters::memorySectors,
                         &Counters::atomics, &Counters::barriers}) {
      uint64_t with = *results[0].*counter, without = *results[i].*counter;
      table.rows[i].push_back(i == 0 ? count(with)
                                     : ratio(double(without) / double(with)));
    }
  }
  return {};
}

} // namespace

rt::Status runPasses(const Settings &settings, Report &report) {
  VYRE_LET(variants, compileVariants(settings));
  VYRE_TRY(timeOnCpu(settings, variants, report));
  VYRE_LET(workloads, settings.makeSimWorkloads());
  for (const Workload &workload : workloads)
    VYRE_TRY(countOnSim(settings, variants, workload, report));
  return {};
}

} // namespace vyre::bench
