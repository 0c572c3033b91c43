//===- LabelledFile.cpp - Reads the graphs of SVF and POCR ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/Files.h"
#include "Vyre/Runtime/Support.h"
#include "io/IdTable.h"
#include "io/Numbers.h"
#include "io/Table.h"
#include "io/Text.h"

#include <algorithm>
#include <numeric>

namespace vyre::rt::ifds {
using namespace rt::detail;

namespace {

/// A row of the file, in its own ids.
struct Entry {
  int64_t ends[2];
  EdgeKind kind;
  uint32_t site;
  bool isSeed;
};

struct Entries {
  /// The source and the target of each edge.
  std::vector<uint64_t> ends;
  std::vector<EdgeKind> kinds;
  std::vector<uint32_t> sites;
  std::vector<uint64_t> seeds;
};

Result<Entry> parseEntry(Record record) {
  Entry entry{};
  std::string_view label = record[2].bare(), site = record[3].bare();
  if (label.empty())
    return fail(bad, "expected two ids and a label, found ",
                quote(record.row.text));
  for (int i : {0, 1}) {
    std::optional<int64_t> id = parseInteger(record[i].bare());
    if (!id)
      return fail(bad,
                  "expected an id, which is an integer of 64 bits with "
                  "its sign, found ",
                  quote(record[i].text));
    entry.ends[i] = *id;
  }

  entry.kind = equalsLower(label, "call_i")  ? EdgeKind::Call
               : equalsLower(label, "ret_i") ? EdgeKind::Return
                                             : EdgeKind::Plain;
  entry.isSeed = equalsLower(label, "src");
  bool hasSite = entry.kind != EdgeKind::Plain;
  if (!hasSite && !entry.isSeed && !equalsLower(label, "a"))
    return fail(bad, "expected the label a, call_i, ret_i or src, found ",
                quote(label));
  if (site.empty() == hasSite)
    return fail(bad, "expected ", hasSite ? "a site" : "nothing",
                " after the label ", label, ", found ", quote(record.row.text));
  if (entry.isSeed && entry.ends[0] != entry.ends[1])
    return fail(bad, "expected a seed's id twice, found ", entry.ends[0],
                " and ", entry.ends[1]);
  std::optional<int64_t> number = hasSite ? parseInteger(site) : 0;
  if (!number || *number < 0 || *number > maxSite)
    return fail(bad, "expected a site from 0 to ", maxSite, ", found ",
                quote(site));
  entry.site = *number;
  return entry;
}

Status addEntry(const Entry &entry, Entries &rows) {
  if (rows.ends.size() + rows.seeds.size() + 2 > Csr::maxNodes)
    return fail(bad, "there are more edges than the limit of ",
                Csr::maxNodes / 2);
  if (entry.isSeed) {
    rows.seeds.push_back(entry.ends[0]);
    return {};
  }
  rows.ends.push_back(entry.ends[0]);
  rows.ends.push_back(entry.ends[1]);
  rows.kinds.push_back(entry.kind);
  rows.sites.push_back(entry.site);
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

LabelledFile assemble(Entries rows) {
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

} // namespace

Result<LabelledFile> readLabelledGraph(const std::filesystem::path &path,
                                       const ReadOptions &options) try {
  Entries rows;
  TableShape shape{.content = "two ids and a label",
                   .values = TableShape::Values::Numbers,
                   .columns = {{sourceStems[0], sourceStems[1]},
                               {targetStems[0], targetStems[1]},
                               {"label type kind"},
                               {"site callsite"}},
                   .optional = 2,
                   .mayBeData = [](Record words) {
                     return hasStem(words[2].text, "a src calli reti") ||
                            hasStem(words[0].text, targetStems[0]);
                   }};
  VYRE_TRY(readTable(
      path, shape, parseEntry,
      [&](const Entry &entry) { return addEntry(entry, rows); },
      options.progress, options.warn));
  if (rows.ends.empty() && rows.seeds.empty())
    return fail(bad, displayName(path),
                ": the file holds no edges; expected rows such as '1 2 a'");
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
