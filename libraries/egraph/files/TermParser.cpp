//===- TermParser.cpp - Reads s-expressions -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/files/TermParser.h"

#include "Vyre/Runtime/Support.h"
#include "io/LineReader.h"
#include "io/Text.h"

namespace vyre::rt {
using namespace detail;
using namespace egraph;

std::string TermParser::describe(size_t place) const {
  std::string_view before = text.substr(0, place);
  std::string_view line = before.substr(before.rfind('\n') + 1);
  auto startsCharacter = [](char c) { return (c & 0xC0) != 0x80; };
  return std::string(source) + ':' +
         std::to_string(1 + std::ranges::count(before, '\n')) + ':' +
         std::to_string(std::ranges::count_if(line, startsCharacter) + 1) +
         ": ";
}

tl::unexpected<Error> TermParser::expected(std::string_view wanted) {
  if (atEnd())
    return errorAt(at, "expected ", wanted, ", found the end of the ",
                   content == Content::OneTerm ? "text" : "line");
  size_t size = std::max<size_t>(wordAt(at, false).size(), 1);
  return errorAt(at, "expected ", wanted, ", found ",
                 quote(text.substr(at, size)));
}

/// How many bytes of white space start at `place`.
size_t TermParser::spaceAt(size_t place) const {
  if (text[place] & 0x80)
    for (std::string_view wide : {noBreakSpace, byteOrderMark})
      if (text.substr(place).starts_with(wide))
        return wide.size();
  return text[place] == ' ' || (text[place] >= '\t' && text[place] <= '\r');
}

/// Gives whether something follows.
bool TermParser::passSpace(bool passesLines) {
  while (at < text.size() && (passesLines || text[at] != '\n')) {
    if (text[at] == ';' || text[at] == '#')
      at = std::min(text.find('\n', at), text.size());
    else if (size_t size = spaceAt(at))
      at += size;
    else
      return true;
  }
  return false;
}

bool TermParser::nextItem() { return passSpace(/*passesLines=*/true); }

bool TermParser::atEnd() {
  return !passSpace(isInBrackets || content == Content::OneTerm);
}

bool TermParser::take(std::string_view token) {
  if (atEnd() || !text.substr(at).starts_with(token))
    return false;
  at += token.size();
  return true;
}

std::string_view TermParser::wordAt(size_t first, bool isOutside) const {
  auto isPunctuation = [&](size_t place) {
    std::string_view rest = text.substr(place);
    for (std::string_view arrow : {"=>", "==>", "<=>", "<==>"})
      if (rest.starts_with(arrow))
        return true;
    if (rest[0] == '=')
      return text[first] == '?';
    return rest[0] == ',' && place != first &&
           (rest.size() == 1 || spaceAt(place + 1) || rest[1] == '?' ||
            rest[1] == '(');
  };
  size_t end = first;
  for (; end < text.size() && !spaceAt(end); ++end)
    if (char c = text[end]; c == '(' || c == ')' || c == '"' || c == ';' ||
                            isBinary(c) || (isOutside && isPunctuation(end)))
      break;
  return text.substr(first, end - first);
}

Result<std::string> TermParser::parseQuoted() {
  size_t start = at - 1;
  size_t end = content == Content::OneTerm ? text.npos : text.find('\n', at);
  end = std::min(end, text.size());
  std::string name;
  for (; at < end && text[at] != '"'; ++at) {
    bool isEscape =
        text[at] == '\\' && at + 1 < end &&
        std::string_view("\"\\n").find(text[at + 1]) != std::string_view::npos;
    at += isEscape;
    name += isEscape && text[at] == 'n' ? '\n' : text[at];
  }
  if (at++ == end)
    return errorAt(start, "this quote is never closed");
  return name;
}

Result<Term::Node> TermParser::parseAtom(bool isInside,
                                         std::string_view wanted) {
  if (take("\""))
    return parseQuoted().map(
        [](std::string name) { return Term::Node{std::move(name)}; });
  std::string_view word = wordAt(at, content == Content::Rules && !isInside);
  if (word.empty())
    return expected(wanted);
  if (word == "?")
    return errorAt(at, "expected a variable's name after '?'");
  at += word.size();
  return Term::Node{std::string(word), word[0] == '?' ? 0 : noId};
}

Result<ParsedTerm> TermParser::parse(size_t maxSize) {
  ParsedTerm term;
  std::vector<std::pair<Term::Node, size_t>> open;
  auto finish = [&](Term::Node node, size_t place) {
    if (!open.empty())
      open.back().first.children.push_back(term.places.size());
    term.nodes.push_back(std::move(node));
    term.places.push_back(place);
  };
  do {
    if (atEnd() && !open.empty())
      return errorAt(open.back().second, "this '(' is never closed");
    size_t place = at;
    if (!open.empty() && take(")")) {
      auto [node, start] = std::move(open.back());
      open.pop_back();
      isInBrackets = !open.empty();
      finish(std::move(node), start);
      continue;
    }
    if (term.places.size() + open.size() >= maxSize)
      return errorAt(open.empty() ? place : open.front().second,
                     "a side of a rule may have at most 4096 ops and "
                     "variables; is this '(' closed?");
    bool opens = take("(");
    isInBrackets |= opens;
    if (opens && open.size() == maxNesting)
      return errorAt(place, "brackets nest deeper than the limit of ",
                     maxNesting);
    VYRE_LET(node, parseAtom(isInBrackets, opens ? "an op" : "a term"));
    if (opens && node.isVariable())
      return errorAt(at - node.name.size(),
                     "expected an op, found the variable ", quote(node.name));
    if (opens)
      open.emplace_back(std::move(node), place);
    else
      finish(std::move(node), place);
  } while (!open.empty());
  // Source code quotes its patterns, and such an op would never match.
  if (size_t place = term.places.back(); text.substr(place).starts_with("\"("))
    return errorAt(place, "quotes make this one op, not a term; remove them, "
                          "or put brackets around it if it is an op");
  return term;
}

Result<Term> TermParser::parseGround() {
  VYRE_LET(term, parse(SIZE_MAX));
  if (!atEnd())
    return expected("the end of the term");
  for (size_t i = 0; i < term.places.size(); ++i)
    if (term.nodes[i].isVariable())
      return errorAt(term.places[i], "a term cannot have the variable ",
                     quote(term.nodes[i].name),
                     "; write it in double quotes if it is an op");
  return Term(std::move(term.nodes));
}

Result<std::string> detail::readLines(const std::filesystem::path &path,
                                      size_t maxMebibytes) {
  VYRE_LET(lines, LineReader::open(path));
  std::string text;
  for (std::string_view line; lines.next(line);) {
    if (text.size() + line.size() > maxMebibytes << 20)
      return lines.error("the file is longer than the limit of ", maxMebibytes,
                         " MiB");
    text.append(line) += '\n';
  }
  VYRE_TRY(lines.status());
  return text;
}

Result<Term> egraph::parseTerm(std::string_view text, std::string_view source) {
  return catchOutOfMemory([&] {
    return TermParser(text, source, TermParser::Content::OneTerm).parseGround();
  });
}

Result<std::vector<Term>>
egraph::readTerms(const std::filesystem::path &path) try {
  VYRE_LET(text, readLines(path, 256));
  std::string source = displayName(path);
  TermParser parser(text, source, TermParser::Content::Lines);
  std::vector<Term> terms;
  while (parser.nextItem()) {
    VYRE_LET(term, parser.parseGround());
    terms.push_back(std::move(term));
  }
  return terms;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
