//===- Contenders.cpp - Who explodes and who solves -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ifds/Contenders.h"

#include "Process.h"
#include "Sections.h"
#include "Vyre/Runtime/Ifds/Files.h"
#include "Vyre/Runtime/OutputFile.h"
#include "ifds/Serial.h"
#include "peers/Egglog.h"

#include <bit>
#include <fmt/format.h>
#include <malloc.h>

namespace vyre::bench {
using namespace rt;
using namespace rt::ifds;

static Question answered(Question question) {
  question.reached = SerialSolver(question.graph).solve(question.seeds);
  for (uint32_t word : question.reached)
    question.reachedCount += std::popcount(word);
  return question;
}

Question Question::of(std::string name, Problem problem) {
  LabelledGraph graph;
  explodeSerially(problem, graph);
  std::vector<uint32_t> seeds = problem.seeds;
  return answered({std::move(name), std::move(problem), std::move(graph),
                   std::move(seeds)});
}

Result<Question> Question::read(const std::filesystem::path &path) {
  if (!isLabelledGraph(path)) {
    VYRE_LET(problem, readProblem(path, {tell}));
    return of(path.filename(), std::move(problem));
  }
  VYRE_LET(file, readLabelledGraph(path, {tell}));
  Question question{path.filename(), {}, std::move(file.graph), file.seeds};
  for (uint32_t node = 0; file.seeds.empty() && node < file.ids.size(); ++node)
    if (file.ids[node] % 997 == 0)
      question.seeds.push_back(node);
  return answered(std::move(question));
}

static Status check(bool isRight, const char *what) {
  if (!isRight)
    return fail(ErrorKind::Check, what,
                " differ from those of the serial code");
  return {};
}

static unsigned trialsWith(Memory memory) {
  return memory == Memory::Fresh ? 1 : trials;
}

Result<Contender> enterExplode(const Primitives &primitives,
                               const Question &question, Memory memory) {
  const Layout &layout = question.problem->layout;
  VYRE_LET(tables, upload(primitives.device(), question.problem->tables));
  VYRE_LET(first, Supergraph::explode(primitives, layout, tables));
  auto run = [=, &question, &layout](size_t) -> Result<double> {
    Supergraph graph = first;
    if (memory == Memory::Fresh)
      primitives.device().trim();
    VYRE_LET(seconds, timeLast(trialsWith(memory), [&]() -> Status {
               if (memory == Memory::Reused)
                 return explode(primitives, layout, tables, graph.buffers())
                     .map([](ExplodeCounts) {});
               return Supergraph::explode(primitives, layout, tables)
                   .map([&](const Supergraph &made) { graph = made; });
             }));
    VYRE_LET(found, graph.download());
    const LabelledGraph &expected = question.graph;
    VYRE_TRY(check(found.csr == expected.csr && found.kinds == expected.kinds &&
                       found.sites == expected.sites,
                   "the edges"));
    return seconds;
  };
  return Contender{"Vyre", run};
}

Contender enterSerialExplode(const Question &question, Memory memory) {
  return {"serial", [&question, memory](size_t) {
            LabelledGraph graph;
            // As a device's `trim`, or the heap would serve it touched pages.
            if (memory == Memory::Fresh)
              malloc_trim(0);
            return timeLast(trialsWith(memory), [&] {
              explodeSerially(*question.problem, graph);
              return Status();
            });
          }};
}

Result<Contender> enterSolve(const Supergraph &graph, const Question &question,
                             Memory memory) {
  auto run = [=, &question](size_t) -> Result<double> {
    VYRE_LET(solver, Solver::prepare(graph));
    if (memory == Memory::Fresh)
      graph.primitives().device().trim();
    VYRE_LET(seconds, timeLast(trialsWith(memory),
                               [&] { return solver.solve(question.seeds); }));
    VYRE_LET(reached, solver.reached().download());
    VYRE_TRY(check(reached == question.reached, "the reached nodes"));
    return seconds;
  };
  // The first solver also loads the programs.
  VYRE_TRY(run(0));
  Stopwatch watch;
  VYRE_TRY(Solver::prepare(graph));
  return Contender{"Vyre", run, watch.seconds()};
}

Contender enterSerialSolve(const Question &question, Memory memory) {
  auto run = [&question, memory](size_t) {
    SerialSolver solver(question.graph);
    return timeLast(trialsWith(memory), [&] {
      solver.solve(question.seeds);
      return Status();
    });
  };
  Stopwatch watch;
  SerialSolver indexed(question.graph);
  return {"serial", run, watch.seconds()};
}

/// The same tabulation. The context -1 stands for the seeds.
constexpr const char *egglogRules = R"(
(relation plain (i64 i64))
(relation call (i64 i64 i64))
(relation ret (i64 i64 i64))
(relation path (i64 i64))
(relation summary (i64 i64))
(relation reached (i64))
(rule ((path c u) (plain u v)) ((path c v)))
(rule ((path c u) (call u e k)) ((path e e)))
(rule ((path e x) (ret x v k) (call u e k)) ((summary u v)))
(rule ((path c u) (summary u v)) ((path c v)))
(rule ((path c v)) ((reached v)))
)";

Result<Contender> enterEgglog(const std::filesystem::path &python,
                              const Question &question, unsigned threads) {
  const auto &[csr, kinds, sites] = question.graph;
  // In the order of `EdgeKind`, and then the seeds.
  constexpr const char *relations[] = {"plain", "call", "ret", "path"};
  std::string rows[4];
  for (uint32_t node = 0; node < csr.nodeCount(); ++node)
    for (uint32_t arc = csr.offsets[node]; arc < csr.offsets[node + 1]; ++arc) {
      EdgeKind kind = kinds.empty() ? EdgeKind::Plain : kinds[arc];
      rows[size_t(kind)] +=
          kind == EdgeKind::Plain
              ? fmt::format("{}\t{}\n", node, csr.targets[arc])
              : fmt::format("{}\t{}\t{}\n", node, csr.targets[arc], sites[arc]);
    }
  for (uint32_t seed : question.seeds)
    rows[3] += fmt::format("-1\t{}\n", seed);

  VYRE_LET(folder, makeTemporaryFolder());
  EgglogProgram program{egglogRules, "(run-schedule (saturate (run)))",
                        "(print-size reached)"};
  for (size_t i = 0; i < std::size(rows); ++i) {
    VYRE_TRY(writeFile(*folder / relations[i], rows[i]));
    program.setup += fmt::format("(input {} {:?})\n", relations[i],
                                 (*folder / relations[i]).string());
  }
  auto run = [=, &question, kept = folder](size_t) -> Result<double> {
    VYRE_LET(result, runEgglog(python, program, threads));
    VYRE_TRY(check(result.output == fmt::format("{}\n", question.reachedCount),
                   "the reached nodes"));
    return result.seconds;
  };
  return Contender{"egglog", run};
}

} // namespace vyre::bench
