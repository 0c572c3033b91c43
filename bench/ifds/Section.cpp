//===- Section.cpp - Times the IFDS primitives ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Process.h"
#include "Sections.h"
#include "ifds/Contenders.h"
#include "ifds/Generate.h"

namespace vyre::bench {
using namespace rt;
using namespace rt::ifds;
namespace {

/// Loading more takes egglog minutes.
constexpr uint32_t maxEgglogEdges = 1 << 20;

class Section {
public:
  Section(const Settings &settings, Report &report, const Device &device)
      : settings(settings), report(report), primitives(device),
        isTimed(device.info().kind != DeviceKind::Sim) {}

  Status run();

private:
  Status ask(const Question &question);
  /// Gives the cells of a row from `memory` on.
  Result<std::vector<Cell>> race(std::vector<Contender> &contenders,
                                 Memory memory, double target);
  Status timeExplode(const Question &question, Memory memory);
  Status timeSolve(const Question &question, Memory memory);
  Status measureMemory(uint64_t nodes, Table &table);

  const Settings &settings;
  Report &report;
  Primitives primitives;
  /// The simulator only checks the answers.
  bool isTimed;
  Table *sizes = nullptr, *explodes = nullptr, *solves = nullptr;
};

Result<std::vector<Cell>> Section::race(std::vector<Contender> &contenders,
                                        Memory memory, double target) {
  VYRE_TRY(interleave(contenders, isTimed ? settings.rounds : 1));
  double gain = speedup(contenders[0], contenders[1]);
  return std::vector<Cell>{memory == Memory::Fresh ? "fresh" : "reused",
                           medianOf(contenders[0]),
                           spreadOf(contenders[0]),
                           medianOf(contenders[1]),
                           ratio(gain),
                           verdict(gain >= target)};
}

Status Section::timeExplode(const Question &question, Memory memory) {
  VYRE_LET(ours, enterExplode(primitives, question, memory));
  std::vector contenders{ours, enterSerialExplode(question, memory)};
  VYRE_LET(row, race(contenders, memory, 1.5));
  row.insert(row.begin(), question.name);
  if (isTimed)
    explodes->rows.push_back(row);
  return {};
}

Status Section::timeSolve(const Question &question, Memory memory) {
  VYRE_LET(graph, Supergraph::upload(primitives, question.graph));
  VYRE_LET(ours, enterSolve(graph, question, memory));
  std::vector contenders{ours, enterSerialSolve(question, memory)};
  if (isTimed && !settings.egglog.empty() &&
      graph.edgeCount() <= maxEgglogEdges) {
    VYRE_LET(egglog, enterEgglog(settings.egglog, question, settings.threads));
    contenders.push_back(egglog);
  }
  VYRE_LET(row, race(contenders, memory, 1.5));
  row.insert(row.begin(), question.name);
  if (contenders.size() > 2) {
    double gain = speedup(contenders[0], contenders[2]);
    row.insert(row.end(),
               {medianOf(contenders[2]), ratio(gain), verdict(gain >= 20)});
  }
  if (isTimed)
    solves->rows.push_back(row);
  if (memory == Memory::Fresh)
    return {};

  VYRE_LET(solver, Solver::prepare(graph));
  VYRE_TRY(solver.solve(question.seeds));
  const SolverStatistics &counts = solver.statistics();
  auto indexing = [&](size_t i) {
    return isTimed ? figure(contenders[i].prepareSeconds * 1e3) : Cell();
  };
  sizes->rows.push_back({question.name, count(graph.nodeCount()),
                         count(graph.edgeCount()), count(question.reachedCount),
                         count(counts.pathEdges), count(counts.summaries),
                         count(counts.growths), indexing(0), indexing(1)});
  return {};
}

Status Section::ask(const Question &question) {
  tell("solving " + question.name);
  for (Memory memory : {Memory::Reused, Memory::Fresh}) {
    if (question.problem)
      VYRE_TRY(about(timeExplode(question, memory), question.name));
    VYRE_TRY(about(timeSolve(question, memory), question.name));
  }
  return {};
}

Status Section::measureMemory(uint64_t nodes, Table &table) {
  VYRE_LET(problem, generateProblem(nodes, settings.seed));
  VYRE_LET(before, resetPeakMemory());
  VYRE_LET(device, Device::open(settings.cpuDevice()));
  VYRE_LET(tables, upload(device, problem.tables));
  VYRE_LET(graph,
           Supergraph::explode(Primitives(device), problem.layout, tables));
  VYRE_LET(solver, Solver::prepare(graph));
  VYRE_TRY(solver.solve(problem.seeds));
  VYRE_LET(peak, readPeakMemory());

  uint32_t pathEdges = solver.statistics().pathEdges;
  double items = double(graph.nodeCount()) + graph.edgeCount() + pathEdges;
  table.rows.push_back({count(graph.nodeCount()), count(graph.edgeCount()),
                        count(pathEdges), figure(peak - before),
                        figure((peak - before) * (1 << 20) / items)});
  return {};
}

Status Section::run() {
  const DeviceInfo &device = primitives.device().info();
  std::string where = " on " + std::string(nameOf(device.kind));
  report.facts.emplace_back("ifds device", device.name);
  sizes = &report.add(
      {"ifds",
       "the problems",
       "Paths are matched. Every answer was checked against the serial code.",
       {"problem", "nodes", "edges", "reached", "path edges", "summaries",
        "growths", "Vyre index ms", "serial index ms"}});
  if (isTimed) {
    std::vector<std::string> columns{"problem",   "memory", "Vyre ms", "spread",
                                     "serial ms", "gain",   "1.5x met"};
    explodes = &report.add(
        {"ifds", "explode" + where,
         "With fresh memory, allocating and touching the result is timed too.",
         columns});
    columns.insert(columns.end(), {"egglog ms", "gain on egglog", "20x met"});
    solves = &report.add(
        {"ifds", "solve" + where,
         "With fresh memory, the tables start small and grow; egglog's always "
         "do. Loading and indexing are not timed.",
         columns});
  }

  unsigned scale = device.kind == DeviceKind::Cpu ? settings.scale
                   : isTimed                      ? settings.cudaScale
                                                  : settings.simScale;
  if (!settings.families.empty()) {
    VYRE_LET(problem, generateProblem(1ull << scale, settings.seed));
    VYRE_TRY(
        ask(Question::of("generated 2^" + std::to_string(scale), problem)));
  }
  for (const std::filesystem::path &path : settings.problems) {
    VYRE_LET(question, Question::read(path));
    VYRE_TRY(ask(question));
  }
  if (settings.families.empty() || device.kind != DeviceKind::Cpu)
    return {};

  Table &memory = report.add(
      {"ifds",
       "memory",
       "The peak that uploading, exploding and solving a generated problem add "
       "to the process, and that for each node, edge and path edge.",
       {"nodes", "edges", "path edges", "MiB", "bytes each"}});
  for (uint64_t factor : {1, 10})
    VYRE_TRY(measureMemory(factor << scale, memory));
  return {};
}

} // namespace

Status runIfds(const Settings &settings, Report &report) {
  VYRE_LET(device, Device::open(settings.chosenDevice()));
  return Section(settings, report, device).run();
}

} // namespace vyre::bench
