//===- Main.cpp - Vyre's benchmark ----------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sections.h"
#include "Vyre/Runtime/OutputFile.h"
#include "peers/Peers.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>

using namespace vyre;
using namespace vyre::bench;
namespace fs = std::filesystem;

namespace {

const std::map<std::string, rt::Status (*)(const Settings &, Report &)>
    allSections{{"cpu", runCpu},       {"cuda", runCuda},
                {"egraph", runEGraph}, {"growth", runGrowth},
                {"ifds", runIfds},     {"passes", runPasses},
                {"sim", runSim},       {"suite", runSuite},
                {"sparse", runSparse}, {"sparse-gpu", runSparseGpu}};

struct Command {
  Settings settings{.peers = linkedPeers()};
  std::vector<std::string> sections{"cpu"};
  std::vector<fs::path> artifacts;
  fs::path svg;
  bool wantsJson = false;
};

/// Adds a list of some of `choices`, or "none".
void addChoices(CLI::App &app, const std::string &name,
                std::vector<std::string> &chosen, const std::string &help) {
  std::vector<std::string> choices = chosen;
  choices.emplace_back("none");
  app.add_option(name, chosen, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(choices));
}

void addOptions(CLI::App &app, Command &command) {
  Settings &settings = command.settings;
  app.set_version_flag("--version", "vyre-bench " VYRE_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("sections", command.sections, "What to measure")
      ->check(CLI::IsMember(allSections));
  // Past 2^26 nodes, 32 bits cannot count the arcs.
  CLI::Range scales(6, 26);
  app.add_option("--scale", settings.scale,
                 "Graphs on the CPU have 2^SCALE nodes")
      ->check(scales);
  app.add_option("--sim-scale", settings.simScale, "The same on the simulator")
      ->check(scales);
  app.add_option("--cuda-scale", settings.cudaScale, "The same on a GPU")
      ->check(scales);
  app.add_option("--seed", settings.seed, "Decides the graphs and the sources");
  app.add_option("--threads", settings.threads,
                 "Threads of a search on the CPU")
      ->check(CLI::Range(1, 1024));
  app.add_option("--rounds", settings.rounds, "Timed runs of each search")
      ->check(CLI::Range(1, int(batchSize)));
  addChoices(app, "--generate", settings.families,
             "Graphs to generate for cpu, suite, passes and cuda");
  addChoices(app, "--kernels", settings.jobs,
             "Jobs of suite, sim, cuda, sparse and egraph");
  addChoices(app, "--peers", settings.peers, "Libraries to time in cpu");

  app.option_defaults()->always_capture_default(false);
  auto addList = [&](const char *name, auto &list, const char *help) {
    return app.add_option(name, list, help)->allow_extra_args(false);
  };
  addList("--graph", settings.files,
          "A graph file to search too, as undirected")
      ->check(CLI::ExistingFile);
  app.add_option("--gap", settings.gap,
                 "A build of GAP, or its bfs, to time in cpu and suite")
      ->check(CLI::ExistingPath);
  addList("--program", settings.programs,
          "A compiled PageRank for suite to time against GAP's pr")
      ->check(CLI::ExistingFile);
  app.add_option(
         "--delta", settings.delta,
         "The bucket width of all shortest paths; by default each has its own")
      ->check(CLI::Range(1, 1 << 30));
  app.add_option("--egglog", settings.egglog,
                 "A Python with the module egglog, to time in ifds and egraph")
      ->check(CLI::ExistingFile);
  addList("--problem", settings.problems, "A .json or .vfg file for ifds")
      ->check(CLI::ExistingFile);
  addList("--rules", settings.rules, "A rule set for egraph")
      ->check(CLI::ExistingFile);
  const std::map<std::string, rt::DeviceKind> devices{
      {"cpu", rt::DeviceKind::Cpu},
      {"cuda", rt::DeviceKind::Cuda},
      {"sim", rt::DeviceKind::Sim}};
  app.add_option_function<std::string>(
         "--device",
         [&, devices](const auto &name) { settings.device = devices.at(name); },
         "Where ifds and egraph run; by default cpu. With cuda, sparse-gpu "
         "times a GPU")
      ->check(CLI::IsMember(devices));
  app.add_option("--compiler", settings.compiler,
                 "The vyre-compile for passes; by default the one beside this")
      ->check(CLI::ExistingFile);
  addList("--disable", settings.optimizations,
          "The optimisations that passes turns off in turn; by default each")
      ->delimiter(',');
  addList("--artifact", command.artifacts,
          "A stock program to use in place of the built-in one")
      ->check(CLI::ExistingFile);
  app.add_flag("--rehearse", settings.rehearse,
               "Run cuda on the simulator, to check its answers");
  app.add_flag("--check", settings.check, "Let the simulator look for races");
  app.add_flag("--json", command.wantsJson, "Print one JSON object");
  app.add_option("--svg", command.svg, "Write a chart of cpu to this file");
}

rt::Status completeSettings(Command &command) {
  Settings &settings = command.settings;
  std::erase(settings.families, "none");
  std::erase(settings.peers, "none");
  fs::path home = fs::read_symlink("/proc/self/exe").parent_path();
  settings.kernels = home / "vyre-bench-kernels";
  if (settings.compiler.empty())
    settings.compiler = home / "vyre-compile";
  // A bare name would be looked up on the path.
  settings.compiler = fs::absolute(settings.compiler);
  if (!settings.gap.empty())
    settings.gap = fs::absolute(settings.gap);
  if (fs::is_regular_file(settings.gap))
    settings.gap = settings.gap.parent_path();
  for (const fs::path &path : command.artifacts) {
    VYRE_LET(artifact, rt::Artifact::read(path));
    std::string name = artifact.programs.at(0).name;
    settings.substitutes[name] = std::move(artifact);
  }
  for (const std::string &section : command.sections)
    if ((section == "sim" || section == "cuda") &&
        !fs::exists(settings.kernels))
      return rt::fail(rt::ErrorKind::Unavailable, section, " needs the folder ",
                      settings.kernels.string(),
                      ", which a build with nvcc makes");
  return {};
}

rt::Status run(Command &command) {
  VYRE_TRY(completeSettings(command));
  const Settings &settings = command.settings;
  // A path that cannot be written should not cost a whole run.
  std::optional<rt::OutputFile> svg;
  if (!command.svg.empty()) {
    VYRE_LET(file, rt::OutputFile::create(command.svg));
    svg = std::move(file);
  }
  VYRE_LET(host, rt::Device::open({rt::DeviceKind::Cpu}));
  Report report{{{"version", VYRE_VERSION},
                 {"cpu", host.info().name},
                 {"cores", std::to_string(host.info().processors)},
                 {"threads", std::to_string(settings.threads)},
                 {"seed", std::to_string(settings.seed)},
                 {"rounds", std::to_string(settings.rounds)}}};
  for (const std::string &section : command.sections)
    VYRE_TRY(allSections.at(section)(settings, report));
  if (!(std::cout << (command.wantsJson ? report.toJson() : report.toMarkdown())
                  << std::flush))
    return rt::fail(rt::ErrorKind::Io, "cannot write to standard output");
  if (!svg)
    return {};
  svg->write(report.toSvg());
  return svg->commit();
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Times Vyre's primitives and others', and checks every answer.",
               "vyre-bench");
  Command command;
  addOptions(app, command);
  try {
    app.parse(argc, argv);
    if (!command.svg.empty() && !std::ranges::count(command.sections, "cpu"))
      throw CLI::RequiresError("--svg", "the section cpu");
    rt::Status status = run(command);
    if (status)
      return 0;
    tell("error: " + status.error().message);
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    tell(std::string("error: ") + error.what() + "; see --help");
    return 2;
  } catch (const std::bad_alloc &) {
    tell("error: out of memory; try a smaller scale");
  } catch (const std::system_error &error) {
    tell(std::string("error: ") + error.what());
  }
  return 1;
}
