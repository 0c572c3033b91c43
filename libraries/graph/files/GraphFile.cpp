//===- GraphFile.cpp - The ids of a graph that was read -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/graph/files/IdLists.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt {

using namespace detail;

GraphFile::GraphFile(Csr csr, std::shared_ptr<const NodeIds> ids,
                     uint32_t nodeCount)
    : csr(std::move(csr)), ids(std::move(ids)), totalNodes(nodeCount) {}

std::string GraphFile::idOf(uint32_t node) const {
  return node < ids->size() ? ids->idOf(node) : appendedIds[node - ids->size()];
}

std::string detail::spellAppended(std::string_view id, bool omitsNodes,
                                  bool areIntegers) {
  std::optional<uint64_t> value = omitsNodes ? parseCount(id) : std::nullopt;
  std::optional<Numeral> numeral =
      areIntegers ? parseNumeral(id) : std::nullopt;
  if (value || !numeral || numeral->rounded)
    return value ? std::to_string(*value) : std::string(id);
  return numeral->text;
}

std::string GraphFile::spell(std::string_view id) const {
  return spellAppended(id, omitsNodes(), ids->areIntegers());
}

bool GraphFile::omitsNodes() const {
  return format != GraphFormat::EdgeList && ids->size() < totalNodes;
}

uint32_t GraphFile::append(std::string_view id) {
  uint32_t node = csr.nodeCount();
  appendedNodes.emplace(appendedIds.emplace_back(spell(id)), node);
  csr.offsets.push_back(csr.offsets.back());
  return node;
}

void GraphFile::forEachNode(
    const std::function<void(const std::string &, std::optional<uint32_t>)>
        &visit) const {
  for (uint32_t node = 0, row = 0; node < totalNodes; ++node) {
    std::string id = omitsNodes() ? std::to_string(node + 1) : idOf(node);
    if (!omitsNodes() || (row < ids->size() && ids->idOf(row) == id))
      visit(id, row++);
    else if (auto entry = appendedNodes.find(id); entry != appendedNodes.end())
      visit(id, entry->second);
    else
      visit(id, std::nullopt);
  }
}

std::optional<uint32_t> GraphFile::find(std::string_view id) const {
  id = trim(id);
  if (std::optional<uint32_t> node = ids->find(id))
    return node;
  auto entry = appendedNodes.find(spell(id));
  return entry == appendedNodes.end() ? std::nullopt
                                      : std::optional(entry->second);
}

Result<uint32_t> GraphFile::resolve(std::string_view id) {
  if (std::optional<uint32_t> node = find(id))
    return *node;

  std::optional<uint64_t> value = parseCount(trim(id));
  if (omitsNodes() && value && *value >= 1 && *value <= totalNodes)
    return append(trim(id));
  return hasNoNode(id, {totalNodes, omitsNodes(), ids->areIntegers(),
                        !appendedIds.empty(),
                        [&](uint64_t node) { return idOf(node); }});
}

tl::unexpected<Error> detail::hasNoNode(std::string_view id,
                                        const IdRange &range) {
  std::string hint;
  if (range.omitsNodes)
    hint = "; its ids run from 1 to " + std::to_string(range.nodes);
  else if (range.nodes > 0 && range.areIntegers && !range.hasAppended)
    hint = "; its ids lie between " + quote(range.idOf(0)) + " and " +
           quote(range.idOf(range.nodes - 1));
  else if (!range.areIntegers)
    hint = "; its ids are names such as " + quote(range.idOf(0));
  return fail(ErrorKind::InvalidArgument, "the graph has no node ", quote(id),
              hint);
}

} // namespace vyre::rt
