//===- GraphFile.cpp - The ids of a graph that was read -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Numbers.h"
#include "io/Text.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt {

using namespace detail;

GraphFile::GraphFile(Csr csr, std::shared_ptr<const NodeIds> ids,
                     uint32_t nodeCount)
    : csr(std::move(csr)), ids(std::move(ids)), totalNodes(nodeCount) {}

std::string GraphFile::idOf(uint32_t node) const {
  return node < ids->size() ? ids->idOf(node)
                            : std::to_string(appendedIds[node - ids->size()]);
}

std::optional<uint32_t> GraphFile::find(std::string_view id) const {
  id = trim(id);
  if (std::optional<uint32_t> node = ids->find(id))
    return node;
  auto entry = appendedNodes.find(parseCount(id).value_or(0));
  return entry == appendedNodes.end() ? std::nullopt
                                      : std::optional(entry->second);
}

Result<uint32_t> GraphFile::resolve(std::string_view id) {
  if (std::optional<uint32_t> node = find(id))
    return *node;

  bool omitsNodes = ids->size() < totalNodes;
  std::optional<uint64_t> value = parseCount(trim(id));
  if (omitsNodes && value && *value >= 1 && *value <= totalNodes) {
    uint32_t node = ids->size() + appendedIds.size();
    appendedIds.push_back(*value);
    appendedNodes.emplace(*value, node);
    csr.offsets.push_back(csr.arcCount());
    return node;
  }

  std::string hint;
  if (omitsNodes)
    hint = "; its ids run from 1 to " + std::to_string(totalNodes);
  else if (totalNodes > 0 && ids->areIntegers())
    hint = "; its ids lie between " + quote(idOf(0)) + " and " +
           quote(idOf(totalNodes - 1));
  else if (totalNodes > 0)
    hint = "; its ids are names such as " + quote(idOf(0));
  return fail(ErrorKind::InvalidArgument, "the graph has no node ", quote(id),
              hint);
}

} // namespace vyre::rt
