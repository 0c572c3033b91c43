//===- Sources.cpp - Files of one id a line -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Numbers.h"
#include "io/Table.h"
#include "io/Text.h"
#include "libraries/graph/files/IdLists.h"
#include "libraries/graph/files/NodeIds.h"

namespace vyre::rt {

using namespace detail;

static TableShape idsShape() {
  return {"one id a line",
          TableShape::Values::Names,
          {TableShape::Column{idStems}}};
}

Result<std::vector<uint64_t>> detail::readSourceList(
    const std::filesystem::path &path,
    const std::function<Result<uint64_t>(std::string_view)> &resolve) {
  std::string storage;
  auto parse = [&](Record record) {
    std::string_view id = record[0].unescaped(storage);
    Result<uint64_t> node = resolve(id);
    if (!node && id.find_first_of(" \t,;") != id.npos)
      node.error().message += "; the file must hold one id a line";
    return node;
  };
  std::vector<uint64_t> nodes;
  VYRE_TRY(readTable(path, idsShape(), parse, appendTo(nodes)));
  if (nodes.empty())
    return fail(ErrorKind::BadInput, displayName(path),
                ": the file holds no ids");
  return nodes;
}

Result<std::vector<uint32_t>> readSources(const std::filesystem::path &path,
                                          GraphFile &graph) {
  VYRE_LET(nodes, readSourceList(path, [&](std::string_view id) {
             return Result<uint64_t>(graph.resolve(id));
           }));
  return std::vector<uint32_t>(nodes.begin(), nodes.end());
}

Status
detail::readNodeList(const std::filesystem::path &path, GraphFormat format,
                     bool areIntegers,
                     const std::function<bool(const std::string &)> &isNode,
                     const std::function<Status(const std::string &)> &take) {
  if (format != GraphFormat::EdgeList)
    return fail(ErrorKind::InvalidArgument,
                "--nodes is for edge lists, but a file of the format ",
                nameOf(format), " declares its nodes");
  std::string storage;
  uint64_t firstLine = UINT64_MAX;
  auto parse = [&](Record record) -> Result<std::string> {
    std::string id(record[0].unescaped(storage));
    if (!isComment(record.row.text))
      firstLine = std::min(firstLine, record.row.line);
    if (areIntegers) {
      std::optional<Numeral> numeral = parseNumeral(id);
      if ((numeral && !numeral->rounded && !numeral->grouped) || isNode(id))
        return id;
      return fail(ErrorKind::BadInput,
                  "expected an integer, as the graph's ids are, found ",
                  quote(id), " (see --names)");
    }
    // A new name may be any text, but for a header, a comment or several cells.
    if (((record.row.line == firstLine && hasStem(id, idStems)) ||
         (record[0].quoted.empty() &&
          (isComment(id) || id.find_first_of("\t,;\"") != id.npos))) &&
        !isNode(id))
      return fail(ErrorKind::BadInput, "expected one id, found ", quote(id),
                  "; quote it if it is a name");
    return id;
  };
  return readTable(path, idsShape(), parse, std::cref(take));
}

Status readNodes(const std::filesystem::path &path, GraphFile &graph) {
  auto take = [&](const std::string &id) -> Status {
    if (graph.find(id))
      return {};
    if (graph.totalNodes == Csr::maxNodes)
      return fail(ErrorKind::BadInput, "the graph is past the limit of ",
                  Csr::maxNodes, " nodes");
    graph.append(id);
    ++graph.totalNodes;
    return {};
  };
  return readNodeList(
      path, graph.format, graph.ids->areIntegers(),
      [&](const std::string &id) { return graph.find(id).has_value(); }, take);
}

} // namespace vyre::rt
