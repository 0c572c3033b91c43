//===- TableHeading.cpp - A table's separator and header ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Numbers.h"
#include "io/Table.h"
#include "io/Text.h"

#include <algorithm>
#include <set>

namespace vyre::rt::detail {

static constexpr size_t sampleBytes = size_t{256} << 10;
static constexpr size_t sampleRows = 200;
/// How far down the data may start.
static constexpr size_t maxHeadingRows = 17;
static constexpr std::string_view fillers = "node vertex name id";

//===----------------------------------------------------------------------===//
// Columns by name
//===----------------------------------------------------------------------===//

static std::string stemOf(std::string_view heading) {
  std::string stem = lowerCase(heading.substr(0, 64)), filler;
  std::erase_if(stem, [](char c) {
    return std::string_view(" _-.:").find(c) != std::string_view::npos;
  });
  for (std::string_view word : splitWords(fillers))
    if (size_t at = stem.find(word); at != std::string::npos) {
      stem.erase(at, word.size());
      filler = filler.empty() ? word : filler;
    }
  return !filler.empty() && (stem.empty() || stem == "s") ? filler : stem;
}

bool hasStem(std::string_view heading, std::string_view stems) {
  // "node1" has the stem "1", but the number 1 is no heading.
  return std::ranges::any_of(heading.substr(0, 64), isLetter) &&
         std::ranges::count(splitWords(stems), stemOf(heading));
}

/// The place of each column, if `row` names all that are required.
std::optional<std::vector<size_t>> Table::findColumns(const Row &row,
                                                      bool isHeader) const {
  constexpr size_t none = SIZE_MAX;
  std::vector<size_t> found(shape.columns.size(), none);
  auto isFree = [&](size_t place) { return !std::ranges::count(found, place); };
  size_t lists =
      isHeader ? std::ranges::max(shape.columns, {}, std::ranges::size).size()
               : 1;
  for (size_t list = 0; list < lists; ++list)
    for (size_t column = 0; column < found.size(); ++column) {
      if (found[column] != none || list >= shape.columns[column].size())
        continue;
      for (size_t place = 0; place < row.cells.size(); ++place) {
        if (!isFree(place) || !hasStem(row[place], shape.columns[column][list]))
          continue;
        if (found[column] == none)
          found[column] = place;
        else if (found.size() == 1)
          return std::nullopt; // "source,node" leaves a lone column open.
      }
    }
  if (std::ranges::count(std::span(found).first(required), none))
    return std::nullopt;
  for (size_t column = required; column < found.size(); ++column)
    if (found[column] == none)
      found[column] = isFree(column) ? column : maxColumns;
  return found;
}

/// Without any `found`, the columns are the leftmost.
void Table::setPlaces(std::vector<size_t> found, size_t headerCells) {
  places = std::move(found);
  while (places.size() < shape.columns.size())
    places.push_back(places.size());
  minWidth = std::ranges::max(requiredPlaces()) + 1;
  extent = std::ranges::max(places) + 1;
  maxWidth = takesAnything || headerCells > extent ? SIZE_MAX : extent;
}

/// Looks for a row of `top` that names the columns, above any that is data.
void Table::findHeader() {
  header = nullptr;
  setPlaces({}, 0);
  size_t width = shape.columns.size();
  for (size_t at = 0; at < std::min(top.size(), maxHeadingRows); ++at) {
    Row &row = top[at];
    if (Row copy = row;
        takesAnything ? header || flags.hasHeader == false : split(copy))
      return;
    auto found = findColumns(row, !takesAnything);
    // Blanks also split "from node" and sentences, which outgrow the data.
    if (found && separator == ' ' && at + 1 < top.size() &&
        std::ranges::max(std::span(*found).first(required)) >= required) {
      for (const Row &below : Rows(top).subspan(at + 1))
        if (below.text != row.text)
          width = std::max(width, below.cells.size());
      if (row.cells.size() > width)
        std::erase_if(row.cells,
                      [](Cell cell) { return hasStem(cell.text, fillers); });
      if (row.cells.size() > width)
        row.cells = {Cell{row.text}};
      found = findColumns(row, !takesAnything);
    }
    if (found) {
      header = &row;
      setPlaces(std::move(*found), row.cells.size());
    }
  }
}

/// A header may stand behind a comment's mark, or call its first column "#".
void Table::findHeaderInComment() {
  Row row = lastComment;
  row.text.remove_prefix(
      std::min(row.text.find_first_not_of("#% "), row.text.size()));
  for (char mark : {separator, ' '}) {
    splitCells(row.text, mark, maxColumns, row.cells);
    auto found = findColumns(row, !takesAnything);
    if (!found || (row.cells.size() != top[0].cells.size() &&
                   (mark == ' ' || !lineUp(row, top[0]))))
      continue;
    columnNames = row;
    if (found != places) {
      setPlaces(std::move(*found), row.cells.size());
      header = &*top.insert(top.begin(), row);
      return;
    }
  }
}

//===----------------------------------------------------------------------===//
// The separator
//===----------------------------------------------------------------------===//

/// Makes `top` of the `text` that follows `line`.
void Table::splitTop(std::string_view text, uint64_t line, char mark) {
  separator = mark;
  top.clear();
  while (!text.empty() && top.size() < sampleRows) {
    Row row{++line, takeLine(text), {}};
    if (top.empty() && isComment(row.text))
      lastComment = row;
    if (holdsNoData(row.text))
      continue;
    bool open = CellScanner::endsInQuotes(row.text, mark);
    for (; open && !text.empty(); ++line) {
      std::string_view more = takeLine(text);
      open = CellScanner::endsInQuotes(more, mark, true);
      row.text = {row.text.begin(), more.end()};
    }
    splitCells(row.text, mark, maxColumns, row.cells);
    top.push_back(std::move(row));
  }
  findHeader();
}

/// How well `separator` splits `top`; higher is better.
double Table::score() {
  double total = 0;
  for (const Row &row : top) {
    auto isCut = [&](size_t place) { return isUnbalanced(row[place]); };
    if (&row == header)
      total += 3;
    else if (!isComplete(row))
      total += row.cells.size() > 1 ? 0.5 : 0;
    // Runs of blanks would hide an empty cell between tabs.
    else if (separator == ' ' && trim(row.text).find(' ') == row.text.npos)
      total += 1;
    else
      total += holdsValues(row)                               ? 3
               : std::ranges::any_of(requiredPlaces(), isCut) ? 1
                                                              : 2;
  }
  // A header outweighs the rows, unless it may be a sentence.
  bool isSure = header && (separator != ' ' ||
                           header->text.find("\t\t") != std::string_view::npos);
  return total / std::max<size_t>(top.size(), 1) + (isSure ? 4 : 0);
}

Status Table::chooseSeparator(std::string_view text, uint64_t line) {
  char best = ' ', rival = 0;
  double bestScore = 0;
  for (char mark : allSeparators) {
    splitTop(text, line, mark);
    auto differs = [&](const Row &row) {
      return row.cells.size() != top[0].cells.size();
    };
    if (double points = score(); points > bestScore) {
      best = mark;
      bestScore = points;
      rival = 0;
    } else if (takesAnything && points == bestScore && points >= 1 &&
               best != '\t' && mark != ' ' &&
               std::ranges::none_of(top, differs)) {
      rival = mark;
    }
  }
  splitTop(text, line, best);
  // The rival may be a decimal mark, as in "a;b;0,5".
  for (const Row &row : top)
    for (const Cell &cell : row.cells)
      if (rival && cell.text.find(rival) != text.npos && !isNumber(cell.text))
        return lines.errorAt(top[0].line, "both a ", separatorName(best),
                             " and a ", separatorName(rival),
                             " may part the columns of ", quote(top[0].text),
                             "; pass --separator ", separatorName(best),
                             " or --separator ", separatorName(rival));
  return {};
}

/// The first lines, as many as hold a sample of rows below the comments.
static std::string_view peekRows(LineReader &lines) {
  for (size_t size = sampleBytes;; size *= 4) {
    std::string_view text = lines.peek(size), rest = text;
    while (!rest.empty() && holdsNoData(takeLine(rest))) {
    }
    if (text.size() < size || size >= LineReader::maxLineBytes ||
        rest.size() >= sampleBytes / 2)
      return text;
  }
}

//===----------------------------------------------------------------------===//
// Where the data starts
//===----------------------------------------------------------------------===//

/// How many of the first rows are words above numbers, or titles above names.
size_t Table::countWordRows() const {
  auto hasNumber = [&](const Row &row) {
    if (takesAnything)
      return std::ranges::any_of(
          requiredPlaces(), [&](size_t place) { return isNumber(row[place]); });
    std::vector<std::string_view> words = splitWords(row.text);
    size_t numbers = std::ranges::count_if(words, isNumber);
    return !words.empty() &&
           (isDigit(words[0][0]) || numbers * 3 >= words.size());
  };
  auto countNumbers = [&](size_t first, size_t place) -> size_t {
    return std::ranges::count_if(Rows(top).subspan(first), [&](const Row &row) {
      return isNumber(row[place]);
    });
  };
  size_t limit = std::min(top.size(), maxHeadingRows), words = 0, titles = 0;
  while (words < limit && !hasNumber(top[words]))
    ++words;
  if (!takesAnything)
    return shape.values == TableShape::Values::Numbers && words < limit ? words
                                                                        : 0;
  if (!flags.hasNames && words < limit &&
      std::ranges::all_of(
          requiredPlaces(),
          [&](size_t place) {
            return countNumbers(words, place) * 2 > top.size() - words;
          }))
    return words;

  while (titles < words && top[titles].cells.size() == 1)
    ++titles;
  if (titles == limit)
    return 0;
  // A header shows by a word above any column of numbers, such as weights.
  size_t below = top.size() - titles - 1;
  const Row &next = top[titles];
  for (size_t place = 0; place < next.cells.size(); ++place)
    if (below && titles < words && countNumbers(titles + 1, place) == below &&
        !next[place].empty() && !isNumber(next[place]) &&
        !isMissingValue(next[place]))
      return titles + 1;
  return titles;
}

/// Whether `row` is like "int,int" or "(from),(to)".
bool Table::holdsUnits(const Row &row) const {
  return (required > 1 && row[places[0]] == row[places[1]]) ||
         std::ranges::all_of(requiredPlaces(), [&](size_t place) {
           return row[place].empty() || row[place].starts_with('(') ||
                  row[place].starts_with('[') || hasStem(row[place], fillers);
         });
}

Status Table::survey() {
  uint64_t line = lines.lineNumber();
  std::string_view text = peekRows(lines), rest = text;
  lastComment = {line, lines.lastComment, {}};
  std::optional<char> given = flags.separator;
  for (uint64_t at = line + 1; !rest.empty(); ++at) {
    std::string_view next = takeLine(rest);
    if (isSeparatorLine(next)) {
      given = given.value_or(next.back());
      text = rest;
      headingEnd = line = at;
    }
    if (!holdsNoData(next))
      break;
  }
  if (given)
    splitTop(text, line, *given);
  else
    VYRE_TRY(chooseSeparator(text, line));
  for (Row &row : top)
    if (takesAnything && row.cells.size() == 1 && &row != header &&
        row.text.find(separator) == text.npos)
      split(row);

  if (!header && !top.empty() && flags.hasHeader != false)
    findHeaderInComment();
  isNamed = header;
  size_t words = flags.hasHeader == false ? 0 : countWordRows(), start = 0;
  auto isData = [&](const Row &row) { return isComplete(row); };
  if (header) {
    start = header - top.data();
    if (takesAnything && start >= words && !flags.hasHeader &&
        std::ranges::any_of(Rows(top).first(start), isData))
      return lines.errorAt(header->line, quote(header->text),
                           " looks like a header, but the rows above it look "
                           "like data; pass --header to skip them and it, or "
                           "--no-header to read them all");
    for (++start; start < words && holdsUnits(top[start]);)
      ++start;
  } else if (takesAnything) {
    for (; start < words; ++start)
      if (top[start].cells.size() > 1 && !(header && holdsUnits(top[start])))
        header = &top[start];
    if (!header && flags.hasHeader == true && start < top.size() &&
        (start == 0 || !holdsValues(top[start])))
      header = &top[start++];
  } else {
    while (start < words &&
           !(isComplete(top[start]) && splitWords(top[start][0]).size() == 1 &&
             shape.mayBeData({top[start], places})))
      ++start;
  }
  sample = Rows(top).subspan(start);
  if (start > 0)
    headingEnd =
        top[start - 1].line + std::ranges::count(top[start - 1].text, '\n');
  if (!header && !sample.empty())
    possibleHeader = sample[0].line;
  // What only --header skips would be data if it came again.
  for (const Row &row :
       Rows(top).first(isNamed ? start : std::min(start, words)))
    headings.push_back(lowerCase(trim(row.text)));
  return {};
}

bool Table::isNameElsewhere(std::string_view name, const Row &row) const {
  auto hasName = [&](const Row &other) {
    return trim(other.text) != trim(row.text) &&
           std::ranges::any_of(requiredPlaces(), [&](size_t place) {
             return other[place] == name;
           });
  };
  return !name.empty() && !isNumber(name) &&
         std::ranges::any_of(sample, hasName);
}

/// Refuses a `row` of a heading without known words, if it may be data.
Status Table::checkSkipped(const Row &row) const {
  // A row that was added by hand may have another separator.
  Row parts = row;
  for (char mark : allSeparators)
    if (row.cells.size() == 1 && parts.cells.size() != required)
      splitCells(row.text, mark, maxColumns, parts.cells);
  bool sharesName = parts.cells.size() > 1 &&
                    std::ranges::any_of(requiredPlaces(), [&](size_t place) {
                      return isNameElsewhere(parts[place], row);
                    });
  if (&row == header && sharesName && !flags.hasHeader)
    return lines.errorAt(row.line, quote(row.text),
                         " may be a heading or data; pass --header to skip it, "
                         "or --no-header to read it");
  if (&row != header &&
      (sharesName || (header && &row < header && isComplete(row) &&
                      row.cells.size() == header->cells.size())))
    return lines.errorAt(row.line, quote(row.text),
                         " may be part of the heading or data; start it with "
                         "'# ' to skip it, or pass --no-header to read it");
  return {};
}

/// Moves `places` past a column of row numbers, which data frames write under
/// an empty heading or under none, and checks them against the header.
Status Table::placeUnnamedColumns() {
  const Row &names = *header;
  bool underEmpty =
      !isNamed && names[0].empty() && names.cells.size() > required;
  bool underNone = !sample.empty() && sample[0].text.starts_with("\"1\"") &&
                   sample[0].cells.size() == names.cells.size() + 1 &&
                   !names[0].empty();
  bool isDenied = false;
  for (size_t column = 0; column < required && !isNamed; ++column) {
    std::string_view name = names[column + underEmpty];
    isDenied |= hasStem(name, shape.otherHeadings) && !underEmpty;
    for (size_t other = 0; other < required; ++other)
      isDenied |= other != column && hasStem(name, shape.columns[other][0]);
  }
  std::set<std::string_view> seen;
  auto isNumbered = [&](const Row &row) {
    return parsePlainInteger(row[0]) && seen.insert(row[0]).second;
  };
  if (isDenied || (underEmpty && !std::ranges::all_of(sample, isNumbered))) {
    std::string advice;
    for (const TableShape::Column &column :
         std::span(shape.columns).first(required))
      advice +=
          (advice.empty() ? "" : " and ") + quote(splitWords(column[0])[0]);
    return lines.errorAt(
        names.line, underEmpty ? "the first column has no name, so " : "",
        "the header ", quote(names.text), " does not say which columns hold ",
        shape.content, "; name them ", advice);
  }
  columnNames = names;
  columnNames.cells.insert(columnNames.cells.begin(), underNone, Cell{});
  if (!underEmpty && !underNone)
    return {};
  lines.warnAt(names.line,
               "the first column has no name, and is skipped as row numbers");
  for (size_t &place : places)
    ++place;
  setPlaces(places, columnNames.cells.size());
  return {};
}

Status Table::skipHeading() {
  bool isSure = isNamed;
  if (header && !isNamed)
    if (auto found = findColumns(*header, true)) {
      isNamed = true;
      setPlaces(std::move(*found), header->cells.size());
    }
  for (const Row &row : Rows(top).first(top.size() - sample.size())) {
    if (takesAnything && !(&row == header ? isSure : isNamed))
      VYRE_TRY(checkSkipped(row));
    if (&row != header)
      lines.warnAt(row.line, "skipped ", quote(row.text),
                   " as part of the heading");
  }
  if (header)
    VYRE_TRY(placeUnnamedColumns());
  for (std::string_view line;
       lines.lineNumber() < headingEnd && lines.next(line);) {
  }
  return {};
}

} // namespace vyre::rt::detail
