//===- Pairs.cpp - Files with two cells in a line -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "egraph/Pairs.h"

#include "Vyre/Runtime/EGraph/EGraphFile.h"
#include "egraph/ClassSet.h"
#include "graph/file/Cells.h"
#include "graph/file/Text.h"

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

/// Gives nothing if no separator makes two cells of `line`, and otherwise the
/// first success or else the first failure.
static std::optional<Status> takeCells(std::string_view line,
                                       const PairTaker &take, Blanks blanks) {
  std::optional<Status> first;
  std::vector<Cell> cells;
  for (char separator : allSeparators) {
    splitCells(line, separator, maxColumns, cells);
    std::erase_if(cells, [](const Cell &cell) { return cell.text.empty(); });
    if (cells.size() != 2 || cells[0].malformed || cells[1].malformed)
      continue;
    Status status = takeCells(cells[0], cells[1], take, blanks);
    if (status)
      return status;
    if (!first)
      first = status;
  }
  return first;
}

Status detail::readPairs(const std::filesystem::path &path,
                         std::string_view wanted,
                         std::initializer_list<std::string_view> headings,
                         const PairTaker &take, Blanks blanks) try {
  auto isHeading = [&](std::string_view cell) {
    std::string word = lowerCase(cell);
    word.erase(word.find_last_not_of(" _12") + 1);
    return std::ranges::find(headings, word) != headings.end();
  };
  auto takeHeader = [&](std::string_view left, std::string_view right) {
    return isHeading(left) && isHeading(right)
               ? Status()
               : fail(ErrorKind::BadInput, "no header");
  };
  auto succeeded = [](const std::optional<Status> &s) { return s && *s; };

  VYRE_LET(lines, LineReader::open(path));
  // Lines that cannot be read are titles if a header follows them. Until
  // then, the first of them is the outcome.
  unsigned titlesLeft = 8;
  Status outcome;
  for (std::string_view line; lines.next(line);) {
    // A name may look like a comment, so the whole line is tried first.
    std::optional<Status> status = takeCells(trim(line), take, blanks);
    if (!succeeded(status) && (holdsNoData(line) || isSeparatorLine(line))) {
      lines.skip(line);
      continue;
    }
    size_t comment = std::min(line.find(" #"), line.find("\t#"));
    if (!succeeded(status) && comment != std::string_view::npos)
      status = takeCells(trim(line.substr(0, comment)), take, blanks);
    if (succeeded(status)) {
      VYRE_TRY(outcome);
      titlesLeft = 0;
      continue;
    }
    if (titlesLeft &&
        succeeded(takeCells(trim(line), takeHeader, Blanks::Ignored))) {
      outcome = {};
      titlesLeft = 0;
      continue;
    }
    const char *advice =
        titlesLeft ? "; if this is a heading, start it with #" : "";
    if (outcome)
      outcome = status ? lines.error(status->error().message, advice)
                       : lines.error("expected ", wanted,
                                     " with a tab between them, found ",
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
  VYRE_TRY(readPairs(path, "two class ids",
                     {"left", "right", "lhs", "rhs", "from", "to", "source",
                      "target", "class", "eclass", "id"},
                     take, Blanks::MayCount));
  return pairs;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
