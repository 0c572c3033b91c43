//===- SpreadIds.cpp - The ids of a graph, among ranks --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/ranks/SpreadIds.h"
#include "io/Numbers.h"
#include "io/Text.h"

#include <unordered_set>

namespace vyre::rt::detail {

Result<std::vector<std::string>>
SpreadIds::idsOf(std::span<const uint64_t> nodes) const {
  for (uint64_t node : nodes)
    if (node >= count)
      return fail(invalid, "expected a node below ", count, ", found ", node);
  std::vector<std::string> ids(nodes.size());
  VYRE_TRY(ask(
      ranks, nodes.size(), [&](size_t i) { return nodes[i]; },
      [&](uint64_t node) {
        if (node >= listed())
          return ownerOf(runs, node) % ranks.count();
        return own ? ownerOf(starts, node) : ranks.rank();
      },
      [&](uint64_t node) {
        if (node >= listed())
          return std::string(
              appended.keys()[std::ranges::lower_bound(appendedNodes, node) -
                              appendedNodes.begin()]);
        return own ? own->idOf(node - starts[ranks.rank()])
                   : std::to_string(node + 1);
      },
      [&](size_t i, std::string id) { ids[i] = std::move(id); }));
  return ids;
}

Result<SpreadIds::Found> SpreadIds::find(std::span<const std::string> ids,
                                         const Spell &spell) const {
  struct Hit {
    uint64_t place, node;
  };
  std::vector<Hit> hits;
  Found found(ids.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    std::string_view id = trim(ids[i]);
    if (!own) {
      if (uint64_t node = parseCount(id).value_or(0) - 1; node < count)
        found[i] = node;
    } else if (std::optional<uint32_t> node = own->find(id)) {
      hits.push_back({i, starts[ranks.rank()] + *node});
    } else if (auto place = appendedNodes.empty() ? std::nullopt
                                                  : appended.find(spell(id))) {
      hits.push_back({i, appendedNodes[*place]});
    }
  }
  VYRE_LET(all, join(ranks, std::move(hits)));
  for (auto [place, node] : all)
    found[place] = std::min(node, found[place].value_or(node));
  return found;
}

Status SpreadIds::append(std::span<const std::string> ids, const Spell &spell) {
  VYRE_LET(found, find(ids, spell));
  bool keeps = runs.size() % ranks.count() == ranks.rank();
  uint64_t first = count;
  std::unordered_set<std::string> fresh;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (found[i])
      continue;
    auto [spelled, isNew] = fresh.insert(spell(ids[i]));
    if (isNew && keeps) {
      std::string_view id = *spelled;
      uint32_t place = 0;
      appended.insert({&id, 1}, &place);
      appendedNodes.resize(place + 1, count);
    }
    count += isNew;
  }
  if (count > first)
    runs.push_back(first);
  return {};
}

} // namespace vyre::rt::detail
