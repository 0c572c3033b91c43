//===- Terms.cpp - Times many small e-graphs ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Saturation.h"
#include "egraph/EgglogText.h"
#include "egraph/Parts.h"
#include "peers/Egglog.h"

#include <random>

namespace vyre::bench {
using namespace rt::egraph;
namespace {

struct Language {
  const char *rules;
  std::vector<std::string> binary, leaves;
  std::string unary;
};

std::string randomTerm(const Language &language, uint32_t size,
                       std::mt19937 &random) {
  auto among = [&](const auto &all) { return all[random() % all.size()]; };
  if (size == 1)
    return among(language.leaves);
  if (size == 2 || random() % 12 == 0)
    return '(' + language.unary + ' ' + randomTerm(language, size - 1, random) +
           ')';
  uint32_t left = 1 + random() % (size - 2);
  std::string text = '(' + among(language.binary) + ' ';
  text += randomTerm(language, left, random) + ' ';
  return text + randomTerm(language, size - 1 - left, random) + ')';
}

/// Each of its lines is a term, whose nodes have a bracket each.
rt::Status checkCosts(const std::string &output,
                      std::span<const Simplified> ours) {
  std::istringstream lines(output);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with('(') && count++ < ours.size())
      VYRE_TRY(expectCount("nodes in a cheapest term",
                           std::ranges::count(line, '('),
                           size_t(ours[count - 1].cost)));
  return expectCount("terms", count, ours.size());
}

rt::Status time(const Settings &settings,
                std::span<const rt::Primitives> devices,
                const Language &language, uint32_t iterations, Table &table) {
  tell(std::string("simplifying terms with ") + language.rules);
  VYRE_LET(rules, parseRules(exampleRules().at(language.rules)));
  std::mt19937 random(settings.seed);
  std::vector<Term> terms;
  while (terms.size() <
         std::min((size_t{1} << settings.scale) / 64, size_t{1000})) {
    VYRE_LET(term,
             parseTerm(randomTerm(language, 20 + random() % 181, random)));
    terms.push_back(term);
  }

  std::vector<Simplified> results;
  auto runOurs = [&](size_t) -> rt::Result<double> {
    Stopwatch watch;
    VYRE_LET(all, simplifyEach(devices, terms, rules, {{iterations}}));
    results = std::move(all);
    return watch.seconds();
  };
  auto runTheirs = [&](size_t) -> rt::Result<double> {
    VYRE_LET(text, EgglogText::of(rules));
    // egglog keeps memory for each term, so one process gets only some.
    constexpr size_t share = 50;
    double seconds = 0;
    for (size_t first = 0; first < terms.size(); first += share) {
      size_t count = std::min(share, terms.size() - first);
      std::string commands;
      for (const Term &term : std::span(terms).subspan(first, count))
        commands += "(push)(let $t " + text.term(term) + ')' +
                    text.run(iterations) + "(extract $t)(pop)\n";
      VYRE_LET(run,
               runEgglog(settings.egglog, {text.setup(), commands, ""}, 1));
      VYRE_TRY(
          checkCosts(run.output, std::span(results).subspan(first, count)));
      seconds += run.seconds;
    }
    return seconds;
  };
  VYRE_TRY(runOurs(0));
  std::vector<Contender> both{{"Vyre", runOurs}};
  if (!settings.egglog.empty())
    both.push_back({"egglog", runTheirs});
  VYRE_TRY(interleave(both, std::min(settings.rounds, 3u)));

  size_t nodes = 0;
  for (const Simplified &each : results)
    nodes += each.report.nodes;
  std::vector<Cell> &row = table.rows.emplace_back(
      std::vector<Cell>{std::string(language.rules), count(terms.size()),
                        count(iterations), count(nodes), medianOf(both[0])});
  if (both.size() > 1) {
    double factor = speedup(both[0], both[1]);
    row.insert(row.end(), {medianOf(both[1]), ratio(factor), ratio(10),
                           verdict(factor >= 10)});
  }
  return {};
}

} // namespace

rt::Status timeTerms(const Settings &settings, const rt::Primitives &primitives,
                     Report &report) {
  Table &table = report.add(
      {"egraph",
       "many terms",
       "Random terms of 20 to 200 nodes, each from its own e-graph to its "
       "cheapest form. egglog takes them in turn, on one thread.",
       {"rules", "terms", "iterations", "nodes in all", "ms"}});
  if (!settings.egglog.empty())
    table.columns.insert(table.columns.end(),
                         {"egglog ms", "faster by", "target", "met"});
  std::vector<rt::Primitives> devices;
  for (unsigned i = 0;
       settings.device == rt::DeviceKind::Cpu && i < settings.threads; ++i) {
    VYRE_LET(device, rt::Device::open({rt::DeviceKind::Cpu, 1}));
    devices.emplace_back(device);
  }
  if (devices.empty())
    devices.push_back(primitives);
  const Language ring{"ring",
                      {"+", "+", "*", "*", "-"},
                      {"a", "b", "c", "d", "e", "f", "0", "1"},
                      "neg"};
  const Language logic{"boolean",
                       {"and", "and", "or", "or", "implies"},
                       {"p", "q", "r", "s", "t", "u", "v", "w"},
                       "not"};
  for (const Language &language : {ring, logic})
    for (uint32_t iterations : {2, 3})
      VYRE_TRY(time(settings, devices, language, iterations, table));
  return {};
}

} // namespace vyre::bench
