//===- Fields.cpp - Rows of numbers and labels ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/files/Fields.h"

#include "io/Numbers.h"
#include "io/Text.h"

#include <algorithm>
#include <array>

namespace vyre::rt::ifds::detail {
using namespace rt::detail;

/// More would mean that this is not such a file.
constexpr unsigned maxHeadings = 8;
constexpr size_t maxFields = 64;

void splitFields(std::string_view row, Fields &fields) {
  static constexpr auto separates = [] {
    std::array<bool, 256> table{};
    for (unsigned char c : std::string_view("\t ,;|\"'()[]"))
      table[c] = true;
    return table;
  }();
  auto isSeparator = [](unsigned char c) { return separates[c]; };
  fields.clear();
  const char *end = row.data() + row.size();
  for (const char *last = row.data(); fields.size() < maxFields;) {
    const char *first = std::find_if_not(last, end, isSeparator);
    if (first == end || (*first == '#' && isComment({first, end})))
      return;
    last = std::find_if(first, end, isSeparator);
    if (std::string_view field = trim({first, last}); !field.empty())
      fields.push_back(field);
  }
}

Result<RowReader> RowReader::open(const std::filesystem::path &path,
                                  const ReadOptions &options) {
  // The names beside a node's numbers may hold any character.
  VYRE_LET(lines, LineReader::open(path, options.progress,
                                   LineReader::TextCheck::FirstLineOnly));
  return RowReader(std::move(lines), options);
}

/// A title, a header, a row of units, or one of those that a joined file
/// repeats. A row of numbers with a slip in it is none of these.
bool RowReader::isHeading() {
  if (isDigit(fields[0][0]))
    return false;
  if (hasData)
    return std::ranges::any_of(headings, [&](const Heading &heading) {
      return std::ranges::equal(fields, heading.words, {}, lowerCase);
    });
  size_t numbers = std::ranges::count_if(fields, isNumber);
  if (isNumber(fields[0]) || numbers * 3 > fields.size() ||
      headings.size() == maxHeadings)
    return false;
  Heading heading{std::string(line), lines.lineNumber()};
  for (std::string_view field : fields)
    heading.words.push_back(lowerCase(field));
  if (options.warn && !heading.names("proc") && !heading.names("node"))
    options.warn(
        lines.error("skipped the heading ", quote(line)).value().message);
  headings.push_back(std::move(heading));
  return true;
}

tl::unexpected<Error> RowReader::refuse(const Heading &heading,
                                        std::string_view expected) const {
  return lines.errorAt(heading.number, "expected ", expected, ", found ",
                       quote(heading.line),
                       "; if this is a heading, start it with #");
}

bool RowReader::next() {
  while (lines.next(line)) {
    splitFields(line, fields);
    if (fields.empty() || (!isDigit(line[0]) && holdsNoData(line)) ||
        isHeading()) {
      lines.skip(line);
      continue;
    }
    hasData = true;
    return true;
  }
  return false;
}

} // namespace vyre::rt::ifds::detail
