//===- ReadGraph.cpp - Choosing the reader of a graph file ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Text.h"
#include "libraries/graph/files/Readers.h"

namespace vyre::rt {

using namespace detail;

/// The names of the formats; the first of each is its own.
static constexpr std::pair<std::string_view, GraphFormat> formatNames[] = {
    {"matrix-market", GraphFormat::MatrixMarket},
    {"matrixmarket", GraphFormat::MatrixMarket},
    {"mtx", GraphFormat::MatrixMarket},
    {"mm", GraphFormat::MatrixMarket},
    {"dimacs", GraphFormat::Dimacs},
    {"pace", GraphFormat::Pace},
    {"metis", GraphFormat::Metis},
    {"edge-list", GraphFormat::EdgeList},
    {"edgelist", GraphFormat::EdgeList},
    {"edges", GraphFormat::EdgeList},
    {"el", GraphFormat::EdgeList},
    {"csv", GraphFormat::EdgeList},
    {"tsv", GraphFormat::EdgeList},
};

std::string_view nameOf(GraphFormat format) {
  for (auto [name, named] : formatNames)
    if (named == format)
      return name;
  return "";
}

Result<GraphFormat> parseGraphFormat(std::string_view name) {
  std::string wanted = lowerCase(name);
  std::ranges::replace_if(
      wanted, [](char c) { return c == '_' || c == ' '; }, '-');
  for (auto [known, format] : formatNames)
    if (known == wanted)
      return format;
  return fail(ErrorKind::InvalidArgument, "unknown graph format ", quote(name),
              "; expected matrix-market, dimacs, pace, metis or edge-list");
}

Result<char> parseSeparator(std::string_view name) {
  for (char separator : allSeparators)
    if (lowerCase(name) == separatorName(separator) ||
        name == std::string_view(&separator, 1))
      return separator;
  return fail(ErrorKind::InvalidArgument, "unknown separator ", quote(name),
              "; expected comma, semicolon, tab, space or pipe");
}

/// The extension in lower case, looking past that of a compressor.
static std::string extensionOf(const std::filesystem::path &path) {
  std::string extension = lowerCase(path.extension().native());
  if (isOneOf(extension, {".gz", ".xz", ".zst", ".zstd"}))
    return extensionOf(path.stem());
  return extension;
}

/// Refuses files that would pass for an edge list between odd names.
static Status refuseForeignFormat(LineReader &lines) {
  constexpr std::pair<std::string_view, std::string_view> openings[] = {
      {"<?xml", "XML"},
      {"<graphml", "GraphML"},
      {"<gexf", "GEXF"},
      {"<!doctype", "HTML"},
      {"<html", "HTML"},
      {"{\"", "JSON"},
      {"[{", "JSON"},
      {"[[", "JSON"},
      {"{\n", "JSON"},
      {"[\n", "JSON"},
      {"digraph ", "DOT"},
      {"digraph{", "DOT"},
      {"strict digraph ", "DOT"},
      {"strict graph ", "DOT"},
      {"graph {", "DOT"},
      {"graph g {", "DOT"},
      {"graph [", "GML"},
      {"graph\n[", "GML"},
      {"creator \"", "GML"},
      {"*vertices ", "Pajek"},
      {"*network ", "Pajek"},
      {"nodedef>", "GDF"},
      {"edgedef>", "GDF"},
      {"version https://git-lfs", "a Git LFS pointer"}};
  std::string_view text = lines.peek(4096), rest = text;
  uint64_t line = lines.lineNumber() + 1;
  for (; !rest.empty() && holdsNoData(takeLine(rest)); ++line)
    text = rest;
  std::string start = lowerCase(trim(text.substr(0, 64)));
  for (auto [opening, format] : openings)
    if (start.starts_with(opening))
      return lines.errorAt(
          line, "the file looks like ", format,
          ", which is not read; pass --format edge-list if it is an edge list");
  return {};
}

namespace {
struct Claim {
  bool undirected = false, bipartite = false, unweighted = false;

  explicit operator bool() const { return undirected || unweighted; }
};
} // namespace

/// What a comment says of an edge list, as KONECT and SNAP write it.
static Claim getClaim(std::string_view comment) {
  std::string line = lowerCase(trim(comment));
  if (line.starts_with("# undirected graph"))
    return {.undirected = true};
  if (!line.starts_with('%'))
    return {};
  std::ranges::replace_if(
      line, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::vector<Cell> words;
  splitCells(std::string_view(line).substr(1), ' ', 3, words);
  if (words.empty() || words.size() > 2 ||
      !isOneOf(words[0].text, {"sym", "asym", "bip"}))
    return {};
  return {.undirected = words[0].text != "asym",
          .bipartite = words[0].text == "bip",
          .unweighted = words.back().text == "unweighted"};
}

/// The first claim above the rows.
static Claim findClaim(LineReader &lines) {
  for (std::string_view text = lines.peek(size_t{64} << 10); !text.empty();) {
    std::string_view line = takeLine(text);
    if (Claim claim = getClaim(line))
      return claim;
    if (!holdsNoData(line) && !isSeparatorLine(line))
      break;
  }
  return {};
}

static Result<GraphFormat> chooseFormat(LineReader &lines,
                                        const std::filesystem::path &path) {
  VYRE_LET(recognized, recognizeFormat(lines));
  if (recognized)
    return *recognized;
  VYRE_TRY(refuseForeignFormat(lines));
  std::string extension = extensionOf(path);
  if (extension == ".graph" || extension == ".metis")
    return GraphFormat::Metis;
  if (extension == ".mtx")
    return lines.errorAt(0, "there is no %%MatrixMarket banner to say whether "
                            "the matrix is symmetric; pass --format "
                            "matrix-market if its first row gives sizes, or "
                            "--format edge-list, and perhaps --undirected");
  // These hold rows that would pass for edges.
  if (isOneOf(extension, {".adjlist", ".sif", ".tgf"}))
    return lines.errorAt(0, "the format of ", extension,
                         " files is not read; pass --format edge-list if this "
                         "is an edge list");
  return GraphFormat::EdgeList;
}

namespace {
/// How to read a file, by its first lines and the user's options.
struct Approach {
  GraphFormat format;
  GraphFileOptions options;
  bool isBipartite = false;
};
} // namespace

static Result<Approach> chooseApproach(LineReader &lines,
                                       const std::filesystem::path &path,
                                       GraphFileOptions options) {
  Claim claim = findClaim(lines);
  // Among names, "%sym unweighted" might be an edge.
  if (std::string_view first = lines.peek(1); getClaim(takeLine(first)))
    lines.next(first);
  VYRE_LET(format,
           options.format ? *options.format : chooseFormat(lines, path));
  options.weights |= options.weightColumn.has_value();
  if (format != GraphFormat::EdgeList)
    return Approach{format, options};
  // --format says that the two columns share their ids.
  bool isBipartite = claim.bipartite && !options.format;
  options.undirected |= claim.undirected && claim.bipartite == isBipartite;
  options.weights &= !claim.unweighted || options.weightColumn;
  return Approach{format, options, isBipartite};
}

static Result<GraphFile> readAs(const Approach &approach, LineReader &lines) {
  const auto &[format, options, isBipartite] = approach;
  if (format == GraphFormat::EdgeList)
    return readEdgeList(lines, options, isBipartite);
  if (format == GraphFormat::Metis)
    return readMetis(lines, options);
  VYRE_LET(declared, readDeclaration(lines, format, options, {}));
  return readDeclared(lines, declared, options);
}

static Result<Scan> scanAs(const Approach &approach, LineReader &lines,
                           EdgeSink &sink) {
  const auto &[format, options, isBipartite] = approach;
  if (format == GraphFormat::EdgeList)
    return scanEdgeList(lines, options, isBipartite, sink);
  if (format == GraphFormat::Metis)
    return scanMetis(lines, options, sink);
  VYRE_LET(declared,
           readDeclaration(lines, format, options, {maxDeclared, maxDeclared}));
  return scanDeclared(lines, declared, options, sink);
}

Result<Scan> detail::scanGraph(LineReader &lines,
                               const std::filesystem::path &path,
                               const GraphFileOptions &options,
                               EdgeSink &sink) {
  VYRE_LET(approach, chooseApproach(lines, path, options));
  Result<Scan> scan = scanAs(approach, lines, sink);
  VYRE_TRY(lines.status());
  if (scan)
    scan->format = approach.format;
  return scan;
}

Status detail::checkOptions(const GraphFileOptions &options) {
  for (auto [flag, column] : columnFlagsOf(options))
    if (column && (*column == 0 || *column > maxColumns))
      return fail(ErrorKind::InvalidArgument, flag, " must be from 1 to ",
                  maxColumns, ", but is ", *column);
  if (options.kindColumn && options.kindColumn == options.weightColumn)
    return fail(ErrorKind::InvalidArgument,
                "--kind-column and --weight-column name the same column");
  if (options.separator)
    VYRE_TRY(parseSeparator({&*options.separator, 1}));
  return {};
}

Result<GraphFile> readGraph(const std::filesystem::path &path,
                            const GraphFileOptions &options) try {
  VYRE_TRY(checkOptions(options));
  VYRE_LET(lines, LineReader::open(path, options.progress));
  VYRE_LET(approach, chooseApproach(lines, path, options));
  Result<GraphFile> graph = readAs(approach, lines);
  VYRE_TRY(lines.status());
  if (graph) {
    graph->format = approach.format;
    graph->warnings = std::move(lines.warnings);
  }
  return graph;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
