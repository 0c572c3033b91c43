//===- SaturateJob.cpp - The job egraph saturate --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SaturateFlags.h"

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;

void Rewriting::forEachOp(
    const std::function<void(std::string_view)> &visit) const {
  auto visitAll = [&](const Term &term) {
    for (const Term::Node &node : term.nodes())
      if (!node.isVariable())
        visit(node.name);
  };
  for (const Rule &rule : rules) {
    if (rule.fold() != FoldOp::None)
      visit(rule.name());
    for (auto side : {rule.lefts(), rule.rights()})
      for (const Rule::Pattern &pattern : side)
        visitAll(pattern.term);
    for (const Condition &condition : rule.conditions())
      visitAll(condition.term);
  }
}

Status Rewriting::checkCosts(const SaturateFlags &flags, OpRegistry ops) const {
  forEachOp([&](std::string_view name) { ops.intern(name); });
  bool folds = std::ranges::any_of(
      rules, [](const Rule &rule) { return rule.fold() != FoldOp::None; });
  for (const auto &[op, cost] : options.costs)
    if (!ops.find(op) && !(folds && parseConstant(op)))
      return fail(ErrorKind::BadInput, flags.costs.value_or(""),
                  ": no rule or node has the op '", oneLine(op),
                  "'; correct its name, or remove its cost");
  return {};
}

static Status runSaturate(Session &session, const SaturateFlags &flags) {
  VYRE_LET(output,
           openOutput(session, flags.output,
                      {flags.rules, flags.input, flags.termFile, flags.costs}));
  VYRE_LET(rules, session.load([&] { return readRules(flags.rules); }));
  if (rules.empty())
    tell("warning: " + flags.rules + " holds no rules");
  VYRE_LET(costs, session.load([&] {
    return flags.costs ? readOpCosts(*flags.costs) : OpCosts();
  }));
  if (flags.costs && costs.empty())
    tell("warning: " + *flags.costs + " holds no costs");
  Rewriting rewriting{std::move(rules), {flags.limits, std::move(costs)}};
  if (flags.scheduler == "backoff")
    rewriting.options.backoff = flags.backoff;
  return flags.termFile ? saturateEach(session, flags, rewriting)
                        : saturateOne(session, flags, rewriting, output);
}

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
  CLI::Option *termFile =
      start
          .add_option("--terms", flags->termFile,
                      "A term a line, each in an e-graph of its own")
          ->type_name("FILE");

  job.add_option("--goal", flags->goals,
                 "Stop when the first term equals this; may be repeated")
      ->type_name("SEXPR")
      ->allow_extra_args(false)
      ->excludes(termFile);
  job.add_flag("--explain", flags->explains,
               "Give the rewrites that lead to the goal, or else to the result")
      ->excludes(termFile);
  job.add_option("--scheduler", flags->scheduler,
                 "backoff bans a rule that matches too often, for a while")
      ->check(CLI::IsMember({"simple", "backoff"}))
      ->capture_default_str();
  std::array bans{
      addNumber(job, "--match-limit", flags->backoff.matches, 1, 1u << 31,
                "With backoff, more matches than this ban a rule")
          ->default_str(std::to_string(Backoff().matches)),
      addNumber(job, "--ban-length", flags->backoff.iterations, 1, 1u << 31,
                "With backoff, the iterations of a first ban")
          ->default_str(std::to_string(Backoff().iterations))};
  job.parse_complete_callback([flags, bans] {
    for (const CLI::Option *option : bans)
      if (*option && flags->scheduler != "backoff")
        throw CLI::RequiresError(option->get_name(), "--scheduler backoff");
  });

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
  termFile->excludes(job.get_option("--output"));
}

} // namespace vyre::run
