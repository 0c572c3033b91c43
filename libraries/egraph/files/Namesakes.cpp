//===- Namesakes.cpp - Nodes that only look alike -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/EGraphFile.h"

#include "Vyre/Runtime/EGraph/NodeTable.h"
#include "io/Text.h"

#include <map>

namespace vyre::rt::egraph {
using namespace detail;

std::vector<std::string> EGraphFile::separateNamesakes() {
  OpRegistry &registry = snapshot.registry, types;
  std::vector<uint32_t> typeOf(classNames.size(), noId);
  for (size_t id = 0; id < classTypes.size(); ++id)
    if (!classTypes[id].empty())
      typeOf[id] = types.intern(classTypes[id]);

  // Nodes whose children differ in type never become equal, and keep their op.
  NodeTable signatures;
  std::vector<uint32_t> firstTypes, childTypes;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> namesakes;
  std::vector<std::string> names;
  uint32_t placeholder = registry.find("[...]").value_or(noId);
  for (uint32_t row = 0; row < snapshot.rowCount(); ++row) {
    uint32_t &op = snapshot.ops[row], type = typeOf[snapshot.classes[row]];
    if (op == placeholder) {
      op = registry.addNamesake(op);
    } else if (type != noId) {
      childTypes.resize(snapshot.childCounts[row]);
      std::ranges::transform(*snapshot.childrenOf(row), childTypes.begin(),
                             [&](ClassId id) { return typeOf[id]; });
      uint32_t signature = signatures.add(op, childTypes);
      firstTypes.resize(signatures.size(), type);
      if (firstTypes[signature] == type)
        continue;
      auto [place, isNew] = namesakes.try_emplace({op, type});
      if (isNew) {
        names.emplace_back(*registry.nameOf(op));
        place->second = registry.addNamesake(op);
      }
      op = place->second;
    }
  }
  return names;
}

Status EGraphFile::checkTypes(std::span<const ClassPair> unions) const {
  // For each class on the right, one that has become equal to it and has a
  // type.
  std::unordered_map<ClassId, ClassId> typed;
  for (auto [id, to] : unions)
    for (ClassId member : {to, id}) {
      if (member >= classTypes.size() || classTypes[member].empty())
        continue;
      ClassId other = typed.emplace(to, member).first->second;
      if (classTypes[other] != classTypes[member])
        return fail(
            ErrorKind::BadInput, "the classes ", quote(classNames[other]),
            " and ", quote(classNames[member]),
            " become equal, but have the types ", quote(classTypes[other]),
            " and ", quote(classTypes[member]));
    }
  return {};
}

} // namespace vyre::rt::egraph
