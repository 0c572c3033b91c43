//===- Rules.cpp - Reads rewrite rules ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Rules.h"

#include "Vyre/Runtime/Support.h"
#include "io/LineReader.h"
#include "io/Text.h"
#include "libraries/egraph/files/TermParser.h"

namespace vyre::rt {
using namespace detail;
using namespace egraph;

class detail::RuleParser : public TermParser {
public:
  RuleParser(std::string_view text, std::string_view source)
      : TermParser(text, source, Content::Rules) {}

  Status parseItem(std::vector<Rule> &rules) {
    if (takeFold())
      return parseFolds(rules);
    std::string name = takeName();
    VYRE_LET(left, parseSide());
    goOnIfNextLineStarts({"=>", "==>", "<=>", "<==>"});
    size_t arrow = at;
    bool isBothWays = take("<=>") || take("<==>");
    if (!isBothWays && !take("=>") && !take("==>"))
      return expected("'=>' or '<=>'");
    VYRE_LET(right, parseSide());
    VYRE_LET(tests, parseConditions());
    VYRE_LET(rule, bind(name, left, right, tests, ""));
    rules.push_back(std::move(rule));
    if (!isBothWays)
      return {};
    if (left.size() + right.size() > 2 || left[0].root || right[0].root)
      return errorAt(arrow, "'<=>' takes one pattern on each side, without a "
                            "name; write two rules");
    VYRE_LET(reverse, bind(name + "-rev", right, left, tests,
                           ", as '<=>' also reads it from right to left"));
    rules.push_back(std::move(reverse));
    return {};
  }

  Result<Rule> parseLeftSide(std::string name) {
    nextItem();
    VYRE_LET(left, parseSide());
    VYRE_LET(tests, parseConditions());
    if (nextItem())
      return expected("the end of the left side");
    return bind(std::move(name), left, {}, tests, "");
  }

private:
  struct Named : ParsedTerm {
    /// The variable before the '='.
    std::optional<std::string> root;
  };
  using Side = std::vector<Named>;

  void goOnIfNextLineStarts(std::initializer_list<std::string_view> starts) {
    size_t end = at;
    if (!nextItem() || std::ranges::none_of(starts, [&](std::string_view each) {
          return text.substr(at).starts_with(each);
        }))
      at = end;
    atEnd();
  }

  bool takeKeyword(std::string_view keyword) {
    if (atEnd() || !equalsLower(wordAt(at, true), keyword))
      return false;
    at += keyword.size();
    return true;
  }

  /// A rule may start with the same word, in its name or as a leaf.
  bool takeFold() {
    size_t start = at;
    std::string_view line = text.substr(at, text.find_first_of(";\n", at) - at);
    if (line.find("=>") == line.npos && line.find(": ") == line.npos &&
        takeKeyword("fold"))
      return true;
    at = start;
    return false;
  }

  Status parseFolds(std::vector<Rule> &rules) {
    do {
      atEnd();
      size_t place = at;
      std::string name;
      bool isQuoted = take("\"");
      if (isQuoted) {
        VYRE_LET(quoted, parseQuoted());
        name = quoted;
      }
      std::string_view word = wordAt(at, false);
      if (!isQuoted && word.empty())
        return expected("an op to fold, such as '+'");
      at += word.size();
      word.remove_suffix(word.ends_with(','));
      name += word;
      std::optional<FoldOp> op = findFoldOp(name);
      for (size_t i = 1; !op && i < name.size(); ++i) {
        op = name[i] == '=' ? findFoldOp(name.substr(i + 1)) : std::nullopt;
        name.resize(op ? i : name.size());
      }
      if (!op)
        return errorAt(place, "cannot fold ", quote(name),
                       "; the ops are + - * / % pow min max neg abs < <= > >= "
                       "= != and or xor not implies & | ~ ->, and 'Add=+' "
                       "gives one another name");
      for (const Rule &other : rules)
        if (other.fold() != FoldOp::None && other.fold() != *op &&
            other.name() == name)
          return errorAt(place, quote(name), " already folds as another op");
      rules.push_back(Rule(std::move(name)));
      rules.back().computes = *op;
    } while (!atEnd());
    return {};
  }

  /// The words up to one that ends in a colon, if the rule starts so.
  std::string takeName() {
    size_t start = at;
    while (!atEnd() && !wordAt(at, true).empty()) {
      at += wordAt(at, true).size();
      if (text[at - 1] == ':')
        return std::string(trim(text.substr(start, at - 1 - start)));
      take(",");
    }
    at = start;
    line += std::count(text.begin() + counted, text.begin() + at, '\n');
    counted = at;
    return "line " + std::to_string(line);
  }

  bool takeEquals() {
    return !atEnd() && !text.substr(at).starts_with("=>") &&
           !text.substr(at).starts_with("==>") && take("=");
  }

  /// `P, ?x = P, ?y = P = P`.
  Result<Side> parseSide() {
    Side side;
    size_t room = maxPatternSize;
    do {
      VYRE_LET(first, parse(room));
      bool isName = first.nodes.back().isVariable() && takeEquals();
      if (!isName) {
        room -= first.nodes.size();
        side.push_back({std::move(first), std::nullopt});
        continue;
      }
      do {
        VYRE_LET(term, parse(room));
        room -= term.nodes.size();
        side.push_back({std::move(term), first.nodes.back().name});
      } while (takeEquals());
    } while (take(","));
    return side;
  }

  /// Ends the rule.
  Result<std::vector<ParsedTerm>> parseConditions() {
    std::vector<ParsedTerm> tests;
    size_t room = maxPatternSize;
    while (goOnIfNextLineStarts({"if ("}), takeKeyword("if")) {
      VYRE_LET(test, parse(room));
      room -= test.nodes.size();
      tests.push_back(std::move(test));
    }
    if (!atEnd())
      return expected("'if' or the end of the rule");
    return tests;
  }

  Result<Condition> makeCondition(ParsedTerm test) {
    using enum Condition::Role;
    struct Form {
      std::string_view name;
      Condition::Role role;
      /// 0 for one or more.
      size_t arity;
      std::optional<Condition::Role> operands;
    };
    static constexpr Form forms[] = {{"not", Not, 1, {}},
                                     {"and", And, 0, {}},
                                     {"or", Or, 0, {}},
                                     {"const", IsConstant, 1, Class},
                                     {"symbol", IsSymbol, 1, Class},
                                     {"=", Same, 2, Class},
                                     {"==", Same, 2, Class},
                                     {"!=", Different, 2, Class},
                                     {"<", Comparison, 2, Value},
                                     {"<=", Comparison, 2, Value},
                                     {">", Comparison, 2, Value},
                                     {">=", Comparison, 2, Value}};
    // A node without a role yet must be a test.
    std::vector<std::optional<Condition::Role>> given(test.nodes.size());
    std::vector<Condition::Role> roles(given.size());
    for (size_t i = given.size(); i--;) {
      const Term::Node &node = test.nodes[i];
      std::optional<Condition::Role> below = given[i];
      if (given[i]) {
        roles[i] = *given[i];
      } else {
        const Form *form = std::ranges::find_if(forms, [&](const Form &each) {
          return equalsLower(node.name, each.name);
        });
        if (form == std::end(forms))
          return errorAt(test.places[i], "expected a condition, found ",
                         quote(node.name),
                         "; they are (const T), (symbol T), = != < <= > >=, "
                         "and, or and not");
        size_t count = node.children.size();
        if (form->arity ? count != form->arity : count == 0)
          return errorAt(test.places[i], quote(node.name), " takes ",
                         form->arity ? "" : "at least ",
                         form->arity == 2 ? "two operands" : "one operand",
                         ", but has ", count);
        roles[i] = form->role;
        below = form->operands;
      }
      for (uint32_t child : node.children)
        given[child] = below;
    }
    return Condition{Term(std::move(test.nodes)), std::move(roles)};
  }

  /// Numbers the variables.
  Result<Rule> bind(std::string name, Side left, Side right,
                    std::vector<ParsedTerm> tests, std::string_view reason) {
    Rule rule(std::move(name));
    std::unordered_map<std::string, uint32_t> numbers;
    auto define = [&](const std::optional<std::string> &variable) -> uint32_t {
      if (variable && !numbers.emplace(*variable, rule.variableCount()).second)
        return numbers[*variable];
      rule.variables.push_back(variable.value_or(""));
      return rule.variableCount() - 1;
    };
    auto resolve = [&](ParsedTerm &term) -> Status {
      for (size_t i = 0; i < term.nodes.size(); ++i) {
        Term::Node &node = term.nodes[i];
        if (!node.isVariable())
          continue;
        auto found = numbers.find(node.name);
        if (found == numbers.end())
          return errorAt(term.places[i], "the variable ", quote(node.name),
                         " is not bound by the left side", reason);
        node.variable = found->second;
      }
      return {};
    };

    for (Named &pattern : left) {
      for (Term::Node &node : pattern.nodes)
        if (node.isVariable())
          node.variable = define(node.name);
      const Term::Node &top = pattern.nodes.back();
      if (top.isVariable() && pattern.root)
        return errorAt(pattern.places.back(), "expected a pattern for ",
                       quote(*pattern.root), ", found the variable ",
                       quote(top.name), "; use one name for both");
      uint32_t root = top.isVariable() ? top.variable : define(pattern.root);
      rule.from.push_back({Term(std::move(pattern.nodes)), root});
    }
    rule.bound = rule.variableCount();
    for (ParsedTerm &test : tests) {
      VYRE_TRY(resolve(test));
      VYRE_LET(condition, makeCondition(std::move(test)));
      rule.tests.push_back(std::move(condition));
    }
    for (Named &pattern : right) {
      VYRE_TRY(resolve(pattern));
      uint32_t root = pattern.root ? define(pattern.root) : rule.from[0].root;
      rule.to.push_back({Term(std::move(pattern.nodes)), root});
    }
    return rule;
  }

  /// The line of the position `counted`.
  size_t line = 1, counted = 0;
};

uint32_t Rule::variable(std::string_view name) const {
  auto found = std::ranges::find(variables, name);
  return found == variables.end() ? noId : found - variables.begin();
}

Result<std::vector<Rule>> egraph::parseRules(std::string_view text,
                                             std::string_view source) {
  return catchOutOfMemory([&]() -> Result<std::vector<Rule>> {
    std::string lines;
    while (!text.empty())
      lines.append(takeLine(text)) += '\n';
    RuleParser parser(lines, source);
    std::vector<Rule> rules;
    while (parser.nextItem())
      VYRE_TRY(parser.parseItem(rules));
    return rules;
  });
}

Result<Rule> egraph::parseLeftSide(std::string name, std::string_view text) {
  return catchOutOfMemory(
      [&] { return RuleParser(text, name).parseLeftSide(name); });
}

Result<std::vector<Rule>>
egraph::readRules(const std::filesystem::path &path) try {
  VYRE_LET(text, readLines(path, 16));
  return parseRules(text, displayName(path));
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

std::string_view egraph::nameOf(StopReason reason) {
  constexpr std::string_view names[] = {"saturated", "iteration_limit",
                                        "node_limit", "time_limit", "goal"};
  return names[size_t(reason)];
}

} // namespace vyre::rt
