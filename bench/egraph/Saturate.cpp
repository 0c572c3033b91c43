//===- Saturate.cpp - Times equality saturation ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Process.h"
#include "Vyre/Runtime/EGraph/Saturation.h"
#include "egraph/Parts.h"
#include "peers/Egglog.h"

#include <fmt/format.h>

namespace vyre::bench {
using namespace rt::egraph;
namespace {

/// Those of examples/rules, by name.
const std::map<std::string, std::string> examples{
#include "egraph/Examples.inc"
};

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
  VYRE_LET(rules, parseRules(examples.at("ac")));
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
  RuleProblem problem{name, rules, term, 3};
  for (uint32_t &limit = problem.limits.iterations = 1;; ++limit) {
    VYRE_LET(report, problem.run(primitives));
    if (report.stop == StopReason::NodeLimit)
      return --limit, problem;
    if (report.stop == StopReason::Saturated || report.nodes >= nodes ||
        limit == Limits().iterations)
      return problem;
  }
}

/// An op of one arity is a constructor.
class EgglogText {
public:
  std::string of(const Term &term) {
    std::vector<std::string> texts;
    for (const Term::Node &node : term.nodes()) {
      if (node.isVariable()) {
        texts.push_back(fmt::format("v{}", node.variable));
        continue;
      }
      auto op = ops.try_emplace({node.name, node.children.size()}, ops.size());
      std::string text = fmt::format("(Op{}", op.first->second);
      for (uint32_t child : node.children)
        text += ' ' + texts[child];
      texts.push_back(text + ')');
    }
    return texts.back();
  }

  EgglogProgram of(const RuleProblem &problem) {
    std::string body;
    for (const Rule &rule : problem.rules)
      body +=
          fmt::format("(rewrite {} {})\n", of(rule.left()), of(rule.right()));
    body += of(problem.term);
    // Counting classes takes a relation that has each once.
    EgglogProgram program{"(datatype E", "", "(relation class (E))(ruleset c)"};
    for (const auto &[op, number] : ops) {
      std::string sorts, variables;
      for (size_t i = 0; i < op.second; ++i) {
        sorts += " E";
        variables += fmt::format(" v{}", i);
      }
      program.setup += fmt::format(" (Op{}{})", number, sorts);
      program.query += fmt::format(
          "(print-size Op{0})(rule ((= e (Op{0}{1}))) ((class e)) :ruleset c)",
          number, variables);
    }
    program.setup += ")\n" + body;
    program.timed = fmt::format("(run {})", problem.limits.iterations);
    program.query += "(run c 1)(print-size class)";
    return program;
  }

private:
  std::map<std::pair<std::string, size_t>, size_t> ops;
};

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
    VYRE_LET(run, runEgglog(settings.egglog, EgglogText().of(problem),
                            settings.threads));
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
    texts = examples;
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
