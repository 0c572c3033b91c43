//===- Saturate.cpp - Times equality saturation ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Process.h"
#include "Vyre/Runtime/EGraph/Saturation.h"
#include "egraph/EgglogText.h"
#include "egraph/Parts.h"
#include "peers/Egglog.h"

#include <fmt/format.h>

namespace vyre::bench {
using namespace rt::egraph;
namespace {

struct RuleProblem {
  std::string name;
  std::vector<Rule> rules;
  Term term;
  double target;
  Limits limits = {};

  rt::Result<SaturationReport> run(const rt::Primitives &primitives) const {
    HostEGraph graph;
    VYRE_TRY(graph.add(term));
    VYRE_LET(result, saturate(primitives, graph.snapshot(), rules, {limits}));
    return result.report;
  }
};

rt::Result<RuleProblem> makeSum(unsigned variables) {
  std::string text;
  for (unsigned i = 1; i < variables; ++i)
    text += fmt::format("(+ x{} ", i);
  VYRE_LET(term, parseTerm(text + "x0" + std::string(variables - 1, ')')));
  VYRE_LET(rules, parseRules(exampleRules().at("ac")));
  return RuleProblem{fmt::format("ac, {} variables", variables), rules, term,
                     6};
}

/// Its term stands in a comment. It runs until it has `nodes` nodes at the end
/// of an iteration.
rt::Result<RuleProblem> makeExample(const rt::Primitives &primitives,
                                    const std::string &name,
                                    std::string_view text, size_t nodes) {
  constexpr std::string_view label = "example:";
  size_t first = text.find(label);
  if (first == text.npos)
    return rt::fail(rt::ErrorKind::BadInput, name,
                    ": expected a comment '; example: TERM'");
  std::string_view rest = text.substr(first + label.size());
  VYRE_LET(term, parseTerm(rest.substr(0, rest.find('\n')), name));
  VYRE_LET(rules, parseRules(text, name));
  bool folds = !rules.empty() && rules[0].fold() != FoldOp::None;
  RuleProblem problem{name, rules, term, folds ? 4.0 : 3};
  for (uint32_t &limit = problem.limits.iterations = 1;; ++limit) {
    VYRE_LET(report, problem.run(primitives));
    if (report.stop == StopReason::NodeLimit)
      return --limit, problem;
    if (report.stop == StopReason::Saturated || report.nodes >= nodes ||
        limit == Limits().iterations)
      return problem;
  }
}

rt::Result<EgglogProgram> toEgglog(const RuleProblem &problem) {
  VYRE_LET(text, EgglogText::of(problem.rules));
  std::string term = text.term(problem.term);
  return EgglogProgram{text.setup() + term, text.run(problem.limits.iterations),
                       text.counts()};
}

/// `output` has a line with a number for each op, and last for the classes.
rt::Status checkEgglog(const std::string &output,
                       const SaturationReport &expected) {
  size_t sum = 0, last = 0;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);)
    if (!line.empty() && line.find_first_not_of("0123456789") == line.npos)
      sum += last = std::stoull(line);
  VYRE_TRY(expectCount("nodes", sum - last, expected.nodes));
  return expectCount("classes", last, expected.classes);
}

rt::Status time(const Settings &settings, const rt::Primitives &primitives,
                const RuleProblem &problem, Table &table) {
  tell("saturating " + problem.name);
  VYRE_LET(expected, problem.run(primitives));
  auto runOurs = [&](size_t) -> rt::Result<double> {
    Stopwatch watch;
    VYRE_LET(report, problem.run(primitives));
    double seconds = watch.seconds();
    VYRE_TRY(expectCount("nodes", report.nodes, expected.nodes));
    VYRE_TRY(expectCount("classes", report.classes, expected.classes));
    return seconds;
  };
  double theirPeak = INFINITY;
  auto runTheirs = [&](size_t) -> rt::Result<double> {
    VYRE_LET(program, toEgglog(problem));
    VYRE_LET(run, runEgglog(settings.egglog, program, settings.threads));
    VYRE_TRY(checkEgglog(run.output, expected));
    theirPeak = std::min(theirPeak, run.peakMebibytes);
    return run.seconds;
  };
  std::vector<Contender> both{{"Vyre", runOurs}};
  if (!settings.egglog.empty())
    both.push_back({"egglog", runTheirs});
  VYRE_TRY(interleave(both, settings.rounds));

  bool isCpu = settings.device == rt::DeviceKind::Cpu;
  VYRE_LET(peak, !isCpu ? 0 : measurePeak(settings, [&](const auto &fresh) {
             return problem.run(fresh).map([](const SaturationReport &) {});
           }));
  std::vector<Cell> &row = table.rows.emplace_back(std::vector<Cell>{
      problem.name, count(expected.iterations), count(expected.nodes),
      count(expected.classes), medianOf(both[0]), isCpu ? figure(peak) : ""});
  if (both.size() > 1) {
    double factor = speedup(both[0], both[1]);
    row.insert(row.end(),
               {medianOf(both[1]), figure(theirPeak), ratio(factor),
                ratio(problem.target),
                verdict(factor >= problem.target && peak <= theirPeak)});
  }
  return {};
}

} // namespace

const std::map<std::string, std::string> &exampleRules() {
  static const std::map<std::string, std::string> examples{
#include "egraph/Examples.inc"
  };
  return examples;
}

rt::Status timeSaturations(const Settings &settings,
                           const rt::Primitives &primitives, Report &report) {
  Table &table = report.add(
      {"egraph",
       "saturation",
       "From a term to a snapshot on the host. Memory is the peak that the run "
       "adds to the process.",
       {"rules", "iterations", "nodes", "classes", "ms", "MiB"}});
  if (!settings.egglog.empty()) {
    table.note += " egglog's counts are the same. A target includes taking no "
                  "more memory.";
    table.columns.insert(table.columns.end(), {"egglog ms", "egglog MiB",
                                               "faster by", "target", "met"});
  }
  std::map<std::string, std::string> texts;
  for (const std::filesystem::path &path : settings.rules) {
    VYRE_LET(text, readFile(path));
    texts[path.string()] = text;
  }
  if (texts.empty()) {
    VYRE_LET(sum, makeSum(1 + settings.scale / 2));
    VYRE_TRY(time(settings, primitives, sum, table));
    texts = exampleRules();
    texts.erase("ac");
  }
  for (const auto &[name, text] : texts) {
    VYRE_LET(problem,
             makeExample(primitives, name, text, (1u << settings.scale) / 8));
    VYRE_TRY(time(settings, primitives, problem, table));
  }
  return {};
}

} // namespace vyre::bench
