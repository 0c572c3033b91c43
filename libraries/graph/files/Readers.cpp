//===- Readers.cpp - What the graph readers share -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/Readers.h"
#include "Vyre/Runtime/Support.h"
#include "io/Numbers.h"
#include "io/Text.h"

namespace vyre::rt::detail {

char separatorOfSizes(std::string_view line) {
  line = line.substr(0, line.find_first_of("%#"));
  for (char separator : {';', ','})
    if (line.find(separator) != std::string_view::npos)
      return separator;
  return ' ';
}

std::vector<Cell> splitSizes(std::string_view line, char separator) {
  std::vector<Cell> cells;
  splitCells(line.substr(0, line.find_first_of("%#")), separator, 8, cells);
  return cells;
}

Result<uint64_t> parseSize(const LineReader &lines, std::string_view text,
                           std::string_view what, uint64_t limit) {
  std::optional<uint64_t> size = parseCount(text);
  if (size && *size <= limit)
    return *size;
  if (size || (!text.empty() && std::ranges::all_of(text, isDigit)))
    return lines.error("the number of ", what, ", ", quote(text),
                       ", is past the limit of ", limit);
  return lines.error("expected the number of ", what, ", found ", quote(text));
}

Result<uint64_t> parseDeclaredId(const LineReader &lines, std::string_view text,
                                 uint64_t count) {
  std::optional<uint64_t> id = parseCount(text);
  if (id && *id >= 1 && *id <= count)
    return *id;
  if (std::optional<Numeral> numeral = parseNumeral(text);
      !numeral || numeral->rounded || numeral->grouped)
    return lines.error("expected an id from 1 to ", count, ", found ",
                       quote(text));
  return lines.error("the id ", quote(text),
                     " is outside the declared range 1 to ", count,
                     id == 0U ? "; this format counts from 1" : "");
}

/// A 32-bit mask: a numeral, or digits after 0x or 0b.
static std::optional<uint32_t> parseMask(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parseWhole<uint32_t>(text.substr(2), 16);
  if (text.starts_with("0b") || text.starts_with("0B"))
    return parseWhole<uint32_t>(text.substr(2), 2);
  std::optional<uint64_t> value = parseCount(text);
  if (!value || *value > UINT32_MAX)
    return std::nullopt;
  return static_cast<uint32_t>(*value);
}

Result<uint32_t> parseKinds(const LineReader &lines,
                            const std::vector<Cell> &cells, unsigned column) {
  if (column > cells.size() || cells[column - 1].text.empty())
    return lines.error("expected edge kinds in column ", column,
                       " (--kind-column), found nothing");
  std::string_view text = cells[column - 1].text;
  if (std::optional<uint32_t> mask = parseMask(text))
    return *mask;
  return lines.error("expected edge kinds in column ", column,
                     " (--kind-column) as a 32-bit mask such as 5 or 0x5, "
                     "found ",
                     quote(text));
}

Result<GraphFile> assemble(const LineReader &lines, Edges edges, SharedIds ids,
                           uint32_t nodeCount, bool mirror) {
  std::optional<Csr> csr = buildCsr(std::move(edges), ids->size(), mirror);
  if (!csr)
    return lines.errorAt(0,
                         "with both directions of each edge, the graph is "
                         "past the limit of ",
                         Csr::maxArcs, " arcs");
  return GraphFile(std::move(*csr), std::move(ids), nodeCount);
}

} // namespace vyre::rt::detail
