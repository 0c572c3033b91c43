//===- Rules.cpp - Parses terms and rewrite rules -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Rules.h"

#include "Vyre/Runtime/Support.h"
#include "io/LineReader.h"
#include "io/Text.h"

namespace vyre::rt {
using namespace detail;
using namespace egraph;

/// Parses one line of rules, or a term of any number of lines.
class detail::RuleParser {
public:
  RuleParser(std::string_view text, std::string_view source, uint64_t line)
      : text(text), source(source), firstLine(line) {}

  Result<Term> parseTerm() {
    VYRE_LET(side, parseSide(SIZE_MAX));
    if (!atEnd())
      return expected("the end of the term");
    for (size_t i = 0; i < side.places.size(); ++i)
      if (side.term.all[i].isVariable())
        return errorAt(side.places[i], "a term cannot have the variable ",
                       quote(side.term.all[i].name),
                       "; write it in double quotes if it is an op");
    return std::move(side.term);
  }

  /// Adds none for a line that is blank or a comment.
  Status parseRule(std::vector<Rule> &rules) {
    if (atEnd())
      return {};
    isRule = true;
    std::string name = takeName();
    VYRE_LET(left, parseSide(maxPatternSize));
    bool isBothWays = take("<=>");
    if (!isBothWays && !take("=>"))
      return expected("'=>' or '<=>'");
    VYRE_LET(right, parseSide(maxPatternSize));
    if (!atEnd())
      return expected("the end of the rule");
    VYRE_TRY(add(rules, name, left, right, ""));
    return isBothWays ? add(rules, name + "-rev", right, left,
                            ", as '<=>' also reads it from right to left")
                      : Status();
  }

private:
  struct Side {
    Term term;
    /// Where each node starts.
    std::vector<size_t> places;
  };

  template <typename... Parts>
  tl::unexpected<Error> errorAt(size_t place, const Parts &...parts) const {
    std::string_view before = text.substr(0, place);
    std::string_view line = before.substr(before.rfind('\n') + 1);
    auto startsCharacter = [](char c) { return (c & 0xC0) != 0x80; };
    return fail(ErrorKind::BadInput, source, ':',
                firstLine + std::ranges::count(before, '\n'), ':',
                std::ranges::count_if(line, startsCharacter) + 1, ": ",
                parts...);
  }
  tl::unexpected<Error> expected(std::string_view wanted) {
    if (atEnd())
      return errorAt(at, "expected ", wanted, ", found the end of the ",
                     isRule ? "line" : "text");
    size_t size = std::max<size_t>(wordAt(at, false).size(), 1);
    return errorAt(at, "expected ", wanted, ", found ",
                   quote(text.substr(at, size)));
  }

  /// How many bytes of white space start at `place`.
  size_t spaceAt(size_t place) const {
    for (std::string_view wide : {noBreakSpace, byteOrderMark})
      if (text.substr(place).starts_with(wide))
        return wide.size();
    return text[place] == ' ' || (text[place] >= '\t' && text[place] <= '\r');
  }
  /// Passes white space and comments.
  bool atEnd() {
    while (at < text.size()) {
      if (text[at] == ';' || text[at] == '#')
        at = std::min(text.find('\n', at), text.size());
      else if (size_t size = spaceAt(at))
        at += size;
      else
        return false;
    }
    return true;
  }
  bool take(std::string_view token) {
    if (atEnd() || !text.substr(at).starts_with(token))
      return false;
    at += token.size();
    return true;
  }
  /// Inside brackets, an arrow is an op like any other.
  std::string_view wordAt(size_t first, bool endsAtArrow) const {
    size_t end = first;
    for (; end < text.size() && !spaceAt(end); ++end) {
      std::string_view rest = text.substr(end);
      if (std::string_view("()\";").find(rest[0]) != std::string_view::npos ||
          isBinary(rest[0]) ||
          (endsAtArrow && (rest.starts_with("=>") || rest.starts_with("<=>"))))
        break;
    }
    return text.substr(first, end - first);
  }

  /// The words up to one that ends in a colon, if the rule starts so.
  std::string takeName() {
    size_t start = at;
    while (!atEnd() && !wordAt(at, true).empty()) {
      at += wordAt(at, true).size();
      if (text[at - 1] == ':')
        return std::string(trim(text.substr(start, at - 1 - start)));
    }
    at = start;
    return "line " + std::to_string(firstLine);
  }

  Result<std::string> parseQuoted() {
    size_t start = at - 1;
    std::string name;
    for (; at < text.size() && text[at] != '"'; ++at) {
      bool isEscape = text[at] == '\\' && at + 1 < text.size() &&
                      std::string_view("\"\\n").find(text[at + 1]) !=
                          std::string_view::npos;
      at += isEscape;
      name += isEscape && text[at] == 'n' ? '\n' : text[at];
    }
    if (at++ == text.size())
      return errorAt(start, "this quote is never closed");
    return name;
  }

  /// A variable gets the number 0 for now.
  Result<Term::Node> parseAtom(bool isInside, std::string_view wanted) {
    if (take("\""))
      return parseQuoted().map(
          [](std::string name) { return Term::Node{std::move(name)}; });
    std::string_view word = wordAt(at, isRule && !isInside);
    if (word.empty())
      return expected(wanted);
    if (word == "?")
      return errorAt(at, "expected a variable's name after '?'");
    at += word.size();
    return Term::Node{std::string(word), word[0] == '?' ? 0 : noId};
  }

  Result<Side> parseSide(size_t maxSize) {
    Side side{Term()};
    std::vector<std::pair<Term::Node, size_t>> open;
    auto finish = [&](Term::Node node, size_t place) {
      if (!open.empty())
        open.back().first.children.push_back(side.places.size());
      side.term.all.push_back(std::move(node));
      side.places.push_back(place);
    };
    do {
      if (atEnd() && !open.empty())
        return errorAt(open.back().second, "this '(' is never closed",
                       isRule ? "; a rule must stand on one line" : "");
      size_t place = at;
      if (!open.empty() && take(")")) {
        auto [node, start] = std::move(open.back());
        open.pop_back();
        finish(std::move(node), start);
        continue;
      }
      if (side.places.size() + open.size() == maxSize)
        return errorAt(place, "a side of a rule may have at most ", maxSize,
                       " ops and variables");
      bool opens = take("(");
      if (opens && open.size() == maxNesting)
        return errorAt(place, "brackets nest deeper than the limit of ",
                       maxNesting);
      VYRE_LET(node,
               parseAtom(opens || !open.empty(), opens ? "an op" : "a term"));
      if (opens && node.isVariable())
        return errorAt(at - node.name.size(),
                       "expected an op, found the "
                       "variable ",
                       quote(node.name));
      if (opens)
        open.emplace_back(std::move(node), place);
      else
        finish(std::move(node), place);
    } while (!open.empty());
    // Source code quotes its patterns, and such an op would never match.
    if (size_t place = side.places.back();
        text.substr(place).starts_with("\"("))
      return errorAt(place, "quotes make this one op, not a term; remove them, "
                            "or put brackets around it if it is an op");
    return side;
  }

  Status add(std::vector<Rule> &rules, std::string name, Side left, Side right,
             std::string_view reason) {
    if (left.term.all.back().isVariable())
      return errorAt(left.places.back(), "the bare variable ",
                     quote(left.term.all.back().name), " cannot be a left side",
                     reason);
    std::unordered_map<std::string_view, uint32_t> numbers;
    for (Term::Node &node : left.term.all)
      if (node.isVariable())
        node.variable =
            numbers.emplace(node.name, numbers.size()).first->second;
    for (size_t i = 0; i < right.places.size(); ++i) {
      Term::Node &node = right.term.all[i];
      if (!node.isVariable())
        continue;
      auto found = numbers.find(node.name);
      if (found == numbers.end())
        return errorAt(right.places[i], "the variable ", quote(node.name),
                       " is not bound by the left side", reason);
      node.variable = found->second;
    }
    rules.push_back(Rule(std::move(name), std::move(left.term),
                         std::move(right.term), numbers.size()));
    return {};
  }

  std::string_view text, source;
  uint64_t firstLine;
  size_t at = 0;
  bool isRule = false;
};

Result<Term> egraph::parseTerm(std::string_view text, std::string_view source) {
  return catchOutOfMemory(
      [&] { return RuleParser(text, source, 1).parseTerm(); });
}

Result<std::vector<Rule>> egraph::parseRules(std::string_view text,
                                             std::string_view source) {
  return catchOutOfMemory([&]() -> Result<std::vector<Rule>> {
    std::vector<Rule> rules;
    for (uint64_t line = 1; !text.empty(); ++line)
      VYRE_TRY(RuleParser(takeLine(text), source, line).parseRule(rules));
    return rules;
  });
}

Result<std::vector<Rule>>
egraph::readRules(const std::filesystem::path &path) try {
  constexpr size_t maxBytes = size_t{16} << 20;
  VYRE_LET(lines, LineReader::open(path));
  std::string text;
  for (std::string_view line; lines.next(line);) {
    if (text.size() + line.size() > maxBytes)
      return lines.error("the rules are longer than the limit of ",
                         maxBytes >> 20, " MiB");
    text.append(line) += '\n';
  }
  VYRE_TRY(lines.status());
  return parseRules(text, path == "-" ? "<stdin>" : printable(path.native()));
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

std::string_view egraph::nameOf(StopReason reason) {
  constexpr std::string_view names[] = {"saturated", "iteration_limit",
                                        "node_limit", "time_limit"};
  return names[size_t(reason)];
}

} // namespace vyre::rt
