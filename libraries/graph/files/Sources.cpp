//===- Sources.cpp - Files of one id a line -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Table.h"

namespace vyre::rt {

using namespace detail;

Result<std::vector<uint32_t>> readSources(const std::filesystem::path &path,
                                          GraphFile &graph) {
  std::string storage;
  auto parse = [&](Record record) {
    std::string_view id = record[0].unescaped(storage);
    Result<uint32_t> node = graph.resolve(id);
    if (!node && id.find_first_of(" \t,;") != id.npos)
      node.error().message += "; the file must hold one id a line";
    return node;
  };
  TableShape shape{"one id a line",
                   TableShape::Values::Names,
                   {TableShape::Column{idStems}}};
  std::vector<uint32_t> nodes;
  VYRE_TRY(readTable(path, shape, parse, appendTo(nodes)));
  if (nodes.empty())
    return fail(ErrorKind::BadInput, displayName(path),
                ": the file holds no ids");
  return nodes;
}

} // namespace vyre::rt
