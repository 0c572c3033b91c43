//===- Coordinates.cpp - Matrix Market, DIMACS and PACE -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// These formats declare their sizes and then give one edge a line.

#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/graph/files/Readers.h"
#include "libraries/graph/files/Weights.h"

namespace vyre::rt::detail {
namespace {

struct Entry {
  uint64_t source, target;
};

} // namespace

/// The first few words of a header line, in lower case.
static std::vector<std::string> wordsOf(std::string_view line) {
  std::string text = lowerCase(trim(line).substr(0, 256));
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  for (size_t at = 0; (at = text.find(noBreakSpace, at)) != std::string::npos;)
    std::fill_n(&text[at], noBreakSpace.size(), ' ');
  std::vector<Cell> cells;
  splitCells(text, ' ', 8, cells);
  std::vector<std::string> words;
  words.reserve(cells.size());
  for (const Cell &cell : cells)
    words.emplace_back(cell.text);
  return words;
}

/// The words after "%%MatrixMarket", if `line` is that banner.
static std::optional<std::vector<std::string>>
parseBanner(std::string_view line) {
  line = trim(line);
  size_t marks = line.find_first_not_of("\"% ");
  if (marks == std::string_view::npos || line.find('%') > marks ||
      (line[marks] != 'M' && line[marks] != 'm'))
    return std::nullopt;
  std::vector<std::string> words = wordsOf(line.substr(marks));
  // A comment may mention the format; a banner goes on to name an object.
  if (!words[0].starts_with("matrixmarket") ||
      (!line.starts_with("%%") && (words.size() < 2 || words[1] != "matrix")))
    return std::nullopt;
  if (words[0] == "matrixmarket")
    words.erase(words.begin());
  return words;
}

static bool isLetterComment(std::string_view line) {
  line = trim(line);
  return line.starts_with('c') || line.starts_with('C');
}

/// The problem that `line` states, if it is of the form "p sp 4 5".
static std::optional<std::string> parseProblem(std::string_view line) {
  std::vector<std::string> words = wordsOf(line);
  if (words.size() < 3 || words[0] != "p")
    return std::nullopt;
  if (words[1] == "sp" || words[1] == "tw")
    return words[1];
  if (words.size() < 4 || words[1].size() < 2 ||
      !std::ranges::all_of(words[1], isLetter) || !parseCount(words[2]) ||
      !parseCount(words[3]))
    return std::nullopt;
  return words[1];
}

//===----------------------------------------------------------------------===//
// Entries
//===----------------------------------------------------------------------===//

/// Reads an entry of the most common kind without splitting it, with its
/// `weight` if that is wanted.
static bool scanPlainEntry(std::string_view line, const Declaration &declared,
                           Entry &edge, std::string_view *weight) {
  const char *at = line.data();
  if (declared.tag) {
    if (at[0] != declared.tag || !isBlank(at[1]))
      return false;
    ++at;
  }
  auto scanId = [&](uint64_t &id) {
    while (isBlank(*at))
      ++at;
    if (!scanDigits(at, id) || id - 1 >= declared.nodes)
      return false;
    return isBlank(*at) || *at == '\n';
  };
  if (!scanId(edge.source) || !scanId(edge.target))
    return false;
  if (!weight)
    return true;
  while (isBlank(*at))
    ++at;
  *weight = scanWeight(at);
  return isBlank(*at) || *at == '\n';
}

static Result<Entry> parseEntry(const LineReader &lines, std::string_view line,
                                const std::vector<Cell> &cells,
                                const Declaration &declared) {
  size_t first = declared.tag ? 1 : 0;
  std::string_view tag(&declared.tag, first);
  if (cells.size() < first + 2 ||
      (declared.tag && lowerCase(cells[0].text) != tag))
    return lines.error("expected '", tag, declared.tag ? " " : "",
                       "SOURCE TARGET', found ", quote(line));
  VYRE_LET(source, parseDeclaredId(lines, cells[first].text, declared.nodes));
  VYRE_LET(target,
           parseDeclaredId(lines, cells[first + 1].text, declared.nodes));
  return Entry{source, target};
}

/// Calls `take(entry, kinds)` for each, and gives their weights. If `lines` are
/// only `aPart` of the file, they may have fewer than it declares.
static Result<WeightList> readEntries(LineReader &lines,
                                      const Declaration &declared,
                                      const GraphFileOptions &options,
                                      bool aPart, auto take) {
  uint64_t headerLine = lines.lineNumber();
  unsigned idsEnd = declared.tag ? 3 : 2;
  for (auto [flag, column] : columnFlagsOf(options))
    if (column && *column <= idsEnd)
      return lines.errorAt(0, flag, " must be at least ", idsEnd + 1,
                           " in this format, since the ids come first");
  unsigned kindColumn = options.kindColumn.value_or(0);
  bool ownsWeights = options.weights && declared.hasValues != false &&
                     kindColumn != idsEnd + 1;
  WeightReader weights(
      lines, declared.separator,
      options.weightColumn.value_or(ownsWeights ? idsEnd + 1 : 0),
      options.weightColumn || declared.hasValues == true);
  bool mayBePlain =
      declared.separator == ' ' && !kindColumn && weights.column <= idsEnd + 1;
  uint64_t count = 0;
  std::vector<Cell> cells;
  for (std::string_view line; lines.next(line);) {
    Entry edge{};
    std::optional<uint32_t> mask;
    std::string_view weight;
    if (!mayBePlain || !scanPlainEntry(line, declared, edge,
                                       weights.column ? &weight : nullptr)) {
      if (holdsNoData(line) ||
          (declared.letterComments && isLetterComment(line))) {
        lines.skip(line);
        continue;
      }
      splitCells(line, declared.separator,
                 std::max({idsEnd, kindColumn, weights.column}), cells);
      VYRE_LET(entry, parseEntry(lines, line, cells, declared));
      edge = entry;
      if (kindColumn) {
        VYRE_LET(kinds, parseKinds(lines, cells, kindColumn));
        mask = kinds;
      }
      if (weights.column)
        VYRE_TRY(weights.read(cells));
    } else if (weights.column) {
      VYRE_TRY(weights.read(weight));
    }
    if (count++ == declared.entries)
      return lines.error("more entries than the ", declared.entries,
                         " that line ", headerLine, " declares");
    take(edge, mask);
  }
  if (count < declared.entries && !aPart)
    return lines.error("the file ends after ", count, " of the ",
                       declared.entries, " entries that line ", headerLine,
                       " declares");
  return weights.finish();
}

Result<Scan> scanDeclared(LineReader &lines, const Declaration &declared,
                          const GraphFileOptions &options, EdgeSink &sink) {
  VYRE_LET(aPart, sink.startRows(lines));
  VYRE_TRY(readEntries(lines, declared, options, aPart,
                       [&](Entry entry, std::optional<uint32_t> kinds) {
                         sink.add(entry.source, entry.target);
                         if (kinds)
                           sink.addKinds(*kinds);
                       }));
  return Scan{.undirected = declared.undirected || options.undirected,
              .nodes = declared.nodes,
              .entries = declared.entries};
}

Result<GraphFile> readDeclared(LineReader &lines, const Declaration &declared,
                               const GraphFileOptions &options) {
  Edges edges;
  auto take = [&](Entry entry, std::optional<uint32_t> kinds) {
    edges.list.push({uint32_t(entry.source), uint32_t(entry.target)});
    if (kinds)
      edges.kinds.push(*kinds);
  };
  VYRE_LET(weights, readEntries(lines, declared, options, false, take));
  edges.weights = std::move(weights);
  uint32_t nodes = declared.nodes;
  SharedIds ids;
  if (!options.allRows && dwarfsEntries(nodes, edges.list.size())) {
    ids = numberSmallIntegers(edges);
  } else {
    ids = rangeIds(1, nodes);
    edges.renumber([](uint32_t id) { return id - 1; });
  }
  return assemble(lines, std::move(edges), std::move(ids), nodes,
                  declared.undirected || options.undirected);
}

//===----------------------------------------------------------------------===//
// Headers
//===----------------------------------------------------------------------===//

/// Notes in `declared` what a banner's `words` say.
static Status readBanner(const LineReader &lines,
                         const std::vector<std::string> &words,
                         const GraphFileOptions &options,
                         Declaration &declared) {
  for (const std::string &word : words) {
    if (word.starts_with('%') || word.starts_with('#'))
      break;
    if (isOneOf(word, {"array", "vector"}))
      return lines.error("expected a 'matrix coordinate' file, found ",
                         quote(word), ", which lists no edges");
    if (isOneOf(word, {"symmetric", "skew-symmetric", "hermitian"}))
      declared.undirected = true;
    else if (isOneOf(word, {"pattern", "real", "double", "integer",
                            "unsigned-integer", "complex"}))
      declared.hasValues = word != "pattern";
    else if (!isOneOf(word, {"matrix", "coordinate", "general"}))
      return lines.error("unknown word ", quote(word),
                         " in the Matrix Market banner");
    if (options.weights && !options.weightColumn &&
        declared.hasValues != false &&
        isOneOf(word, {"complex", "skew-symmetric"}))
      return lines.error("the values of a ", word,
                         " matrix are no weights, since ",
                         word == "complex" ? "each has two parts"
                                           : "half of them are negative",
                         "; pass --unweighted, or --weight-column 3 to take "
                         "that column as it stands");
  }
  return {};
}

static Result<Declaration> readMatrixMarket(LineReader &lines,
                                            const GraphFileOptions &options,
                                            SizeLimits limits) {
  Declaration declared;
  std::string_view line;
  for (bool sawBanner = false;; lines.skip(line)) {
    if (!lines.next(line))
      return lines.error(
          "the file ends before the line 'ROWS COLUMNS ENTRIES'");
    if (auto words = sawBanner ? std::nullopt : parseBanner(line)) {
      VYRE_TRY(readBanner(lines, *words, options, declared));
      sawBanner = true;
    } else if (!holdsNoData(line)) {
      break;
    }
  }
  declared.separator = separatorOfSizes(line);
  std::vector<Cell> cells = splitSizes(line, declared.separator);
  if (cells.size() != 3)
    return lines.error("expected 'ROWS COLUMNS ENTRIES', found ", quote(line));
  VYRE_LET(rows, parseSize(lines, cells[0].text, "rows", limits.nodes));
  VYRE_LET(columns, parseSize(lines, cells[1].text, "columns", limits.nodes));
  VYRE_LET(entries, parseSize(lines, cells[2].text, "entries", limits.arcs));
  if (rows != columns && declared.undirected)
    return lines.error("a symmetric matrix must be square, but this one is ",
                       rows, " by ", columns);
  if (rows != columns)
    return lines.error("the matrix is ", rows, " by ", columns,
                       ", so its rows and columns may be different nodes; if "
                       "row 1 is column 1 and so on, declare it ",
                       std::max(rows, columns), " by ",
                       std::max(rows, columns));
  declared.nodes = rows;
  declared.entries = entries;
  return declared;
}

/// Whether a DIMACS problem has undirected lines "e u v".
static bool listsEdges(std::string_view problem) {
  return isOneOf(problem, {"edge", "edges", "col"});
}

Result<Declaration> readDeclaration(LineReader &lines, GraphFormat format,
                                    const GraphFileOptions &options,
                                    SizeLimits limits) {
  if (format == GraphFormat::MatrixMarket)
    return readMatrixMarket(lines, options, limits);
  // DIMACS and PACE share the problem line.
  bool isPace = format == GraphFormat::Pace;
  std::string_view expected =
      isPace ? "'p tw NODES EDGES'" : "'p sp NODES ARCS'";
  std::string_view line;
  if (!lines.nextUnless(line, [](std::string_view text) {
        return holdsNoData(text) || isLetterComment(text);
      }))
    return lines.error("the file ends before the line ", expected);
  char separator = separatorOfSizes(line);
  std::vector<Cell> cells = splitSizes(line, separator);
  if (cells.size() != 4 || lowerCase(cells[0].text) != "p")
    return lines.error("expected ", expected, ", found ", quote(line));
  VYRE_LET(nodes, parseSize(lines, cells[2].text, "nodes", limits.nodes));
  VYRE_LET(entries, parseSize(lines, cells[3].text, "edges", limits.arcs));
  char tag = listsEdges(lowerCase(cells[1].text)) ? 'e' : 'a';
  return Declaration{.nodes = nodes,
                     .entries = entries,
                     .undirected = isPace || tag == 'e',
                     .separator = separator,
                     .tag = isPace ? '\0' : tag,
                     .letterComments = true};
}

//===----------------------------------------------------------------------===//
// Recognition
//===----------------------------------------------------------------------===//

namespace {
/// A banner or problem line further down.
struct Signature {
  uint64_t linesAbove = 0;
  /// Empty for a banner.
  std::string problem;
};
} // namespace

/// Looks through comments and a short title without taking any line, since
/// "c d" may be an edge. `decided` is false if `text` ends before that shows.
static std::optional<Signature> findSignature(std::string_view text,
                                              bool &decided) {
  constexpr unsigned maxTitleLines = 4;
  decided = true;
  unsigned titleLines = 0;
  for (uint64_t above = 0; !text.empty(); ++above) {
    std::string_view line = takeLine(text);
    if (parseBanner(line))
      return Signature{above};
    if (holdsNoData(line))
      continue;
    std::string_view start = trim(line).substr(0, 2);
    if (isLetterComment(line) && (start.size() == 1 || isBlank(start[1])))
      continue;
    std::optional<std::string> problem = parseProblem(line);
    if (problem && (titleLines == 0 || problem == "sp" || problem == "tw"))
      return Signature{above, *problem};
    if (isDigit(start[0]) || ++titleLines > maxTitleLines)
      return std::nullopt;
  }
  decided = false;
  return std::nullopt;
}

Result<std::optional<GraphFormat>> recognizeFormat(LineReader &lines) {
  std::string_view line;
  if (lines.nextUnless(line, [](std::string_view text) {
        return holdsNoData(text) && !isTightComment(text) && !parseBanner(text);
      }))
    lines.putBack(line);
  std::optional<Signature> signature;
  bool decided = false;
  for (size_t size = 4096; !decided && size <= LineReader::maxLineBytes / 4;
       size *= 16)
    signature = findSignature(lines.peek(size), decided);
  if (!signature)
    return std::nullopt;

  const std::string &problem = signature->problem;
  for (uint64_t i = 0; i < signature->linesAbove && lines.next(line); ++i)
    if (!holdsNoData(line) && !isLetterComment(line))
      lines.warnAt(lines.lineNumber(), "skipped ", quote(line), " as a title");
  if (problem.empty())
    return GraphFormat::MatrixMarket;
  if (problem == "tw")
    return GraphFormat::Pace;
  if (problem == "sp" || listsEdges(problem))
    return GraphFormat::Dimacs;
  return lines.errorAt(
      lines.lineNumber() + 1, "unknown problem ", quote(problem),
      "; pass --format dimacs for lines 'a U V', --format "
      "pace for undirected lines 'U V', or --format edge-list");
}

} // namespace vyre::rt::detail
