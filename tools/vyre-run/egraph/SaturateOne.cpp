//===- SaturateOne.cpp - Saturates terms or a file together ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SaturateFlags.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"

#include <iomanip>
#include <unistd.h>
#include <unordered_set>

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;
namespace {

/// Adds names of a letter and a number until there are `count`, all distinct.
void addNames(std::vector<std::string> &names, size_t count, char letter) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  for (size_t number = names.size(); names.size() < count; ++number)
    if (std::string name = letter + std::to_string(number);
        !taken.contains(name))
      names.push_back(std::move(name));
}

void nameWhatIsNew(EGraphFile &file) {
  const auto &classes = file.snapshot.classes;
  addNames(file.nodeNames, file.snapshot.rowCount(), 'n');
  addNames(file.classNames, classes.empty() ? 0 : std::ranges::max(classes) + 1,
           'c');
}

Result<std::vector<Term>> parseAll(std::span<const std::string> texts,
                                   const std::string &flag) {
  std::vector<Term> terms;
  for (const std::string &text : texts) {
    std::string number = ' ' + std::to_string(terms.size() + 1);
    VYRE_LET(term, parseTerm(text, texts.size() > 1 ? flag + number : flag));
    terms.push_back(std::move(term));
  }
  return terms;
}

/// Gives the class of each. Saturation merges the rows that the file had.
Result<std::vector<ClassId>>
addTerms(EGraphFile &file, std::span<const Term> terms, const OpCosts &costs) {
  HostEGraph graph;
  ClassId first = file.classNames.size();
  std::vector<ClassId> ids;
  for (const Term &term : terms) {
    VYRE_LET(id, graph.add(term));
    ids.push_back(first + id);
  }
  graph.forEachNode([&](ClassId id, Symbol node) {
    for (ClassId &child : node.operands)
      child += first;
    file.snapshot.add(first + id, node.name, node.operands,
                      costOf(costs, node.name));
  });
  nameWhatIsNew(file);
  return ids;
}

Result<EGraphFile> readInput(const std::string &path,
                             const Rewriting &rewriting) {
  VYRE_LET(file, readWithProgress(path));
  size_t classes = file.snapshot.counts().classes;
  if (classes < file.classNames.size())
    return fail(ErrorKind::BadInput, path, ": the root '",
                file.classNames[classes], "' names no class");
  OpRegistry ops;
  rewriting.forEachOp([&](std::string_view name) { ops.intern(name); });
  for (const std::string &name : file.separateNamesakes())
    if (ops.find(name))
      return fail(ErrorKind::BadInput, path, ": the op '", oneLine(name),
                  "' gives several types for the same children, which the "
                  "rules cannot tell apart; rename one");
  return std::move(file);
}

std::string describe(const SaturationReport &report) {
  std::ostringstream text;
  text << "stop " << nameOf(report.stop) << ", iterations " << report.iterations
       << ", nodes " << report.nodes << ", classes " << report.classes;
  return text.str();
}

void showProgress(const SaturationReport &report) {
  tell("iteration " + std::to_string(report.iterations) + ": nodes " +
       std::to_string(report.nodes) + ", classes " +
       std::to_string(report.classes));
}

/// From the flags to the report.
class Job {
public:
  Job(Session &session, const SaturateFlags &flags, Rewriting &rewriting)
      : session(session), flags(flags), rules(rewriting.rules),
        options(rewriting.options), primitives(session.device) {}

  Status load(const Rewriting &rewriting) {
    VYRE_LET(given, parseAll(flags.terms, "--term"));
    VYRE_LET(wanted, parseAll(flags.goals, "--goal"));
    terms = std::move(given);
    goals = std::move(wanted);
    VYRE_LET(read,
             flags.input ? readInput(*flags.input, rewriting) : EGraphFile());
    file = std::move(read);
    ownRows = file.snapshot.rowCount();
    if (flags.input && file.roots.empty() && (flags.explains || !goals.empty()))
      return fail(ErrorKind::BadInput, *flags.input,
                  ": a goal or an explanation starts from the first root, but "
                  "there are no 'root_eclasses'");
    std::vector<Term> all = terms;
    all.insert(all.end(), goals.begin(), goals.end());
    VYRE_LET(ids, addTerms(file, all, options.costs));
    for (size_t i = 0; i < ids.size(); ++i)
      if (i < terms.size())
        file.roots.push_back(ids[i]);
      else
        options.goals.push_back({file.roots[0], ids[i]});
    if (flags.input && !goals.empty()) {
      file.snapshot.costs.resize(ownRows, 1);
      file.snapshot.costs.resize(file.snapshot.rowCount(), INFINITY);
    }
    if (isatty(STDERR_FILENO))
      options.progress = showProgress;
    return rewriting.checkCosts(flags, file.snapshot.registry);
  }

  /// A failed extraction does not fail this, so that the e-graph is written.
  Status run() {
    result = {};
    VYRE_LET(fresh, flags.explains
                        ? saturate(primitives, file.snapshot, rules, options,
                                   explainer)
                        : saturate(primitives, file.snapshot, rules, options));
    result = std::move(fresh);
    priceGoals();
    VYRE_TRY(file.checkTypes(result.representatives));
    std::vector<ClassId> roots = file.roots;
    std::ranges::transform(roots, roots.begin(),
                           std::bind_front(&Job::find, this));
    best = extract(result.snapshot, roots);
    return flags.explains && best ? explain() : Status();
  }

  Status report(std::optional<OutputFile> &output, const std::string &subject) {
    file.keep(result.inputRows);
    file.snapshot = std::move(result.snapshot);
    renameClasses(file, result.representatives);
    if (output) {
      nameWhatIsNew(file);
      VYRE_TRY(save(file, *output, flags.output.value_or("")));
    }
    if (!best)
      return fail(best.error().kind, subject, ": extracting",
                  flags.costs ? " with the costs of " + *flags.costs : "", ": ",
                  best.error().message, "; saturation ended with ",
                  describe(result.report),
                  flags.output ? ", and its e-graph is in " + *flags.output
                               : "");
    if (session.wantsJson)
      reportJson(session.json, *best);
    else
      reportText(session.summary, *best);
    return {};
  }

private:
  /// The rows of goals had no cost, which leaves theirs to equal ones of the
  /// file.
  void priceGoals() {
    Snapshot &rows = result.snapshot;
    for (size_t row = 0; flags.input && row < result.inputRows.size(); ++row)
      if (result.inputRows[row] >= ownRows)
        rows.costs[row] =
            costOf(options.costs, *rows.registry.nameOf(rows.ops[row]));
  }

  ClassId find(ClassId id) const { return result.representatives[id].right; }
  bool isProved(size_t goal) const {
    return find(options.goals[goal].left) == find(options.goals[goal].right);
  }

  Result<Extraction> extract(const Snapshot &snapshot,
                             std::span<const ClassId> roots) const {
    VYRE_LET(graph, DeviceEGraph::upload(primitives, snapshot));
    return graph.extract(roots, file.classNames);
  }

  Status explain() {
    ClassId root = file.roots[0];
    if (terms.empty()) {
      VYRE_LET(first, extract(file.snapshot, {&root, 1}));
      terms.push_back(termOf(file.snapshot, first, root));
    }
    explanations.assign(std::max<size_t>(goals.size(), 1), std::nullopt);
    for (size_t i = 0; i < explanations.size(); ++i) {
      if (!goals.empty() && !isProved(i))
        continue;
      VYRE_LET(steps, explainer.explain(
                          terms[0], goals.empty() ? termOf(result.snapshot,
                                                           *best, find(root))
                                                  : goals[i]));
      explanations[i] = std::move(steps);
    }
    return {};
  }

  Json explanationOf(size_t i) const {
    const std::optional<Explanation> &steps = explanations[i];
    if (!steps)
      return nullptr;
    Json list = Json::array();
    for (const Step &step : *steps)
      list.push_back({{"rule", step.rule},
                      {"term", formatTerm(step.term)},
                      {"backward", step.isBackward}});
    return list;
  }

  void reportJson(Json &json, const Extraction &chosen) const {
    const SaturationReport &report = result.report;
    json = {{"nodes", report.nodes},
            {"classes", report.classes},
            {"iterations", report.iterations},
            {"stop", nameOf(report.stop)},
            {"cost", nullptr},
            {"term", nullptr},
            {"roots", Json::array()},
            {"matches", Json::array()}};
    for (ClassId root : file.roots)
      json["roots"].push_back(
          {{"class", file.classNames[root]},
           {"cost", chosen.find(root)->cost},
           {"term", formatTerm(file.snapshot, chosen, root)}});
    if (!file.roots.empty())
      for (const char *key : {"cost", "term"})
        json[key] = Json(json["roots"][0][key]);
    for (size_t i = 0; i < rules.size(); ++i)
      if (rules[i].fold() == FoldOp::None)
        json["matches"].push_back(
            {{"rule", rules[i].name()}, {"count", report.matches[i]}});
    if (!goals.empty())
      json["proved"] = report.stop == StopReason::Goal;
    for (size_t i = 0; i < goals.size(); ++i) {
      json["goals"].push_back(
          {{"term", formatTerm(goals[i])}, {"proved", isProved(i)}});
      if (flags.explains && goals.size() > 1)
        json["goals"].back()["explanation"] = explanationOf(i);
    }
    if (flags.explains)
      json["explanation"] = explanationOf(0);
  }

  void reportText(std::ostream &text, const Extraction &chosen) const {
    text << describe(result.report) << '\n';
    for (ClassId root : file.roots)
      text << describeRoot(file, chosen, root,
                           formatTerm(file.snapshot, chosen, root));
    for (size_t i = 0; i < std::max(goals.size(), explanations.size()); ++i) {
      if (!goals.empty())
        text << (isProved(i) ? "proved: " : "not proved: ")
             << formatTerm(goals[i]) << '\n';
      if (i >= explanations.size())
        continue;
      if (const std::optional<Explanation> &steps = explanations[i]) {
        text << "    " << formatTerm(terms[0]) << '\n';
        for (const Step &step : *steps)
          text << "  = " << formatTerm(step.term) << "  by " << step.rule
               << (step.isBackward ? ", backward\n" : "\n");
      }
    }
    const char *header = "   matches  rule\n";
    for (size_t i = 0; i < rules.size(); ++i)
      if (rules[i].fold() == FoldOp::None)
        text << std::exchange(header, "") << std::setw(10)
             << result.report.matches[i] << "  " << rules[i].name() << '\n';
  }

  Session &session;
  const SaturateFlags &flags;
  std::span<const Rule> rules;
  SaturationOptions &options;
  Primitives primitives;

  /// With an input, the only term is that from which explanations start.
  std::vector<Term> terms, goals;
  EGraphFile file;
  /// Those of `file` that are not of a goal or a term.
  size_t ownRows = 0;
  Saturated result;
  Result<Extraction> best;
  SerialEGraph explainer;
  /// One for each goal, or else for the first root.
  std::vector<std::optional<Explanation>> explanations;
};

} // namespace

Status saturateOne(Session &session, const SaturateFlags &flags,
                   Rewriting &rewriting, std::optional<OutputFile> &output) {
  Job job(session, flags, rewriting);
  VYRE_TRY(session.load([&] { return job.load(rewriting); }));
  std::string subject = flags.input.value_or(flags.rules);
  VYRE_TRY(about(session.run([&] { return job.run(); }), subject));
  return job.report(output, subject);
}

} // namespace vyre::run
