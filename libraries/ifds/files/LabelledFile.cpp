//===- LabelledFile.cpp - Reads the graphs of SVF and POCR ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/IdTable.h"
#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/ifds/files/Fields.h"

#include <algorithm>
#include <numeric>

namespace vyre::rt::ifds {
using namespace rt::detail;
using namespace ifds::detail;

namespace {

/// What a file says, in its own ids.
struct Rows {
  /// The source and the target of each edge.
  std::vector<uint64_t> ends;
  std::vector<EdgeKind> kinds;
  std::vector<uint32_t> sites;
  std::vector<uint64_t> seeds;
};

Status addRow(const RowReader &reader, Rows &rows) {
  const Fields &fields = reader.fields;
  const LineReader &lines = reader.lines;
  if (fields.size() < 3)
    return lines.error("expected two ids and a label, found ",
                       quote(reader.line));
  int64_t ends[2];
  for (int i : {0, 1}) {
    std::optional<int64_t> id = parseInteger(fields[i]);
    if (!id)
      return lines.error("expected an id, which is an integer of 64 bits with "
                         "its sign, found ",
                         quote(fields[i]));
    ends[i] = *id;
  }

  std::string label = lowerCase(fields[2]);
  EdgeKind kind = label == "call_i"  ? EdgeKind::Call
                  : label == "ret_i" ? EdgeKind::Return
                                     : EdgeKind::Plain;
  bool hasSite = kind != EdgeKind::Plain;
  if (!hasSite && label != "a" && label != "src")
    return lines.error("expected the label a, call_i, ret_i or src, found ",
                       quote(fields[2]));
  if (fields.size() != 3u + hasSite)
    return lines.error("expected ", hasSite ? "a site and no more" : "nothing",
                       " after the label ", label, ", found ",
                       quote(reader.line));
  if (label == "src") {
    if (ends[0] != ends[1])
      return lines.error("expected a seed's id twice, found ", ends[0], " and ",
                         ends[1]);
    rows.seeds.push_back(ends[0]);
    return {};
  }

  std::optional<int64_t> site = hasSite ? parseInteger(fields[3]) : 0;
  if (!site || *site < 0 || *site > maxSite)
    return lines.error("expected a site from 0 to ", maxSite, ", found ",
                       quote(fields[3]));
  if (rows.ends.size() + rows.seeds.size() + 2 > Csr::maxNodes)
    return lines.error("there are more edges than the limit of ",
                       Csr::maxNodes / 2);
  rows.ends.insert(rows.ends.end(), ends, ends + 2);
  rows.kinds.push_back(kind);
  rows.sites.push_back(*site);
  return {};
}

/// Gives the rank of each of `mentions` among `ids`, which it fills.
std::vector<uint32_t> numberIds(std::span<const uint64_t> mentions,
                                std::vector<int64_t> &ids) {
  using Table = IdTable<uint64_t>;
  Table table;
  std::vector<uint32_t> nodes(mentions.size());
  for (size_t i = 0; i < mentions.size(); i += Table::maxBatch)
    table.insert(
        mentions.subspan(i, std::min(Table::maxBatch, mentions.size() - i)),
        &nodes[i]);

  std::vector<std::pair<int64_t, uint32_t>> sorted(table.keys().size());
  for (uint32_t number = 0; number < sorted.size(); ++number)
    sorted[number] = {table.keys()[number], number};
  std::ranges::sort(sorted);
  std::vector<uint32_t> ranks(sorted.size());
  for (auto [id, number] : sorted) {
    ranks[number] = ids.size();
    ids.push_back(id);
  }
  for (uint32_t &node : nodes)
    node = ranks[node];
  return nodes;
}

LabelledFile assemble(Rows rows) {
  size_t edges = rows.kinds.size();
  LabelledFile file;
  rows.ends.insert(rows.ends.end(), rows.seeds.begin(), rows.seeds.end());
  std::vector<uint32_t> nodes = numberIds(rows.ends, file.ids);
  rows.ends = std::vector<uint64_t>();
  file.seeds.assign(nodes.begin() + 2 * edges, nodes.end());

  auto &[csr, kinds, sites] = file.graph;
  csr.offsets.assign(file.ids.size() + 1, 0);
  for (size_t edge = 0; edge < edges; ++edge)
    ++csr.offsets[nodes[2 * edge]];
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  csr.targets.resize(edges);
  kinds.resize(edges);
  sites.resize(edges);
  for (size_t edge = edges; edge-- > 0;) {
    uint32_t arc = --csr.offsets[nodes[2 * edge]];
    csr.targets[arc] = nodes[2 * edge + 1];
    kinds[arc] = rows.kinds[edge];
    sites[arc] = rows.sites[edge];
  }
  return file;
}

/// Nothing else would show that the two ids have changed places.
bool startsWithTarget(const std::vector<std::string> &header) {
  return header.size() >= 3 &&
         isOneOf(header[0], {"dst", "dest", "destination", "target", "to"});
}

/// Whether only its ids keep `words` from being a row.
bool endsLikeRow(const std::vector<std::string> &words) {
  return words.size() == 3
             ? isOneOf(words[2], {"a", "src"})
             : words.size() == 4 && isOneOf(words[2], {"call_i", "ret_i"});
}

} // namespace

Result<LabelledFile> readLabelledGraph(const std::filesystem::path &path,
                                       const ReadOptions &options) try {
  VYRE_LET(reader, RowReader::open(path, options));
  Rows rows;
  while (reader.next())
    VYRE_TRY(addRow(reader, rows));
  VYRE_TRY(reader.lines.status());
  for (const Heading &heading : reader.headings)
    if (endsLikeRow(heading.words))
      return reader.refuse(heading, "two integer ids before the label");
  if (rows.ends.empty() && rows.seeds.empty())
    return reader.lines.errorAt(
        0, "the file holds no edges; expected rows such as '1 2 a'");
  if (!reader.headings.empty() &&
      startsWithTarget(reader.headings.back().words))
    return reader.lines.errorAt(
        0, "the header starts with ", quote(reader.headings.back().words[0]),
        ", but the columns must be source, target, label and site");
  return assemble(std::move(rows));
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

bool isLabelledGraph(const std::filesystem::path &path) {
  std::filesystem::path name = lowerCase(path.filename().native());
  for (; name.has_extension(); name = name.stem())
    if (name.extension() == ".vfg" || name.extension() == ".json")
      return name.extension() == ".vfg";
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown))
    return false;
  Result<ByteStream> bytes = ByteStream::open(path, {});
  std::string_view start = bytes ? bytes->read().value_or("") : "";
  size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != start.npos && start[first] != '{' && start[first] != '[';
}

} // namespace vyre::rt::ifds
