//===- EgglogText.cpp - Rules and terms for egglog ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "egraph/EgglogText.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vyre::bench {
using namespace rt::egraph;

static auto refuse(std::string_view what) {
  return rt::fail(rt::ErrorKind::BadInput, "cannot give egglog ", what);
}

std::string EgglogText::constructor(const std::string &name, size_t arity) {
  return ops
      .try_emplace({name, arity}, fmt::format("Op{}", ops.size()),
                   std::vector<std::string>(arity, "E"))
      .first->second.first;
}

std::string EgglogText::term(const Term &term) {
  std::vector<std::string> texts;
  for (const Term::Node &node : term.nodes()) {
    std::string text = fmt::format("v{}", node.variable);
    if (folds && !node.isVariable() && node.children.empty()) {
      text = parseConstant(node.name) ? "(Num " + node.name + ')'
                                      : "(Sym \"" + node.name + "\")";
    } else if (!node.isVariable()) {
      text = '(' + constructor(node.name, node.children.size());
      for (uint32_t child : node.children)
        text += ' ' + texts[child];
      text += ')';
    }
    texts.push_back(std::move(text));
  }
  return texts.back();
}

/// A query has no `or`, and no `not` but that of an equality.
rt::Result<std::string> EgglogText::facts(const Condition &condition) {
  using enum Condition::Role;
  // For an operand, its class and the name of its number.
  std::vector<std::string> texts, numbers;
  for (const Term::Node &node : condition.term.nodes()) {
    Condition::Role role = condition.roles[texts.size()];
    std::vector<std::string> below;
    below.reserve(node.children.size());
    for (uint32_t child : node.children)
      below.push_back(texts[child]);
    auto number = [&](size_t i) { return numbers[node.children[i]]; };
    auto isNumber = [&](size_t i) {
      return below[i][0] == 'v'
                 ? fmt::format("(= {} (Num {}))", below[i], number(i))
                 : "";
    };
    numbers.push_back(node.isVariable() ? fmt::format("n{}", node.variable)
                                        : node.name);
    if (role <= Value && below.empty())
      texts.push_back(term(Term({node})));
    else if (role == And)
      texts.push_back(fmt::format("{}", fmt::join(below, " ")));
    else if (role == Same)
      texts.push_back(fmt::format("(= {} {})", below[0], below[1]));
    else if (role == Not && condition.roles[node.children[0]] == Same)
      texts.push_back("(!" + below[0].substr(1));
    else if (role == IsConstant && folds)
      texts.push_back(isNumber(0));
    else if (role == IsSymbol && folds)
      texts.push_back(fmt::format("(= {} (Sym s{}))", below[0], number(0)));
    else if (role == Comparison && folds)
      texts.push_back(fmt::format("{} {} ({} {} {})", isNumber(0), isNumber(1),
                                  node.name, number(0), number(1)));
    else
      return refuse("the condition " + formatTerm(condition.term));
  }
  return texts.back();
}

rt::Status EgglogText::addFold(const Rule &rule) {
  using enum FoldOp;
  static const std::map<FoldOp, const char *> names{{Add, "+"},
                                                    {Subtract, "-"},
                                                    {Multiply, "*"},
                                                    {Minimum, "min"},
                                                    {Maximum, "max"}};
  if (!names.contains(rule.fold()))
    return refuse("the folding of " + rule.name());
  rules += fmt::format(
      "(rewrite ({} (Num a) (Num b)) (Num c) :when ((= c ({} a b))) "
      ":ruleset fold)\n",
      constructor(rule.name(), 2), names.at(rule.fold()));
  return {};
}

rt::Result<EgglogText> EgglogText::of(std::span<const Rule> rules) {
  EgglogText text;
  text.folds = std::ranges::any_of(
      rules, [](const Rule &rule) { return rule.fold() != FoldOp::None; });
  if (text.folds)
    text.ops = {{{"Num", SIZE_MAX}, {"Num", {"i64"}}},
                {{"Sym", SIZE_MAX}, {"Sym", {"String"}}}};
  for (const Rule &rule : rules) {
    if (rule.fold() != FoldOp::None) {
      VYRE_TRY(text.addFold(rule));
      continue;
    }
    if (rule.lefts().size() + rule.rights().size() != 2 ||
        rule.left().nodes().back().isVariable())
      return refuse("the rule " + rule.name());
    std::string when;
    for (const Condition &condition : rule.conditions()) {
      VYRE_LET(each, text.facts(condition));
      when += each + ' ';
    }
    std::string left = text.term(rule.left()), right = text.term(rule.right());
    text.rules +=
        fmt::format("(rewrite {} {} :when ({}))\n", left, right, when);
  }
  return text;
}

std::string EgglogText::run(uint32_t iterations) const {
  if (!folds)
    return fmt::format("(run {})", iterations);
  return fmt::format("(run-schedule (saturate (run fold)) "
                     "(repeat {} (seq (run) (saturate (run fold)))))",
                     iterations);
}

std::string EgglogText::setup() const {
  std::string text = "(ruleset fold)(datatype E";
  for (const auto &[op, form] : ops)
    text += fmt::format(" ({} {})", form.first, fmt::join(form.second, " "));
  return text + ")\n" + rules;
}

/// Counting classes takes a relation that has each once.
std::string EgglogText::counts() const {
  std::string text = "(relation class (E))(ruleset c)";
  for (const auto &[op, form] : ops) {
    std::string variables;
    for (size_t i = 0; i < form.second.size(); ++i)
      variables += fmt::format(" v{}", i);
    text += fmt::format(
        "(print-size {0})(rule ((= e ({0}{1}))) ((class e)) :ruleset c)",
        form.first, variables);
  }
  return text + "(run c 1)(print-size class)";
}

} // namespace vyre::bench
