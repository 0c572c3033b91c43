//===- Pairs.cpp - Files with two cells in a line -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/files/Pairs.h"

#include "Vyre/Runtime/EGraph/EGraphFile.h"
#include "io/Cells.h"
#include "io/Text.h"
#include "libraries/egraph/host/ClassSet.h"

namespace vyre::rt {
using namespace detail;

static Status takeCells(const Cell &left, const Cell &right,
                        const PairTaker &take, Blanks blanks) {
  auto preferred = [&](const Cell &cell) {
    return blanks == Blanks::MayCount ? cell.verbatim() : cell;
  };
  Status status;
  std::string one, other;
  for (const Cell &first : {preferred(left), left})
    for (const Cell &second : {preferred(right), right}) {
      status = take(first.unescaped(one), second.unescaped(other));
      if (status)
        return status;
    }
  return status;
}

namespace {
/// Where a header has the two columns.
struct Columns {
  char separator = '\t';
  size_t first = 0, second = 1;
  /// There are further columns, so only a cell's place says what it is.
  bool isWide = false;
};
} // namespace

static std::optional<Columns> parseHeader(std::string_view line,
                                          const Headings &headings) {
  std::vector<Cell> cells;
  auto find = [&](std::span<const std::string_view> words, size_t taken) {
    for (std::string_view word : words)
      for (size_t column = 0; column < cells.size(); ++column) {
        std::string heading = lowerCase(cells[column].text);
        heading.erase(heading.find_last_not_of(" _12") + 1);
        if (column != taken && heading == word)
          return column;
      }
    return cells.size();
  };
  for (char separator : allSeparators) {
    splitCells(line, separator, maxColumns, cells);
    size_t first = find(headings.first, cells.size());
    size_t second = find(headings.second, first);
    auto isNamed = [](const Cell &cell) { return !cell.text.empty(); };
    if (std::max(first, second) < cells.size())
      return Columns{separator, first, second,
                     std::ranges::count_if(cells, isNamed) > 2};
  }
  return std::nullopt;
}

/// Gives nothing if no separator makes two cells of `line`, and otherwise the
/// first success or else the first failure.
static std::optional<Status> takeCells(std::string_view line,
                                       const std::optional<Columns> &header,
                                       const PairTaker &take, Blanks blanks) {
  std::optional<Status> first;
  std::vector<Cell> cells;
  auto isTaken = [&](size_t left, size_t right) {
    for (size_t column : {left, right})
      if (column >= cells.size() || cells[column].text.empty() ||
          cells[column].malformed)
        return false;
    Status status = takeCells(cells[left], cells[right], take, blanks);
    if (status || !first)
      first = status;
    return status.has_value();
  };
  if (header && std::max(header->first, header->second) + header->isWide > 1) {
    splitCells(line, header->separator, maxColumns, cells);
    if (isTaken(header->first, header->second) || header->isWide)
      return first;
  }
  bool isReversed = header && header->first > header->second;
  for (char separator : allSeparators) {
    splitCells(trim(line), separator, maxColumns, cells);
    std::erase_if(cells, [](const Cell &cell) { return cell.text.empty(); });
    if (cells.size() == 2 && isTaken(isReversed, !isReversed))
      break;
  }
  return first;
}

Status detail::readPairs(const std::filesystem::path &path,
                         std::string_view wanted, const Headings &headings,
                         const PairTaker &take, Blanks blanks) try {
  auto succeeded = [](const std::optional<Status> &s) { return s && *s; };

  VYRE_LET(lines, LineReader::open(path));
  // Lines that cannot be read are titles if a header follows them. Until
  // then, the first of them is the outcome.
  unsigned titlesLeft = 8;
  Status outcome;
  std::optional<Columns> header;
  for (std::string_view line; lines.next(line);) {
    if (header && header->isWide && !isComment(line) &&
        CellScanner::endsInQuotes(line, header->separator)) {
      VYRE_LET(row, lines.joinQuotedLines(line, header->separator));
      VYRE_TRY(lines.refuseHiddenRows(row, header->separator));
      line = row;
    }
    // A further column may hold anything, so there a comment is always one.
    if (header && header->isWide && header->first && header->second &&
        isComment(line)) {
      lines.skip(line);
      continue;
    }
    // A name may look like a comment, so the whole line is tried first.
    std::optional<Status> status = takeCells(line, header, take, blanks);
    if (!succeeded(status) && (holdsNoData(line) || isSeparatorLine(line))) {
      lines.skip(line);
      continue;
    }
    size_t comment = std::min(line.find(" #"), line.find("\t#"));
    if (!succeeded(status) && comment != std::string_view::npos)
      status = takeCells(line.substr(0, comment), header, take, blanks);
    if (succeeded(status)) {
      VYRE_TRY(outcome);
      titlesLeft = 0;
      continue;
    }
    // A title such as "Cost per op" passes for a header until the real one.
    if (auto named = titlesLeft ? parseHeader(line, headings) : std::nullopt) {
      header = named;
      outcome = {};
      continue;
    }
    const char *advice =
        titlesLeft && !header ? "; if this is a heading, start it with #" : "";
    const char *form = header && header->isWide ? " in the header's columns"
                                                : " with a tab between them";
    if (outcome)
      outcome = status ? lines.error(status->error().message, advice)
                       : lines.error("expected ", wanted, form, ", found ",
                                     quote(line), advice);
    if (titlesLeft-- == 0)
      return outcome;
  }
  return outcome ? lines.status() : outcome;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

Result<std::vector<egraph::ClassPair>>
egraph::readUnions(const std::filesystem::path &path,
                   const EGraphFile &file) try {
  std::unordered_map<std::string_view, ClassId> ids(file.classNames.size());
  for (ClassId id : ClassSet(file.snapshot.classes).ids())
    if (id < file.classNames.size())
      ids.emplace(file.classNames[id], id);
  std::vector<ClassPair> pairs;
  auto take = [&](std::string_view left, std::string_view right) -> Status {
    auto one = ids.find(left), other = ids.find(right);
    if (one == ids.end() || other == ids.end())
      return fail(ErrorKind::BadInput, "the e-graph has no class ",
                  quote(one == ids.end() ? left : right));
    pairs.push_back({one->second, other->second});
    return {};
  };
  VYRE_TRY(
      readPairs(path, "two class ids",
                {{"left", "lhs", "from", "source", "class", "eclass", "id"},
                 {"right", "rhs", "to", "target", "class", "eclass", "id"}},
                take, Blanks::MayCount));
  return pairs;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
