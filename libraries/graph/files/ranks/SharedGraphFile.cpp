//===- SharedGraphFile.cpp - Reading among ranks --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/SharedGraphFile.h"
#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/graph/files/IdLists.h"
#include "libraries/graph/files/Readers.h"
#include "libraries/graph/files/ranks/Numbering.h"
#include "libraries/graph/files/ranks/ShardChecks.h"

#include <map>

namespace vyre::rt {
using namespace detail;

/// Names the least two nodes of a METIS file whose lists disagree.
static Status explainLopsided(const Ranks &ranks, const SharedInput &input,
                              const EdgeShare &share) {
  using Arc = std::pair<uint64_t, uint64_t>;
  uint64_t nodesOfRank = share.nodeCount / ranks.count() + 1;
  std::map<Arc, int64_t> excess;
  const PagedArray<Edge> &edges = input.held->edges.list;
  VYRE_TRY(scatter<Arc>(
      ranks, edges.size(),
      [&](size_t i, auto send) {
        Arc arc(share.nodes[edges[i].source], share.nodes[edges[i].target]);
        send(std::min(arc.first, arc.second) / nodesOfRank, arc);
      },
      [&](std::span<const Arc> arcs) {
        for (auto [from, to] : arcs) {
          Arc ends = std::minmax(from, to);
          excess[ends] += (from < to) - (to < from);
          if (excess[ends] == 0)
            excess.erase(ends);
        }
      }));
  if (!excess.empty()) {
    Arc ends = excess.begin()->first;
    if (excess.begin()->second < 0)
      std::swap(ends.first, ends.second);
    return listsMoreOften(input.files[0].messages, ends.first + 1,
                          ends.second + 1);
  }
  // Another rank has found them.
  VYRE_TRY(ranks.announce());
  return {};
}

static Result<SpreadIds> numberDeclared(const Ranks &ranks, SharedInput &input,
                                        const GraphFileOptions &options,
                                        EdgeShare &share) {
  const Scan &scan = input.files[0].scan;
  if (scan.format != GraphFormat::Metis && !options.allRows &&
      dwarfsEntries(scan.nodes, scan.entries))
    return numberHeldIntegers(ranks, *input.held, share.nodes);
  PagedArray<uint64_t> ids = input.held->integers.takeKeys();
  share.nodes.reserve(ids.size());
  ids.drain([&](size_t i) { share.nodes.push_back(ids[i] - 1); });
  share.nodeCount = scan.nodes;
  if (scan.isLopsided)
    VYRE_TRY(explainLopsided(ranks, input, share));
  return SpreadIds(ranks, scan.nodes);
}

static Result<SpreadIds> numberEdgeLists(const Ranks &ranks, SharedInput &input,
                                         const GraphFileOptions &options,
                                         FileMessages &whole,
                                         EdgeShare &share) {
  bool hasNames = options.names;
  uint64_t edges = 0;
  for (const SharedInput::File &file : input.files) {
    hasNames |= file.scan.isBipartite;
    edges += file.edges;
  }
  VYRE_LET(withText, ranks.sum({hasNames || input.held->hasNames}));
  VYRE_LET(ids, withText[0]
                    ? numberHeldText(ranks, input, hasNames, whole, share.nodes)
                    : numberHeldIntegers(ranks, *input.held, share.nodes));
  if (edges == 0 && input.files.size() > 1)
    return whole.errorAt(0, "the shards hold no edges");

  std::vector<std::string> doubted;
  for (const SharedInput::File &file : input.files)
    for (const auto &doubt :
         {file.scan.comment, file.scan.repeat, file.scan.top.header})
      if (doubt)
        doubted.insert(doubted.end(), doubt->values.begin(),
                       doubt->values.end());
  std::ranges::sort(doubted);
  VYRE_LET(found, ids.find(doubted, {}));
  auto isNode = [&](const std::string &id) {
    return found[std::ranges::lower_bound(doubted, id) - doubted.begin()]
        .has_value();
  };
  WholeEdgeList list{edges, ids.areIntegers(), isNode};
  uint64_t above = 0;
  for (auto &[messages, scan, count] : input.files) {
    // Only the first row of all can give the sizes, whatever its shard's
    // length.
    if (above)
      scan.declaredEdges.reset();
    else if (count < edges && edges >= 4)
      scan.declaredEdges = scan.top.mayDeclare;
    above += count;
    VYRE_TRY(checkEdgeList(messages, scan, list, options));
  }
  if (!list.idsAreIntegers)
    VYRE_TRY(checkOwnHeaders(input.files, list));
  return std::move(ids);
}

/// Frees `edges` as it goes. Of edges that are `listedTwice`, it keeps one.
static void moveEdges(Edges &edges, bool listedTwice, EdgeShare &share) {
  share.kinds.assign(edges.kinds.begin(), edges.kinds.end());
  share.edges.reserve(edges.list.size());
  edges.list.drain([&](size_t i) {
    auto [source, target] = edges.list[i];
    uint64_t from = listedTwice ? share.nodes[source] : 0,
             to = listedTwice ? share.nodes[target] : 0;
    // The parity keeps the ranks with the first nodes from holding most edges.
    if (from == to || (from < to) == bool((from ^ to) & 1))
      share.edges.push_back({source, target});
  });
}

Result<SharedGraphFile> SharedGraphFile::read(const Ranks &ranks,
                                              const std::filesystem::path &path,
                                              const GraphFileOptions &options) {
  return ranks.together([&]() -> Result<SharedGraphFile> {
    VYRE_TRY(checkOptions(options));
    if (options.weights || options.weightColumn)
      return fail(invalid, "a graph that ranks share has no weights");
    VYRE_LET(input, readPieces(ranks, path, options));
    SharedGraphFile file(ranks);
    const Scan &scan = input.files[0].scan;
    file.format = scan.format;
    bool isList = scan.format == GraphFormat::EdgeList;
    FileMessages folder(displayName(path));
    FileMessages &whole =
        input.files.size() == 1 ? input.files[0].messages : folder;
    VYRE_LET(ids,
             isList ? numberEdgeLists(ranks, input, options, whole, file.share)
                    : numberDeclared(ranks, input, options, file.share));
    file.share.nodeCount = ids.size();
    file.totalNodes = isList ? ids.size() : scan.nodes;
    file.ids = std::make_shared<SpreadIds>(std::move(ids));
    for (const SharedInput::File &each : input.files) {
      file.share.undirected |= each.scan.undirected;
      std::ranges::copy(each.messages.warnings,
                        std::back_inserter(file.warnings));
    }
    std::ranges::copy(folder.warnings, std::back_inserter(file.warnings));
    moveEdges(input.held->edges, scan.format == GraphFormat::Metis, file.share);
    return file;
  });
}

std::optional<uint64_t> SharedGraphFile::sparseRows() const {
  if (format != GraphFormat::EdgeList && ids->listed() < totalNodes)
    return ids->listed();
  return std::nullopt;
}

Result<std::vector<std::string>>
SharedGraphFile::idsOf(std::span<const uint64_t> nodes) const {
  return ranks.together([&] { return ids->idsOf(nodes); });
}

static SpreadIds::Spell spellingOf(bool omitsNodes, bool areIntegers) {
  return [=](std::string_view id) {
    return spellAppended(id, omitsNodes, areIntegers);
  };
}

Result<Result<uint64_t>> SharedGraphFile::lookUp(std::string_view id) {
  using Answer = Result<Result<uint64_t>>;
  std::string wanted(trim(id));
  bool omitsNodes = sparseRows().has_value();
  auto spell = spellingOf(omitsNodes, ids->areIntegers());
  if (omitsNodes && parseCount(wanted).value_or(0) - 1 < totalNodes) {
    VYRE_TRY(ids->append({&wanted, 1}, spell));
    share.nodeCount = ids->size();
  }
  VYRE_LET(found, ids->find({&wanted, 1}, spell));
  if (found[0])
    return Answer(tl::in_place, *found[0]);

  std::vector<uint64_t> ends;
  if (!omitsNodes && totalNodes > 0)
    ends = {0, totalNodes - 1};
  VYRE_LET(known, ids->idsOf(ends));
  return Answer(tl::in_place,
                hasNoNode(id, {totalNodes, omitsNodes, ids->areIntegers(),
                               ids->size() > ids->listed(), [&](uint64_t node) {
                                 return known[node != 0];
                               }}));
}

Result<uint64_t> SharedGraphFile::resolve(std::string_view id) {
  return ranks.together([&]() -> Result<uint64_t> {
    VYRE_LET(node, lookUp(id));
    return node;
  });
}

Result<std::vector<uint64_t>>
SharedGraphFile::readSources(const std::filesystem::path &path) {
  return ranks.together([&]() -> Result<std::vector<uint64_t>> {
    std::vector<uint64_t> sources;
    auto lead = [&](auto call) -> Status {
      VYRE_LET(nodes, readSourceList(
                          path, [&](std::string_view id) -> Result<uint64_t> {
                            VYRE_LET(node, call(std::string(id)));
                            return node;
                          }));
      sources = std::move(nodes);
      return {};
    };
    VYRE_TRY(follow<std::string>(
        ranks, lead, [&](const std::string &id) { return lookUp(id); }));
    return broadcast(ranks, std::move(sources));
  });
}

Status SharedGraphFile::readNodes(const std::filesystem::path &path) {
  // Ids to append, or one to look for.
  using Request = std::pair<std::vector<std::string>, std::string>;
  auto spell = spellingOf(false, ids->areIntegers());
  auto serve = [&](const Request &request) -> Result<bool> {
    VYRE_TRY(ids->append(request.first, spell));
    share.nodeCount = totalNodes = ids->size();
    VYRE_LET(found, ids->find({&request.second, 1}, spell));
    return found[0].has_value();
  };
  auto lead = [&](auto call) -> Status {
    std::vector<std::string> batch;
    auto isNode = [&](const std::string &id) {
      return call({std::exchange(batch, {}), id});
    };
    VYRE_TRY(readNodeList(
        path, format, ids->areIntegers(),
        [&](const std::string &id) { return isNode(id).value_or(false); },
        [&](const std::string &id) -> Status {
          batch.push_back(id);
          if (batch.size() == 1 << 14)
            VYRE_TRY(isNode(""));
          return {};
        }));
    VYRE_TRY(isNode(""));
    return {};
  };
  return ranks.together([&] { return follow<Request>(ranks, lead, serve); });
}

} // namespace vyre::rt
