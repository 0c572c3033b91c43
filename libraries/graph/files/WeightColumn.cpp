//===- WeightColumn.cpp - Where an edge list has its weights --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/WeightColumn.h"
#include "io/Text.h"

namespace vyre::rt::detail {

Result<WeightColumn> findWeightColumn(LineReader &lines, const Table &table,
                                      std::vector<size_t> taken,
                                      std::optional<unsigned> given) {
  auto isTaken = [&](size_t place) { return std::ranges::count(taken, place); };
  if (given && isTaken(*given - 1))
    return lines.errorAt(0, "--weight-column ", *given,
                         " names a column of ids, kinds or directions");
  if (given)
    return WeightColumn{*given, true};

  const Row &titles = table.columnNames;
  unsigned named = 0;
  for (unsigned place = 0; place < titles.cells.size(); ++place) {
    // A unit may follow, as in "Weight (km)".
    std::string_view title = titles[place];
    if (isTaken(place) || !hasStem(title.substr(0, title.find_first_of("([")),
                                   "weight weights edgeweight"))
      continue;
    if (named)
      return lines.errorAt(titles.line, "columns ", named, " and ", place + 1,
                           " may both hold the weights; pass --weight-column");
    named = place + 1;
  }
  if (named)
    return WeightColumn{named, true};

  // A data frame's row numbers do not count.
  bool hasRowNumbers =
      !titles.cells.empty() && titles[0].empty() && !isTaken(0);
  if (hasRowNumbers)
    taken.push_back(0);
  unsigned third = 2 + hasRowNumbers;
  auto lacksThird = [&](const Row &row) { return row[third].empty(); };
  if (isTaken(third) || std::ranges::all_of(table.sample, lacksThird))
    for (const Row &row : table.sample)
      for (size_t place = 0; place < valuesOf(row).size(); ++place)
        if (!isTaken(place) && !row[place].empty())
          return lines.errorAt(
              row.line, "no column is headed 'weight', and column ", third + 1,
              isTaken(third) ? " holds ids, kinds or directions" : " is empty",
              "; pass --weight-column ", place + 1,
              " if that has the weights, or --unweighted");
  if (isTaken(third))
    return WeightColumn{};
  auto soundsLikeWeight = [&](size_t place) {
    return hasStem(titles[place], "w cost distance length");
  };
  if (!titles[third].empty() && !soundsLikeWeight(third)) {
    for (size_t place = 0; place < titles.cells.size(); ++place)
      if (!isTaken(place) && soundsLikeWeight(place))
        return lines.errorAt(titles.line, "the weights may be in column ",
                             third + 1, ", ", quote(titles[third]),
                             ", or in column ", place + 1, ", ",
                             quote(titles[place]), "; pass --weight-column");
    lines.warnAt(titles.line, "the weights are taken from column ", third + 1,
                 ", ", quote(titles[third]),
                 "; see --weight-column and --unweighted");
  }
  return WeightColumn{third + 1, false,
                      !table.sample.empty() &&
                          table.sample[0][third].starts_with('{')};
}

std::string_view findWeightAttribute(std::string_view row) {
  for (std::string_view key : {"'weight':", "\"weight\":"})
    if (auto found = std::ranges::search(row, key, {}, lower)) {
      std::string_view rest(found.end(), row.end());
      return trim(rest.substr(0, rest.find_first_of(",}")));
    }
  return {};
}

} // namespace vyre::rt::detail
