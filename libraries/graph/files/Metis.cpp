//===- Metis.cpp - METIS adjacency lists ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/graph/files/Readers.h"
#include "libraries/graph/files/Weights.h"

namespace vyre::rt::detail {
namespace {

/// Edge lists are sometimes named *.graph too.
constexpr std::string_view notMetis = "; pass --format if this is not METIS";

class MetisReader {
public:
  MetisReader(LineReader &lines, bool wantsWeights)
      : lines(lines), wantsWeights(wantsWeights) {}

  Result<GraphFile> read();
  Result<Scan> scan(EdgeSink &sink);

private:
  Status readHeader(SizeLimits limits);
  /// Calls `take(node)` with each node's neighbours in `row`.
  Status readRows(auto take);
  bool readPlainRow(std::string_view line);
  Status readRow(std::string_view line);
  bool isWeight(uint64_t column) const {
    return column < leadingValues ||
           (hasEdgeWeights && (column - leadingValues) % 2);
  }
  Status checkCounts() const;
  tl::unexpected<Error> explainAsymmetry(const Csr &csr) const;
  template <typename Weight>
  Status checkWeightsAgree(const Csr &csr,
                           const std::vector<Weight> &arcWeights) const;

  LineReader &lines;
  bool wantsWeights;
  uint64_t headerLine = 0;
  uint64_t nodes = 0;
  uint64_t edges = 0;
  char separator = ' ';
  /// The size and the weights that start each row.
  uint64_t leadingValues = 0;
  bool hasEdgeWeights = false;
  /// Set if the edges have weights, and those are wanted.
  std::optional<WeightReader> edgeWeights;

  uint64_t rowCount = 0, arcCount = 0;
  std::vector<uint64_t> row;
  std::vector<uint64_t> rowWeights;
  uint64_t selfLoops = 0;
  /// The sum of `signedHash` over all arcs.
  uint64_t imbalance = 0;
};

} // namespace

/// Cancels against that of the reverse arc, and in practice nothing else.
static uint64_t signedHash(uint64_t source, uint64_t target) {
  return scramble(std::rotl(source, 32) ^ target) -
         scramble(std::rotl(target, 32) ^ source);
}

tl::unexpected<Error> listsMoreOften(const FileMessages &file, uint64_t node,
                                     uint64_t partner) {
  return file.errorAt(0, "node ", node, " lists node ", partner,
                      " more often than the other way round; METIS lists each "
                      "edge at both of its ends");
}

Status MetisReader::readHeader(SizeLimits limits) {
  constexpr std::string_view expected = "'NODES EDGES [FLAGS [WEIGHTS]]'";
  std::string_view line;
  if (!lines.nextUnless(line, holdsNoData))
    return lines.error("the file ends before the METIS header ", expected);
  headerLine = lines.lineNumber();
  separator = separatorOfSizes(line);
  std::vector<Cell> cells = splitSizes(line, separator);
  if (cells.size() < 2 || cells.size() > 4 || !isNumber(cells[0].text))
    return lines.error("expected the METIS header ", expected, ", found ",
                       quote(line), notMetis);
  cells.resize(4, Cell{"0"});
  VYRE_LET(nodeCount, parseSize(lines, cells[0].text, "nodes", limits.nodes));
  VYRE_LET(edgeCount,
           parseSize(lines, cells[1].text, "edges", limits.arcs / 2));
  VYRE_LET(weights, parseSize(lines, cells[3].text, "weights", UINT32_MAX));
  std::optional<uint64_t> flags = parseCount(cells[2].text);
  if (!flags || *flags > 111 || *flags / 10 % 10 > 1 || *flags % 10 > 1)
    return lines.error("expected up to three weight flags of 0 or 1, found ",
                       quote(cells[2].text));
  bool hasNodeWeights = *flags / 10 % 10;
  if (weights > 0 && !hasNodeWeights)
    return lines.error("the header counts node weights, but its flags ",
                       quote(cells[2].text), " say that there are none");
  nodes = nodeCount;
  edges = edgeCount;
  leadingValues =
      *flags / 100 + (hasNodeWeights ? std::max<uint64_t>(weights, 1) : 0);
  hasEdgeWeights = *flags % 10;
  if (hasEdgeWeights && wantsWeights)
    edgeWeights.emplace(lines, separator, 0, /*required=*/true);
  return {};
}

/// Reads a row of digits and blanks into `row` without splitting it. False
/// leaves the row to `readRow`.
bool MetisReader::readPlainRow(std::string_view line) {
  row.clear();
  rowWeights.clear();
  const char *at = line.data();
  for (uint64_t column = 0;; ++column) {
    while (isBlank(*at))
      ++at;
    if (*at == '\n')
      return !isWeight(column);
    uint64_t value = 0;
    if (!scanDigits(at, value) || (!isWeight(column) && value - 1 >= nodes))
      return false;
    if (!isWeight(column))
      row.push_back(value - 1);
    else if (edgeWeights && column >= leadingValues)
      rowWeights.push_back(value);
  }
}

Status MetisReader::readRow(std::string_view line) {
  row.clear();
  CellScanner scanner(line.substr(0, line.find_first_of("%#")), separator);
  uint64_t column = 0;
  for (Cell cell; scanner.next(cell);) {
    if (cell.text.empty())
      continue;
    if (isWeight(column++)) {
      if (edgeWeights && column > leadingValues)
        VYRE_TRY(edgeWeights->read(cell.text));
      else if (!isNumber(cell.text))
        return lines.error("expected a weight, found ", quote(cell.text));
      continue;
    }
    VYRE_LET(id, parseDeclaredId(lines, cell.text, nodes));
    row.push_back(id - 1);
  }
  if (column > 0 && isWeight(column))
    return lines.error("the line lacks a weight that the flags in line ",
                       headerLine, " declare");
  return {};
}

Status MetisReader::checkCounts() const {
  if (rowCount < nodes)
    return lines.error("the file ends after ", rowCount, " of the ", nodes,
                       " nodes that line ", headerLine, " declares", notMetis);
  // Writers differ on whether a self-loop counts as an edge or as half of one.
  uint64_t expected = edges * 2;
  if (arcCount != expected && arcCount + selfLoops != expected)
    return lines.error("the file lists ", arcCount, " neighbours, but the ",
                       edges, " edges that line ", headerLine,
                       " declares make ", expected);
  return {};
}

tl::unexpected<Error> MetisReader::explainAsymmetry(const Csr &csr) const {
  auto forEachArc = [&](auto visit) {
    for (uint32_t source = 0; source < nodes; ++source)
      for (uint32_t target : csr.targetsOf(source))
        visit(source, target);
  };
  // First a node at which arcs fail to cancel, then its partner.
  std::vector<uint64_t> sums(nodes);
  auto firstUnbalanced = [&] {
    return std::ranges::find_if(sums, std::identity()) - sums.begin();
  };
  forEachArc([&](uint32_t source, uint32_t target) {
    sums[std::min(source, target)] += signedHash(source, target);
  });
  uint32_t node = firstUnbalanced();
  std::ranges::fill(sums, 0);
  forEachArc([&](uint32_t source, uint32_t target) {
    sums[target] += source == node;
    sums[source] -= target == node;
  });
  uint32_t partner = firstUnbalanced();
  if (static_cast<int64_t>(sums[partner]) < 0)
    std::swap(node, partner);
  return listsMoreOften(lines, node + 1, partner + 1);
}

template <typename Weight>
Status
MetisReader::checkWeightsAgree(const Csr &csr,
                               const std::vector<Weight> &arcWeights) const {
  // The first node at which the arcs that `counts` takes fail to cancel.
  auto firstUnbalanced = [&](auto counts, bool atGreaterEnd) {
    std::vector<uint64_t> sums(nodes);
    for (uint32_t source = 0, arc = 0; source < nodes; ++source)
      for (uint32_t target : csr.targetsOf(source)) {
        uint64_t hash = scramble(std::hash<Weight>()(arcWeights[arc++]));
        auto [less, greater] = std::minmax(source, target);
        if (counts(less))
          sums[atGreaterEnd ? greater : less] +=
              signedHash(source, target) * (hash | 1);
      }
    return std::ranges::find_if(sums, std::identity()) - sums.begin();
  };
  uint32_t node = firstUnbalanced([](uint32_t) { return true; }, false);
  if (node == nodes)
    return {};
  return lines.errorAt(
      0, "nodes ", node + 1, " and ",
      firstUnbalanced([&](uint32_t less) { return less == node; }, true) + 1,
      " give their edge different weights; METIS lists the same at both ends");
}

Status MetisReader::readRows(auto take) {
  for (std::string_view line; lines.next(line);) {
    bool isComplete = rowCount == nodes;
    if (isComplete || !readPlainRow(line)) {
      if (isComment(line) || (isComplete && holdsNoData(line))) {
        lines.skip(line);
        continue;
      }
      if (isComplete)
        return lines.error("more lines than the ", nodes, " nodes that line ",
                           headerLine, " declares, a blank one being a node",
                           notMetis);
      VYRE_TRY(readRow(line));
    } else if (edgeWeights) {
      for (uint64_t weight : rowWeights)
        edgeWeights->add(weight);
    }
    if (arcCount + row.size() > edges * 2)
      return lines.error("more neighbours than the ", edges,
                         " edges that line ", headerLine, " declares make",
                         notMetis);
    for (uint64_t target : row) {
      imbalance += signedHash(rowCount, target);
      selfLoops += rowCount == target;
    }
    arcCount += row.size();
    take(rowCount++);
  }
  // An isolated last node has no line if the file lacks its final line end.
  row.clear();
  if (rowCount + 1 == nodes && arcCount == edges * 2)
    take(rowCount++);
  return checkCounts();
}

Result<Scan> MetisReader::scan(EdgeSink &sink) {
  VYRE_TRY(readHeader({maxDeclared, maxDeclared}));
  VYRE_TRY(readRows([&](uint64_t node) {
    for (uint64_t target : row)
      sink.add(node + 1, target + 1);
  }));
  return Scan{.undirected = true, .nodes = nodes, .isLopsided = imbalance != 0};
}

Result<GraphFile> MetisReader::read() {
  VYRE_TRY(readHeader({}));
  PagedArray<uint32_t> ends, targets;
  VYRE_TRY(readRows([&](uint64_t) {
    for (uint64_t target : row)
      targets.push(target);
    ends.push(arcCount);
  }));

  Csr csr;
  csr.offsets.reserve(ends.size() + 1);
  ends.drain([&](size_t node) { csr.offsets.push_back(ends[node]); });
  csr.targets.reserve(targets.size());
  targets.drain([&](size_t arc) { csr.targets.push_back(targets[arc]); });
  if (imbalance != 0)
    return explainAsymmetry(csr);
  if (edgeWeights) {
    VYRE_LET(weights, edgeWeights->finish());
    auto take = [&]<typename Weight>(PagedArray<Weight> &list) {
      auto &arcWeights = csr.weights.emplace<std::vector<Weight>>();
      arcWeights.reserve(list.size());
      list.drain([&](size_t arc) { arcWeights.push_back(list[arc]); });
      return checkWeightsAgree(csr, arcWeights);
    };
    VYRE_TRY(std::visit(take, weights));
  }
  csr.symmetric = true;
  return GraphFile(std::move(csr), rangeIds(1, nodes), nodes);
}

static Status refuseColumns(const LineReader &lines,
                            const GraphFileOptions &options) {
  for (auto [flag, column] : columnFlagsOf(options))
    if (column)
      return lines.errorAt(0, "a METIS file has no columns for ", flag);
  return {};
}

Result<GraphFile> readMetis(LineReader &lines,
                            const GraphFileOptions &options) {
  VYRE_TRY(refuseColumns(lines, options));
  return MetisReader(lines, options.weights).read();
}

Result<Scan> scanMetis(LineReader &lines, const GraphFileOptions &options,
                       EdgeSink &sink) {
  VYRE_TRY(refuseColumns(lines, options));
  VYRE_TRY(sink.startStream(lines));
  return MetisReader(lines, /*wantsWeights=*/false).scan(sink);
}

} // namespace vyre::rt::detail
