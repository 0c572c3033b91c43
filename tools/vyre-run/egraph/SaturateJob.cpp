//===- SaturateJob.cpp - Rewrites terms until nothing is new --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

#include <iomanip>
#include <unistd.h>
#include <unordered_set>

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;
namespace {

struct SaturateFlags {
  std::string rules;
  std::vector<std::string> terms;
  std::optional<std::string> input, costs, output;
  Limits limits;
};

/// Adds names of a letter and a number until there are `count`, all distinct.
void addNames(std::vector<std::string> &names, size_t count, char letter) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  for (size_t number = names.size(); names.size() < count; ++number)
    if (std::string name = letter + std::to_string(number);
        !taken.contains(name))
      names.push_back(std::move(name));
}

Result<EGraphFile> parseTerms(std::span<const std::string> texts,
                              const OpCosts &costs) {
  HostEGraph graph;
  EGraphFile file;
  for (const std::string &text : texts) {
    std::string source = "--term";
    if (texts.size() > 1)
      source += ' ' + std::to_string(file.roots.size() + 1);
    VYRE_LET(term, parseTerm(text, source));
    VYRE_LET(root, graph.add(term));
    file.roots.push_back(root);
  }
  file.snapshot = graph.snapshot([&](const Symbol &node) {
    auto found = costs.find(node.name);
    return found == costs.end() ? 1 : found->second;
  });
  addNames(file.nodeNames, graph.nodeCount(), 'n');
  addNames(file.classNames, graph.classCount(), 'c');
  return file;
}

Result<EGraphFile> readInput(const std::string &path) {
  VYRE_LET(file, readWithProgress(path));
  size_t classes = file.snapshot.counts().classes;
  if (classes < file.classNames.size())
    return fail(ErrorKind::BadInput, path, ": the root '",
                file.classNames[classes], "' names no class");
  return std::move(file);
}

/// The op that a misspelt name was meant for would cost 1.
Status checkCosts(const OpCosts &costs, const EGraphFile &file,
                  std::span<const Rule> rules) {
  std::unordered_set<std::string_view> ops;
  for (const Rule &rule : rules)
    for (const Term *side : {&rule.left(), &rule.right()})
      for (const Term::Node &node : side->nodes())
        if (!node.isVariable())
          ops.insert(node.name);
  for (const auto &[op, cost] : costs)
    if (!ops.contains(op) && !file.snapshot.registry.find(op))
      return fail(ErrorKind::BadInput, "no rule or node has the op '",
                  oneLine(op), "'; correct its name, or remove its cost");
  return {};
}

/// Nodes and classes that are new get no names.
void replaceEGraph(EGraphFile &file, Saturated result) {
  file.keep(result.inputRows);
  file.snapshot = std::move(result.snapshot);
  renameClasses(file, result.representatives);
}

void nameWhatIsNew(EGraphFile &file) {
  const auto &classes = file.snapshot.classes;
  addNames(file.nodeNames, file.snapshot.rowCount(), 'n');
  addNames(file.classNames, classes.empty() ? 0 : std::ranges::max(classes) + 1,
           'c');
}

std::string describe(const SaturationReport &report) {
  std::ostringstream text;
  text << "stop " << nameOf(report.stop) << ", iterations " << report.iterations
       << ", nodes " << report.nodes << ", classes " << report.classes;
  return text.str();
}

void reportJson(Json &json, const EGraphFile &file, const Extraction &best,
                std::span<const Rule> rules, const SaturationReport &report) {
  json = {{"nodes", report.nodes},
          {"classes", report.classes},
          {"iterations", report.iterations},
          {"stop", nameOf(report.stop)},
          {"cost", nullptr},
          {"term", nullptr},
          {"roots", Json::array()},
          {"matches", Json::array()}};
  for (ClassId root : file.roots)
    json["roots"].push_back({{"class", file.classNames[root]},
                             {"cost", best.find(root)->cost},
                             {"term", formatTerm(file.snapshot, best, root)}});
  if (!file.roots.empty())
    for (const char *key : {"cost", "term"})
      json[key] = json["roots"][0][key];
  for (size_t i = 0; i < rules.size(); ++i)
    json["matches"].push_back(
        {{"rule", rules[i].name()}, {"count", report.matches[i]}});
}

void reportText(std::ostream &text, const EGraphFile &file,
                const Extraction &best, std::span<const Rule> rules,
                const SaturationReport &report) {
  text << describe(report) << '\n';
  for (ClassId root : file.roots)
    text << describeRoot(file, best, root,
                         formatTerm(file.snapshot, best, root));
  if (!rules.empty())
    text << "   matches  rule\n";
  for (size_t i = 0; i < rules.size(); ++i)
    text << std::setw(10) << report.matches[i] << "  " << rules[i].name()
         << '\n';
}

void showProgress(const SaturationReport &report) {
  tell("iteration " + std::to_string(report.iterations) + ": nodes " +
       std::to_string(report.nodes) + ", classes " +
       std::to_string(report.classes));
}

Status runSaturate(Session &session, const SaturateFlags &flags) {
  VYRE_LET(output, openOutput(session, flags.output,
                              {flags.rules, flags.input, flags.costs}));
  VYRE_LET(rules, session.load([&] { return readRules(flags.rules); }));
  if (rules.empty())
    tell("warning: " + flags.rules + " holds no rules");
  VYRE_LET(costs, session.load([&] {
    return flags.costs ? readOpCosts(*flags.costs) : OpCosts();
  }));
  if (flags.costs && costs.empty())
    tell("warning: " + *flags.costs + " holds no costs");
  VYRE_LET(file, session.load([&] {
    return flags.input ? readInput(*flags.input)
                       : parseTerms(flags.terms, costs);
  }));
  VYRE_TRY(about(checkCosts(costs, file, rules), flags.costs.value_or("")));

  SaturationOptions options{flags.limits, costs};
  if (isatty(STDERR_FILENO))
    options.progress = showProgress;
  Primitives primitives(session.device);
  Saturated result;
  Result<Extraction> best;
  auto extract = [&]() -> Result<Extraction> {
    VYRE_LET(graph, DeviceEGraph::upload(primitives, result.snapshot));
    EGraphFile renamed{.roots = file.roots};
    renameClasses(renamed, result.representatives);
    return graph.extract(renamed.roots, file.classNames);
  };
  // A failed extraction does not fail the run, whose e-graph is still written.
  auto run = [&]() -> Status {
    result = {};
    VYRE_LET(fresh, saturate(primitives, file.snapshot, rules, options));
    result = std::move(fresh);
    best = extract();
    return {};
  };
  std::string subject = flags.input.value_or(flags.rules);
  VYRE_TRY(about(session.run(run), subject));

  SaturationReport report = result.report;
  replaceEGraph(file, std::move(result));
  if (output) {
    nameWhatIsNew(file);
    VYRE_TRY(save(file, *output, *flags.output));
  }
  if (!best)
    return fail(best.error().kind, subject, ": extracting",
                flags.costs ? " with the costs of " + *flags.costs : "", ": ",
                best.error().message, "; saturation ended with ",
                describe(report),
                output ? ", and its e-graph is in " + *flags.output : "");
  if (session.wantsJson)
    reportJson(session.json, file, *best, rules, report);
  else
    reportText(session.summary, file, *best, rules, report);
  return {};
}

} // namespace

void addSaturateJob(CLI::App &egraph) {
  auto flags = std::make_shared<SaturateFlags>();
  CLI::App &job = addJob(
      egraph, "saturate", "Apply rewrite rules until nothing is new",
      [flags](Session &session) { return runSaturate(session, *flags); });
  job.add_option("--rules", flags->rules,
                 "A rule a line, such as 'name: (+ ?a ?b) => (+ ?b ?a)'")
      ->type_name("FILE")
      ->required();

  CLI::App &start = *job.add_option_group("Start")->require_option(1);
  start.add_option("--term", flags->terms, "A term; may be repeated")
      ->type_name("SEXPR")
      ->allow_extra_args(false);
  start.add_option("--input", flags->input, "An e-graph and its roots")
      ->type_name("FILE.json");

  job.add_option("--costs", flags->costs,
                 "An op and its cost a line; other new nodes cost 1")
      ->type_name("FILE");
  Limits &limits = flags->limits;
  addNumber(job, "--iteration-limit", limits.iterations, 0, UINT32_MAX,
            "Stop after this many iterations")
      ->default_str(std::to_string(limits.iterations));
  addNumber(job, "--node-limit", limits.nodes, 0, uint64_t(1e18),
            "Stop at this many nodes, even within an iteration")
      ->default_str(std::to_string(limits.nodes));
  addReal(job, "--time-limit", limits.seconds, 0, 1e9,
          "seconds from 0 to 1000000000", "Stop matching after this long")
      ->type_name("SECONDS");
  addOutputFlag(job, flags->output, "the saturated e-graph");
}

} // namespace vyre::run
