//===- Sources.cpp - Files of one id a line -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Table.h"

namespace vyre::rt {

using namespace detail;

Result<std::vector<uint32_t>> readSources(const std::filesystem::path &path,
                                          GraphFile &graph) try {
  uint32_t node = 0;
  std::string storage;
  auto parse = [&](Record record) -> Status {
    std::string_view id = record[0].unescaped(storage);
    Result<uint32_t> found = graph.resolve(id);
    if (found) {
      node = *found;
      return {};
    }
    bool isSeveral = id.find_first_of(" \t,;") != id.npos;
    return fail(ErrorKind::BadInput, found.error().message,
                isSeveral ? "; the file must hold one id a line" : "");
  };
  std::vector<uint32_t> nodes;
  VYRE_LET(lines, LineReader::open(path));
  VYRE_TRY(readTable(lines,
                     {.content = "one id a line",
                      .values = TableShape::Values::Names,
                      .columns = {TableShape::Column{idStems}},
                      .parse = parse},
                     [&] {
                       nodes.push_back(node);
                       return Status();
                     }));
  if (nodes.empty())
    return lines.errorAt(0, "the file holds no ids");
  return nodes;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
