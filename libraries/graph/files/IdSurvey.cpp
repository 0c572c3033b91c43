//===- IdSurvey.cpp - Whether ids are numbers, names or slips -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/IdSurvey.h"
#include "io/Numbers.h"
#include "io/Text.h"

namespace vyre::rt::detail {

void IdSurvey::classify(std::string_view id, Place first) {
  auto note = [&](size_t oddity, bool applies) {
    if (applies && isEarlier(oddity, first))
      firsts[oddity] = {first, quote(id)};
  };
  size_t end = first.position % 2;
  std::optional<Numeral> numeral = parseNumeral(id);
  ++count;
  ends[end].wordCount += !numeral;
  note(SourceWord + end, !numeral);
  note(Rounded, numeral && numeral->rounded);
  note(Grouped, numeral && numeral->grouped);
  anyWithoutPoint |= id.find('.') == std::string_view::npos;
  note(Arrow, id.size() <= 3 && isOneOf(id, {"->", "-->", "=>", "<-", "<->",
                                             "--", "-", ">", "\u2192"}));
  note(Binary, std::ranges::any_of(id, isBinary));
  note(Total, end == 0 &&
                  (equalsLower(id, "total") || equalsLower(id, "grand total")));
}

void IdSurvey::merge(const IdSurvey &other) {
  for (size_t end = 0; end < ends.size(); ++end) {
    ends[end].hasInteger |= other.ends[end].hasInteger;
    ends[end].wordCount += other.ends[end].wordCount;
  }
  count += other.count;
  anyWithoutPoint |= other.anyWithoutPoint;
  for (size_t oddity = 0; oddity < firsts.size(); ++oddity)
    if (other.firsts[oddity] && isEarlier(oddity, other.firsts[oddity]->place))
      firsts[oddity] = other.firsts[oddity];
}

Result<bool> IdSurvey::decide(
    bool hasNames, Place last,
    const std::function<const FileMessages &(Place)> &fileOf) const {
  auto refuse = [&](size_t oddity, const char *before, const char *after) {
    const auto &[place, id] = *firsts[oddity];
    return fileOf(place).errorAt(place.line, before, id, after);
  };
  if (firsts[Binary])
    return refuse(Binary, "the id ",
                  " holds a control character; the file must be text");
  if (hasNames)
    return true;
  if (firsts[Arrow])
    return refuse(Arrow, "",
                  " stands where an id should; write an edge as two ids with a "
                  "separator between them, or pass --names if it is a node");
  uint64_t words = ends[0].wordCount + ends[1].wordCount;
  for (size_t end = 0; end < ends.size(); ++end)
    if (ends[end].hasInteger && firsts[SourceWord + end] && words * 2 <= count)
      return refuse(SourceWord + end, "the id ",
                    " is no integer, unlike most; correct or remove the row, "
                    "or pass --names to read all ids as names");
  if (const auto &total = firsts[Total]; total &&
                                         total->place.line == last.line &&
                                         &fileOf(total->place) == &fileOf(last))
    return refuse(Total, "the last row may be an edge from ",
                  " or a sum; remove it, or pass --names to read it");
  if (words > 0)
    return true;
  if (firsts[Grouped] && anyWithoutPoint)
    return refuse(Grouped, "the point in the id ",
                  " may mark thousands; write plain digits, or pass --names to "
                  "read all ids as names");
  if (firsts[Rounded])
    return refuse(Rounded, "the id ",
                  " may have been rounded, which would merge nodes; save the "
                  "ids with all their digits");
  return false;
}

} // namespace vyre::rt::detail
