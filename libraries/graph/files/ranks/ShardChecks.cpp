//===- ShardChecks.cpp - Shards that may mean something else --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/ranks/ShardChecks.h"
#include "io/Text.h"
#include "libraries/graph/files/EdgeChecks.h"

#include <set>

namespace vyre::rt::detail {

using File = SharedInput::File;
using Shards = std::span<const File>;

/// Refuses shards that may have been cut from one file, whose heading then
/// would be meant for all.
static Status checkCuts(Shards shards) {
  auto any = [&](auto test) { return std::ranges::any_of(shards, test); };
  bool isMoved = any([](const File &file) { return file.scan.movesColumns; });
  bool isBipartite =
      any([](const File &file) { return file.scan.isBipartite; });
  bool isLineOpen = false;
  for (const auto &[messages, scan, edges] : shards) {
    if (std::exchange(isLineOpen, scan.endsInsideLine) &&
        scan.top.startsShort && !scan.hasHeader)
      return messages.errorAt(scan.top.firstRow.first,
                              quote(scan.top.firstRow.second),
                              " may be the rest of the last line of the shard "
                              "before; cut shards between lines, and end each "
                              "with a line break");
    if (edges && isMoved && !scan.hasHeader)
      return messages.errorAt(0, "this shard has no header, but that of "
                                 "another moves the columns of ids; give each "
                                 "shard its header");
    if (edges && isBipartite && !scan.isBipartite)
      return messages.errorAt(0, "another shard says '% bip', but this one "
                                 "does not; give each shard that line");
  }
  return {};
}

/// The top of a later shard may be the middle of a file. So a guess at its
/// heading stands only if that of the first shard bears it out.
static Status checkGuessedHeadings(Shards shards) {
  const Scan *first = nullptr;
  auto headsFirst = [&](const std::string &text) {
    return std::ranges::any_of(first->top.guessedHeading, [&](const auto &row) {
      return lowerCase(row.second) == lowerCase(text);
    });
  };
  for (const auto &[messages, scan, edges] : shards) {
    if (!first) {
      first = edges || scan.hasHeader ? &scan : nullptr;
      continue;
    }
    for (const auto &[line, text] : scan.top.guessedHeading)
      if (!headsFirst(text))
        return messages.errorAt(
            line, quote(text),
            " may be a heading or data, since the first shard has no such "
            "heading; cut shards between lines, and either give all the same "
            "header and pass --header, or start headings with '# ' and pass "
            "--no-header");
    if (const auto &[line, text] = scan.top.firstRow;
        !scan.hasHeader && headsFirst(text))
      return messages.errorAt(line, quote(text),
                              " heads the first shard, but may be an edge "
                              "here; pass --header to skip it in each shard, "
                              "or --no-header to read it");
  }
  return {};
}

/// The few rows of a shard may all have a mark in their names.
static Status checkSeparators(Shards shards) {
  std::set<char> used;
  for (const auto &[messages, scan, edges] : shards)
    if (edges || scan.hasHeader)
      used.insert(scan.top.separator);
  for (const auto &[messages, scan, edges] : shards)
    for (char mark : used)
      if (const auto &[line, text] = scan.top.firstRow;
          mark != scan.top.separator && !scan.top.isSeparatorSure &&
          text.find(mark) != text.npos)
        return messages.errorAt(
            line, "a ", separatorName(scan.top.separator),
            " seems to part the columns of ", quote(text), ", but a ",
            separatorName(mark),
            " parts those of another shard; pass --separator, or give each "
            "shard a header");
  return {};
}

/// An adjacency list may be cut so that each shard has rows of one length.
static Status checkWidths(Shards shards) {
  // As in one file, only the first rows set the form.
  constexpr uint64_t firstRows = 200;
  bool expectsPairs = false;
  uint64_t above = 0;
  for (const auto &[messages, scan, edges] : shards) {
    expectsPairs |= above < firstRows && scan.top.holdsPairs;
    above += edges;
  }
  for (const auto &[messages, scan, edges] : shards)
    if (const auto &row = scan.top.thirdId; row && expectsPairs)
      return mayListNeighbours(messages, {row->first, row->second, {}});
  return {};
}

Status checkShardsAgree(Shards shards) {
  for (auto check :
       {checkGuessedHeadings, checkCuts, checkSeparators, checkWidths})
    VYRE_TRY(check(shards));
  return {};
}

Status checkOwnHeaders(std::span<File> shards, const WholeEdgeList &whole) {
  const File *first = nullptr;
  for (File &shard : shards) {
    const auto &header = shard.scan.top.header;
    if (!first) {
      first = shard.edges || header ? &shard : nullptr;
      continue;
    }
    const auto &known = first->scan.top.header;
    if (!header || (known && lowerCase(known->text) == lowerCase(header->text)))
      continue;
    for (const std::string &id : header->values)
      if (whole.isNode(id))
        return shard.messages.errorAt(
            header->line, header->text, " may be a header or an edge, since ",
            quote(id),
            " is a node; give all shards the same header, or none and pass "
            "--no-header");
    shard.messages.warnAt(header->line, "skipped ", header->text,
                          " as a header, which the first shard lacks");
  }
  return {};
}

} // namespace vyre::rt::detail
